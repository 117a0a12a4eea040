// WebAssembly SIMD128. It has no fused multiply-add, and is selected at compile time by -msimd128.
#pragma once

#include <wasm_simd128.h>

#include "partial_access.hpp"
#include "register.hpp"

#define ACTFN_PRIMITIVE ACTFN_OPTIMIZE_IN_DEBUG

namespace actfn::detail {
namespace {

struct WasmVectors {
  using Floats = float __attribute__((vector_size(16)));
  using Doubles = double __attribute__((vector_size(16)));
};

struct Wasm : SimdBackendBase<WasmVectors> {
  static constexpr const char* name = "wasm";
  static constexpr std::size_t unroll_count = 2;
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

  using Reg16 = v128_t;

  template <class Task, class... Args>
  ACTFN_KERNEL ACTFN_PRIMITIVE static void run_kernel(Task task, Args... args) {
    task.template run<Wasm>(args...);
  }
  template <class Function, class... Args>
  ACTFN_FLATTEN ACTFN_PRIMITIVE static auto call_inlined(const Function& f, const Args&... args) {
    return f(args...);
  }

  template <class R>
  ACTFN_PRIMITIVE static R optimization_barrier(const R& x) {
    auto value = x.raw;
#if ACTFN_GNU
    __asm__("" : "+r"(value));
#endif
    return value;
  }
  template <class R>
  ACTFN_PRIMITIVE static v128_t as_bits(const R& a) {
    return __builtin_bit_cast(v128_t, a.raw);
  }
  template <class R>
  ACTFN_PRIMITIVE static R as_register(v128_t a) {
    return __builtin_bit_cast(typename R::Raw, a);
  }
  ACTFN_PRIMITIVE static F32 sqrt(const F32& a) { return as_register<F32>(wasm_f32x4_sqrt(as_bits(a))); }
  ACTFN_PRIMITIVE static F64 sqrt(const F64& a) { return as_register<F64>(wasm_f64x2_sqrt(as_bits(a))); }
  ACTFN_PRIMITIVE static F32 min_propagate_nan(const F32& x, const F32& limit) {
    return as_register<F32>(wasm_f32x4_pmin(as_bits(x), as_bits(limit)));
  }
  ACTFN_PRIMITIVE static F64 min_propagate_nan(const F64& x, const F64& limit) {
    return as_register<F64>(wasm_f64x2_pmin(as_bits(x), as_bits(limit)));
  }
  ACTFN_PRIMITIVE static F32 max_propagate_nan(const F32& x, const F32& limit) {
    return as_register<F32>(wasm_f32x4_pmax(as_bits(x), as_bits(limit)));
  }
  ACTFN_PRIMITIVE static F64 max_propagate_nan(const F64& x, const F64& limit) {
    return as_register<F64>(wasm_f64x2_pmax(as_bits(x), as_bits(limit)));
  }

  template <class R>
  ACTFN_PRIMITIVE static R bit_and(const R& a, const R& b) {
    return as_register<R>(wasm_v128_and(as_bits(a), as_bits(b)));
  }
  template <class R>
  ACTFN_PRIMITIVE static R bit_or(const R& a, const R& b) {
    return as_register<R>(wasm_v128_or(as_bits(a), as_bits(b)));
  }
  template <class R>
  ACTFN_PRIMITIVE static R bit_xor(const R& a, const R& b) {
    return as_register<R>(wasm_v128_xor(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F32 add_bits(const F32& a, const F32& b) {
    return as_register<F32>(wasm_i32x4_add(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F64 add_bits(const F64& a, const F64& b) {
    return as_register<F64>(wasm_i64x2_add(as_bits(a), as_bits(b)));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_left(const F32& a) {
    return as_register<F32>(wasm_i32x4_shl(as_bits(a), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_left(const F64& a) {
    return as_register<F64>(wasm_i64x2_shl(as_bits(a), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_right(const F32& a) {
    return as_register<F32>(wasm_u32x4_shr(as_bits(a), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_right(const F64& a) {
    return as_register<F64>(wasm_u64x2_shr(as_bits(a), count));
  }

  ACTFN_PRIMITIVE static F32 less(const F32& a, const F32& b) {
    return as_register<F32>(wasm_f32x4_lt(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F64 less(const F64& a, const F64& b) {
    return as_register<F64>(wasm_f64x2_lt(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F32 less_equal(const F32& a, const F32& b) {
    return as_register<F32>(wasm_f32x4_le(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F64 less_equal(const F64& a, const F64& b) {
    return as_register<F64>(wasm_f64x2_le(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F32 equal(const F32& a, const F32& b) {
    return as_register<F32>(wasm_f32x4_eq(as_bits(a), as_bits(b)));
  }
  ACTFN_PRIMITIVE static F64 equal(const F64& a, const F64& b) {
    return as_register<F64>(wasm_f64x2_eq(as_bits(a), as_bits(b)));
  }
  template <class R>
  ACTFN_PRIMITIVE static R invert(const R& mask) {
    return as_register<R>(wasm_v128_not(as_bits(mask)));
  }
  template <class R>
  ACTFN_PRIMITIVE static bool any(const R& mask) {
    return wasm_v128_any_true(as_bits(mask));
  }
  template <class R>
  ACTFN_PRIMITIVE static bool all(const R& mask) {
    return wasm_i32x4_all_true(as_bits(mask));
  }
  template <class R>
  ACTFN_PRIMITIVE static R select(const R& mask, const R& a, const R& b) {
    return as_register<R>(wasm_v128_bitselect(as_bits(a), as_bits(b), as_bits(mask)));
  }

  ACTFN_PRIMITIVE static F32 zip_low(const F32& a, const F32& b) {
    return __builtin_shufflevector(a.raw, b.raw, 0, 4, 1, 5);
  }
  ACTFN_PRIMITIVE static F64 zip_low(const F64& a, const F64& b) { return __builtin_shufflevector(a.raw, b.raw, 0, 2); }
  ACTFN_PRIMITIVE static F32 zip_high(const F32& a, const F32& b) {
    return __builtin_shufflevector(a.raw, b.raw, 2, 6, 3, 7);
  }
  ACTFN_PRIMITIVE static F64 zip_high(const F64& a, const F64& b) {
    return __builtin_shufflevector(a.raw, b.raw, 1, 3);
  }
  template <std::size_t bytes, bool odd, class R>
  ACTFN_PRIMITIVE static R interleave(const R& a, const R& b) {
    return as_register<R>(wasm_i64x2_shuffle(as_bits(a), as_bits(b), odd, 2 + odd));
  }

  ACTFN_PRIMITIVE static v128_t load_bytes(const void* source, std::size_t bytes) {
    if (bytes == 16) return wasm_v128_load(source);
    const WordPair words = load_words(source, bytes);
    return wasm_u64x2_make(words.low, words.high);
  }
  ACTFN_PRIMITIVE static void store_bytes(void* destination, v128_t value, std::size_t bytes) {
    if (bytes == 16) return wasm_v128_store(destination, value);
    store_words(destination, {wasm_u64x2_extract_lane(value, 0), wasm_u64x2_extract_lane(value, 1)}, bytes);
  }
  template <class T>
  ACTFN_PRIMITIVE static Reg<T> load(const T* source, std::size_t count = Reg<T>::lane_count) {
    return as_register<Reg<T>>(load_bytes(source, count * sizeof(T)));
  }
  template <class T>
  ACTFN_PRIMITIVE static void store(T* destination, const Reg<T>& a, std::size_t count = Reg<T>::lane_count) {
    store_bytes(destination, as_bits(a), count * sizeof(T));
  }
  template <class T>
  ACTFN_PRIMITIVE static Reg<T> load_quads(const T* source, std::size_t /*stride*/) {
    return as_register<Reg<T>>(wasm_v128_load(source));
  }
  template <class T>
  ACTFN_PRIMITIVE static void store_quads(T* destination, std::size_t /*stride*/, const Reg<T>& a) {
    wasm_v128_store(destination, as_bits(a));
  }

  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source, std::size_t count = 4) {
    return load_bytes(source, 2 * count);
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, Reg16 a, std::size_t count = 4) {
    store_bytes(destination, a, 2 * count);
  }
  template <class R>
  ACTFN_PRIMITIVE static R load_bytes_as_lanes(const void* source) {
    const v128_t bytes = wasm_u64x2_make(load_word(static_cast<const char*>(source), R::lane_count), 0);
    const v128_t words = wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(bytes));
    return as_register<R>(R::lane_count == 4 ? words : wasm_u64x2_extend_low_u32x4(words));
  }
  ACTFN_PRIMITIVE static F32 widen_to_high_16_bits(Reg16 a) {
    return as_register<F32>(wasm_i32x4_shl(wasm_u32x4_extend_low_u16x8(a), 16));
  }
  ACTFN_PRIMITIVE static Reg16 narrow_high_16_bits(const F32& a) {
    return wasm_i16x8_shuffle(as_bits(a), as_bits(a), 1, 3, 5, 7, 1, 3, 5, 7);
  }
};

}  // namespace
}  // namespace actfn::detail

#undef ACTFN_PRIMITIVE
