// NEON on little-endian AArch64.
#pragma once

#include <arm_neon.h>

#include "partial_access.hpp"
#include "register.hpp"

#define ACTFN_PRIMITIVE ACTFN_OPTIMIZE_IN_DEBUG

namespace actfn::detail {
namespace {

struct NeonVectors {
  using Floats = float32x4_t;
  using Doubles = float64x2_t;
};

ACTFN_BEGIN_PRECISE_FUNCTIONS

struct Neon : SimdBackendBase<NeonVectors> {
  static constexpr const char* name = "neon";
  static constexpr std::size_t unroll_count = 4;
  static constexpr bool has_32_registers = true;
  static constexpr bool has_fma = true;
  static constexpr bool has_scalef = false;
  static constexpr bool has_table_lookup = false;
  static constexpr bool has_permute_8 = false;
  static constexpr bool has_reciprocal_estimate = false;
  static constexpr bool has_float16_conversion = true;
  static constexpr bool has_nontemporal_stores = false;
  static constexpr bool has_masked_memory = false;
  static bool is_supported() { return true; }

  using Reg16 = uint16x4_t;

  template <class Task, class... Args>
  ACTFN_KERNEL ACTFN_PRIMITIVE static void run_kernel(Task task, Args... args) {
    task.template run<Neon>(args...);
  }
  template <class Function, class... Args>
  ACTFN_FLATTEN ACTFN_PRIMITIVE static auto call_inlined(const Function& f, const Args&... args) {
    return f(args...);
  }

  template <class R>
  ACTFN_PRIMITIVE static R optimization_barrier(const R& x) {
    auto value = x.raw;
#if ACTFN_GNU
    __asm__("" : "+w"(value));
#endif
    return value;
  }
#if !ACTFN_GNU  // MSVC's vector types are all one union, which has no operators
  template <class R>
  static R broadcast(typename R::Value x) {
    if constexpr (sizeof x == 4) {
      return vdupq_n_f32(x);
    } else {
      return vdupq_n_f64(x);
    }
  }
#define ACTFN_ARITHMETIC(name, intrinsic)                                               \
  static F32 name(const F32& a, const F32& b) { return intrinsic##_f32(a.raw, b.raw); } \
  static F64 name(const F64& a, const F64& b) { return intrinsic##_f64(a.raw, b.raw); }
  ACTFN_ARITHMETIC(add, vaddq)
  ACTFN_ARITHMETIC(subtract, vsubq)
  ACTFN_ARITHMETIC(multiply, vmulq)
  ACTFN_ARITHMETIC(divide, vdivq)
#undef ACTFN_ARITHMETIC
#endif
  ACTFN_PRIMITIVE static F32 mul_add(const F32& a, const F32& b, const F32& c) {
    return vfmaq_f32(c.raw, a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F64 mul_add(const F64& a, const F64& b, const F64& c) {
    return vfmaq_f64(c.raw, a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F32 neg_mul_add(const F32& a, const F32& b, const F32& c) {
    return vfmsq_f32(c.raw, a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F64 neg_mul_add(const F64& a, const F64& b, const F64& c) {
    return vfmsq_f64(c.raw, a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F32 mul_sub(const F32& a, const F32& b, const F32& c) {
    return vfmaq_f32(vnegq_f32(c.raw), a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F64 mul_sub(const F64& a, const F64& b, const F64& c) {
    return vfmaq_f64(vnegq_f64(c.raw), a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F32 sqrt(const F32& a) { return vsqrtq_f32(a.raw); }
  ACTFN_PRIMITIVE static F64 sqrt(const F64& a) { return vsqrtq_f64(a.raw); }
  ACTFN_PRIMITIVE static F32 min_propagate_nan(const F32& x, const F32& limit) { return vminq_f32(x.raw, limit.raw); }
  ACTFN_PRIMITIVE static F64 min_propagate_nan(const F64& x, const F64& limit) { return vminq_f64(x.raw, limit.raw); }
  ACTFN_PRIMITIVE static F32 max_propagate_nan(const F32& x, const F32& limit) { return vmaxq_f32(x.raw, limit.raw); }
  ACTFN_PRIMITIVE static F64 max_propagate_nan(const F64& x, const F64& limit) { return vmaxq_f64(x.raw, limit.raw); }

  ACTFN_PRIMITIVE static uint32x4_t as_bits(const F32& a) { return vreinterpretq_u32_f32(a.raw); }
  ACTFN_PRIMITIVE static uint64x2_t as_bits(const F64& a) { return vreinterpretq_u64_f64(a.raw); }
  ACTFN_PRIMITIVE static F32 as_f32(uint32x4_t a) { return vreinterpretq_f32_u32(a); }
  ACTFN_PRIMITIVE static F64 as_f64(uint64x2_t a) { return vreinterpretq_f64_u64(a); }
  ACTFN_PRIMITIVE static F32 bit_and(const F32& a, const F32& b) { return as_f32(vandq_u32(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F64 bit_and(const F64& a, const F64& b) { return as_f64(vandq_u64(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F32 bit_or(const F32& a, const F32& b) { return as_f32(vorrq_u32(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F64 bit_or(const F64& a, const F64& b) { return as_f64(vorrq_u64(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F32 bit_xor(const F32& a, const F32& b) { return as_f32(veorq_u32(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F64 bit_xor(const F64& a, const F64& b) { return as_f64(veorq_u64(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F32 add_bits(const F32& a, const F32& b) { return as_f32(vaddq_u32(as_bits(a), as_bits(b))); }
  ACTFN_PRIMITIVE static F64 add_bits(const F64& a, const F64& b) { return as_f64(vaddq_u64(as_bits(a), as_bits(b))); }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_left(const F32& a) {
    return as_f32(vshlq_n_u32(as_bits(a), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_left(const F64& a) {
    return as_f64(vshlq_n_u64(as_bits(a), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_right(const F32& a) {
    return as_f32(vshrq_n_u32(as_bits(a), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_right(const F64& a) {
    return as_f64(vshrq_n_u64(as_bits(a), count));
  }

  ACTFN_PRIMITIVE static F32 less(const F32& a, const F32& b) { return as_f32(vcltq_f32(a.raw, b.raw)); }
  ACTFN_PRIMITIVE static F64 less(const F64& a, const F64& b) { return as_f64(vcltq_f64(a.raw, b.raw)); }
  ACTFN_PRIMITIVE static F32 less_equal(const F32& a, const F32& b) { return as_f32(vcleq_f32(a.raw, b.raw)); }
  ACTFN_PRIMITIVE static F64 less_equal(const F64& a, const F64& b) { return as_f64(vcleq_f64(a.raw, b.raw)); }
  ACTFN_PRIMITIVE static F32 equal(const F32& a, const F32& b) { return as_f32(vceqq_f32(a.raw, b.raw)); }
  ACTFN_PRIMITIVE static F64 equal(const F64& a, const F64& b) { return as_f64(vceqq_f64(a.raw, b.raw)); }
  ACTFN_PRIMITIVE static F32 invert(const F32& mask) { return as_f32(vmvnq_u32(as_bits(mask))); }
  ACTFN_PRIMITIVE static F64 invert(const F64& mask) {
    return vreinterpretq_f64_u32(vmvnq_u32(vreinterpretq_u32_f64(mask.raw)));
  }
  ACTFN_PRIMITIVE static bool any(const F32& mask) { return vmaxvq_u32(as_bits(mask)) != 0; }
  ACTFN_PRIMITIVE static bool any(const F64& mask) { return vmaxvq_u32(vreinterpretq_u32_f64(mask.raw)) != 0; }
  ACTFN_PRIMITIVE static bool all(const F32& mask) { return vminvq_u32(as_bits(mask)) != 0; }
  ACTFN_PRIMITIVE static bool all(const F64& mask) { return vminvq_u32(vreinterpretq_u32_f64(mask.raw)) != 0; }
  ACTFN_PRIMITIVE static F32 select(const F32& mask, const F32& a, const F32& b) {
    return vbslq_f32(as_bits(mask), a.raw, b.raw);
  }
  ACTFN_PRIMITIVE static F64 select(const F64& mask, const F64& a, const F64& b) {
    return vbslq_f64(as_bits(mask), a.raw, b.raw);
  }

  ACTFN_PRIMITIVE static F32 zip_low(const F32& a, const F32& b) { return vzip1q_f32(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_low(const F64& a, const F64& b) { return vzip1q_f64(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 zip_high(const F32& a, const F32& b) { return vzip2q_f32(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_high(const F64& a, const F64& b) { return vzip2q_f64(a.raw, b.raw); }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F64 interleave(const F64& a, const F64& b) {
    return odd ? vtrn2q_f64(a.raw, b.raw) : vtrn1q_f64(a.raw, b.raw);
  }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F32 interleave(const F32& a, const F32& b) {
    return vreinterpretq_f32_f64(
        interleave<8, odd>(F64(vreinterpretq_f64_f32(a.raw)), F64(vreinterpretq_f64_f32(b.raw))).raw);
  }

  ACTFN_PRIMITIVE static uint64x2_t load_bytes(const void* source, std::size_t bytes) {
    const WordPair words = load_words(source, bytes);
    return vcombine_u64(vcreate_u64(words.low), vcreate_u64(words.high));
  }
  ACTFN_PRIMITIVE static void store_bytes(void* destination, uint64x2_t value, std::size_t bytes) {
    store_words(destination, {vgetq_lane_u64(value, 0), vgetq_lane_u64(value, 1)}, bytes);
  }
  ACTFN_PRIMITIVE static F32 load(const float* source) { return vld1q_f32(source); }
  ACTFN_PRIMITIVE static F64 load(const double* source) { return vld1q_f64(source); }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a) { vst1q_f32(destination, a.raw); }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a) { vst1q_f64(destination, a.raw); }
  ACTFN_PRIMITIVE static F32 load(const float* source, std::size_t count) {
    return count == F32::lane_count ? vld1q_f32(source)
                                    : vreinterpretq_f32_u64(load_bytes(source, count * sizeof(float)));
  }
  ACTFN_PRIMITIVE static F64 load(const double* source, std::size_t count) {
    return count == F64::lane_count ? vld1q_f64(source)
                                    : vreinterpretq_f64_u64(load_bytes(source, count * sizeof(double)));
  }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a, std::size_t count) {
    if (count == F32::lane_count) return vst1q_f32(destination, a.raw);
    store_bytes(destination, vreinterpretq_u64_f32(a.raw), count * sizeof(float));
  }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a, std::size_t count) {
    if (count == F64::lane_count) return vst1q_f64(destination, a.raw);
    store_bytes(destination, vreinterpretq_u64_f64(a.raw), count * sizeof(double));
  }
  ACTFN_PRIMITIVE static F32 load_quads(const float* source, std::size_t /*stride*/) { return vld1q_f32(source); }
  ACTFN_PRIMITIVE static F64 load_quads(const double* source, std::size_t /*stride*/) { return vld1q_f64(source); }
  ACTFN_PRIMITIVE static void store_quads(float* destination, std::size_t /*stride*/, const F32& a) {
    vst1q_f32(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_quads(double* destination, std::size_t /*stride*/, const F64& a) {
    vst1q_f64(destination, a.raw);
  }

  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source) {
    return vcreate_u16(load_integer<std::uint64_t>(static_cast<const char*>(source)));
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, Reg16 a) { std::memcpy(destination, &a, sizeof a); }
  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source, std::size_t count) {
    return vcreate_u16(load_words(source, 2 * count).low);
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, Reg16 a, std::size_t count) {
    store_words(destination, {vget_lane_u64(vreinterpret_u64_u16(a), 0), 0}, 2 * count);
  }
  template <class R>
  ACTFN_PRIMITIVE static R load_bytes_as_lanes(const void* source) {
    const uint8x8_t bytes = vcreate_u8(load_word(static_cast<const char*>(source), R::lane_count));
    const uint32x4_t words = vmovl_u16(vget_low_u16(vmovl_u8(bytes)));
    if constexpr (R::lane_count == 4) {
      return as_f32(words);
    } else {
      return as_f64(vmovl_u32(vget_low_u32(words)));
    }
  }
  ACTFN_PRIMITIVE static F32 widen_to_high_16_bits(Reg16 a) { return as_f32(vshll_n_u16(a, 16)); }
  ACTFN_PRIMITIVE static Reg16 narrow_high_16_bits(const F32& a) { return vshrn_n_u32(as_bits(a), 16); }
  ACTFN_PRIMITIVE static F32 from_float16(Reg16 a) { return vcvt_f32_f16(vreinterpret_f16_u16(a)); }
  ACTFN_PRIMITIVE static Reg16 to_float16(const F32& a) { return vreinterpret_u16_f16(vcvt_f16_f32(a.raw)); }
};

ACTFN_END_PRECISE_FUNCTIONS

}  // namespace
}  // namespace actfn::detail

#undef ACTFN_PRIMITIVE
