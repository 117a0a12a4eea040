// One-lane back ends in standard C++, for scalar calls, constant expressions, device code and CPUs without SIMD
// support.
#pragma once

#include <cstring>

#include "../base/constexpr_float.hpp"
#include "register.hpp"

#if FLT_EVAL_METHOD == 2  // x87: only a store rounds
#define ACTFN_FLOAT_CONSTRAINT "+m"
#elif defined(__SSE2__)
#define ACTFN_FLOAT_CONSTRAINT "+x"
#elif defined(__ARM_FP)
#define ACTFN_FLOAT_CONSTRAINT "+w"
#elif defined(__s390x__) || defined(__powerpc64__) || defined(__riscv_d)
#define ACTFN_FLOAT_CONSTRAINT "+f"
#elif defined(__wasm__)
#define ACTFN_FLOAT_CONSTRAINT "+r"
#else
#define ACTFN_FLOAT_CONSTRAINT "+m"
#endif

namespace actfn::detail {
namespace {

struct Portable : BuiltinArithmetic {
  static constexpr const char* name = "portable";
  static constexpr std::size_t unroll_count = 1;
  static constexpr bool has_32_registers = false;
  static constexpr bool has_fma = false;
  static constexpr bool has_scalef = false;
  static constexpr bool has_table_lookup = false;
  static constexpr bool has_permute_8 = false;
  static constexpr bool has_reciprocal_estimate = false;
  static constexpr bool has_float16_conversion = false;
  static constexpr bool has_nontemporal_stores = false;
  static constexpr bool has_masked_memory = false;
  static bool is_supported() { return true; }

  template <class T>
  struct Layout {
    using Value = T;
    using Raw = T;
  };
  template <class T>
  using Reg = Register<Layout<T>>;
  template <class T>
  using Mask = bool;
  using Reg16 = std::uint16_t;

  template <class Task, class... Args>
  ACTFN_KERNEL ACTFN_KERNEL_OPTIONS ACTFN_OPTIMIZE_IN_DEBUG static void run_kernel(Task task, Args... args) {
    task.template run<Portable>(args...);
  }
  template <class F, class... Args>
  ACTFN_DEVICE ACTFN_FLATTEN static constexpr auto call_inlined(const F& f, const Args&... args) {
    return f(args...);
  }

  template <class R>
  ACTFN_INLINE static constexpr R optimization_barrier(R x) {
#if ACTFN_GNU && !defined(__CUDA_ARCH__)
    if (!__builtin_is_constant_evaluated()) __asm__("" : ACTFN_FLOAT_CONSTRAINT(x.raw));
#endif
    return x;
  }

  template <class R>
  ACTFN_INLINE static constexpr R broadcast(typename R::Value x) {
    return x;
  }
  template <class R>
  ACTFN_INLINE static constexpr R add(const R& a, const R& b) {
    return __builtin_is_constant_evaluated() ? R(constexpr_float::add(a.raw, b.raw)) : BuiltinArithmetic::add(a, b);
  }
  template <class R>
  ACTFN_INLINE static constexpr R subtract(const R& a, const R& b) {
    return __builtin_is_constant_evaluated() ? R(constexpr_float::add(a.raw, -b.raw))
                                             : BuiltinArithmetic::subtract(a, b);
  }
  template <class R>
  ACTFN_INLINE static constexpr R multiply(const R& a, const R& b) {
    return __builtin_is_constant_evaluated() ? R(constexpr_float::multiply(a.raw, b.raw))
                                             : BuiltinArithmetic::multiply(a, b);
  }
  template <class R>
  ACTFN_INLINE static constexpr R divide(const R& a, const R& b) {
#ifdef __CUDA_ARCH__  // --use_fast_math makes the operator an approximation
    if (sizeof a.raw == 4 && !__builtin_is_constant_evaluated()) return __fdiv_rn(a.raw, b.raw);
#endif
    return __builtin_is_constant_evaluated() ? R(constexpr_float::divide(a.raw, b.raw))
                                             : BuiltinArithmetic::divide(a, b);
  }
  // The C library's sqrt gets |a|, because it sets errno for a negative argument.
  template <class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R sqrt(const R& a) {
    const T x = constexpr_float::abs(a.raw);
    const T root = __builtin_is_constant_evaluated() ? constexpr_float::sqrt(x)
                                                     : static_cast<T>(ACTFN_LIBM(sqrt)(static_cast<double>(x)));
    return less(a, R(0)) ? from_bits<T>(FloatTraits<T>::nan_bits) : root;
  }
  template <class R>
  ACTFN_INLINE static constexpr R min_propagate_nan(const R& x, const R& limit) {
    return less(limit, x) ? limit.raw : x.raw;
  }
  template <class R>
  ACTFN_INLINE static constexpr R max_propagate_nan(const R& x, const R& limit) {
    return less(x, limit) ? limit.raw : x.raw;
  }

  template <class R>
  ACTFN_INLINE static constexpr bool less(const R& a, const R& b) {
    return a.raw < b.raw;
  }
  template <class R>
  ACTFN_INLINE static constexpr bool less_equal(const R& a, const R& b) {
    return a.raw <= b.raw;
  }
  template <class R>
  ACTFN_INLINE static constexpr bool equal(const R& a, const R& b) {
    return a.raw == b.raw;
  }
  ACTFN_INLINE static constexpr bool bit_and(bool a, bool b) { return (int{a} & int{b}) != 0; }
  ACTFN_INLINE static constexpr bool bit_or(bool a, bool b) { return (int{a} | int{b}) != 0; }
  ACTFN_INLINE static constexpr bool invert(bool a) { return !a; }
  ACTFN_INLINE static constexpr bool any(bool a) { return a; }
  ACTFN_INLINE static constexpr bool all(bool a) { return a; }
  // Branchless, because a branch on the sign of an input is mispredicted half the time.
  template <class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R select(bool condition, const R& a, const R& b) {
    const Bits<T> mask = Bits<T>{0} - Bits<T>{condition};
    return from_bits<T>((to_bits(a.raw) & mask) | (to_bits(b.raw) & ~mask));
  }

  template <class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R bit_and(const R& a, const R& b) {
    return from_bits<T>(to_bits(a.raw) & to_bits(b.raw));
  }
  template <class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R bit_or(const R& a, const R& b) {
    return from_bits<T>(to_bits(a.raw) | to_bits(b.raw));
  }
  template <class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R bit_xor(const R& a, const R& b) {
    return from_bits<T>(to_bits(a.raw) ^ to_bits(b.raw));
  }
  template <class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R add_bits(const R& a, const R& b) {
    return from_bits<T>(to_bits(a.raw) + to_bits(b.raw));
  }
  template <int count, class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R shift_left(const R& a) {
    return from_bits<T>(to_bits(a.raw) << count);
  }
  template <int count, class R, class T = typename R::Value>
  ACTFN_INLINE static constexpr R shift_right(const R& a) {
    return from_bits<T>(to_bits(a.raw) >> count);
  }

  template <class T>
  ACTFN_INLINE static Reg<T> load(const T* source, std::size_t /*count*/ = 1) {
    return *source;
  }
  template <class T>
  ACTFN_INLINE static void store(T* destination, const Reg<T>& x, std::size_t /*count*/ = 1) {
    *destination = x.raw;
  }
  template <class R>
  ACTFN_INLINE static R load_bytes_as_lanes(const void* source) {
    return from_bits<typename R::Value>(*static_cast<const unsigned char*>(source));
  }
  ACTFN_INLINE static Reg16 load_16_bit(const void* source, std::size_t /*count*/ = 1) {
    Reg16 bits = 0;
    std::memcpy(&bits, source, sizeof bits);
    return bits;
  }
  ACTFN_INLINE static void store_16_bit(void* destination, Reg16 bits, std::size_t /*count*/ = 1) {
    std::memcpy(destination, &bits, sizeof bits);
  }
  ACTFN_INLINE static constexpr Reg<float> widen_to_high_16_bits(Reg16 bits) {
    return from_bits<float>(std::uint32_t{bits} << 16);
  }
  ACTFN_INLINE static constexpr Reg16 narrow_high_16_bits(const Reg<float>& x) {
    return static_cast<Reg16>(to_bits(x.raw) >> 16);
  }
};

// For scalar calls. Their results need not be bit-reproducible, so the compiler may contract and vectorise them in the
// caller's loop.
struct Scalar : Portable {
  // A branch around rare work stops the compiler from vectorising the caller's loop, which is faster with wide
  // registers.
#ifdef __AVX2__
  static constexpr bool prefers_branches = false;
#else
  static constexpr bool prefers_branches = true;
#endif

  template <class R>
  ACTFN_INLINE static constexpr R select(bool condition, const R& a, const R& b) {
    if constexpr (!prefers_branches) return Portable::select(condition, a, b);
    return condition ? typename R::Raw{a.raw} : typename R::Raw{b.raw};
  }
  template <class R>
  ACTFN_INLINE static constexpr R optimization_barrier(const R& x) {
    if constexpr (ACTFN_FAST_MATH || FLT_EVAL_METHOD == 2) return Portable::optimization_barrier(x);
    return x;
  }
};

}  // namespace
}  // namespace actfn::detail

#undef ACTFN_FLOAT_CONSTRAINT
