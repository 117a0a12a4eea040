// AVX2 with FMA and F16C. Partial loads and stores are piecewise, because masked stores are slow on AMD before Zen 4.
#pragma once

#include "cpu_features.hpp"
#include "sse2.hpp"

#define ACTFN_PRIMITIVE ACTFN_TARGET("avx2,fma,f16c")

namespace actfn::detail {
namespace {

struct Avx2Vectors {
  using Floats = __m256;
  using Doubles = __m256d;
};

struct Avx2 : SimdBackendBase<Avx2Vectors> {
  static constexpr const char* name = "avx2";
  static constexpr std::size_t unroll_count = 4;
  static constexpr bool has_32_registers = false;
  static constexpr bool has_fma = true;
  static constexpr bool has_scalef = false;
  static constexpr bool has_table_lookup = false;
  static constexpr bool has_permute_8 = true;
  static constexpr bool has_reciprocal_estimate = false;
  static constexpr bool has_float16_conversion = true;
  static constexpr bool has_nontemporal_stores = true;
  static constexpr bool has_masked_memory = false;
  static bool is_supported() { return cpu_has_avx2(); }

  using Reg16 = Sse2::F32;

  template <class Task, class... Args>
  ACTFN_KERNEL ACTFN_AVX_KERNEL_OPTIONS ACTFN_PRIMITIVE static void run_kernel(Task task, Args... args) {
    task.template run<Avx2>(args...);
  }
  template <class Function, class... Args>
  ACTFN_FLATTEN ACTFN_PRIMITIVE static auto call_inlined(const Function& f, const Args&... args) {
    return f(args...);
  }

  template <class R>
  ACTFN_PRIMITIVE static R optimization_barrier(const R& x) {
    auto value = x.raw;
#if ACTFN_GNU
    __asm__("" : "+v"(value));
#endif
    return value;
  }
#ifndef __clang__  // without the target attribute, GCC builds a wide vector lane by lane
  template <class R>
  ACTFN_PRIMITIVE static R broadcast(typename R::Value x) {
    if constexpr (sizeof x == 4) {
      return _mm256_set1_ps(x);
    } else {
      return _mm256_set1_pd(x);
    }
  }
#endif
#if ACTFN_FAST_MATH
  // -ffast-math replaces a float vector division with a reciprocal estimate, even in the intrinsic.
  using BuiltinArithmetic::divide;
  ACTFN_PRIMITIVE static F32 divide(const F32& a, const F32& b) {
    auto value = a.raw;
    __asm__("vdivps {%1, %0, %0|%0, %0, %1}" : "+v"(value) : "v"(b.raw));
    return value;
  }
#endif
  ACTFN_PRIMITIVE static F32 mul_add(const F32& a, const F32& b, const F32& c) {
    return _mm256_fmadd_ps(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F64 mul_add(const F64& a, const F64& b, const F64& c) {
    return _mm256_fmadd_pd(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F32 neg_mul_add(const F32& a, const F32& b, const F32& c) {
    return _mm256_fnmadd_ps(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F64 neg_mul_add(const F64& a, const F64& b, const F64& c) {
    return _mm256_fnmadd_pd(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F32 mul_sub(const F32& a, const F32& b, const F32& c) {
    return _mm256_fmsub_ps(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F64 mul_sub(const F64& a, const F64& b, const F64& c) {
    return _mm256_fmsub_pd(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F32 sqrt(const F32& a) {
#ifdef __clang__  // its fast-math flags replace the intrinsic with an estimate
    auto value = a.raw;
    __asm__("vsqrtps {%1, %0|%0, %1}" : "=v"(value) : "v"(a.raw));
    return value;
#else
    return _mm256_sqrt_ps(a.raw);
#endif
  }
  ACTFN_PRIMITIVE static F64 sqrt(const F64& a) { return _mm256_sqrt_pd(a.raw); }
#if ACTFN_GNU && !defined(__clang__)
  // GCC expands these intrinsics to a comparison and a blend, and for 256 bits often fails to recombine them.
#define ACTFN_MIN_MAX(R, name, instruction)                                                      \
  ACTFN_PRIMITIVE static R name(const R& x, const R& limit) {                                    \
    auto value = x.raw;                                                                          \
    __asm__(instruction " {%2, %1, %0|%0, %1, %2}" : "=x"(value) : "x"(limit.raw), "xm"(x.raw)); \
    return value;                                                                                \
  }
  ACTFN_MIN_MAX(F32, min_propagate_nan, "vminps")
  ACTFN_MIN_MAX(F64, min_propagate_nan, "vminpd")
  ACTFN_MIN_MAX(F32, max_propagate_nan, "vmaxps")
  ACTFN_MIN_MAX(F64, max_propagate_nan, "vmaxpd")
#undef ACTFN_MIN_MAX
#else
  ACTFN_PRIMITIVE static F32 min_propagate_nan(const F32& x, const F32& limit) {
    return _mm256_min_ps(limit.raw, x.raw);
  }
  ACTFN_PRIMITIVE static F64 min_propagate_nan(const F64& x, const F64& limit) {
    return _mm256_min_pd(limit.raw, x.raw);
  }
  ACTFN_PRIMITIVE static F32 max_propagate_nan(const F32& x, const F32& limit) {
    return _mm256_max_ps(limit.raw, x.raw);
  }
  ACTFN_PRIMITIVE static F64 max_propagate_nan(const F64& x, const F64& limit) {
    return _mm256_max_pd(limit.raw, x.raw);
  }
#endif

  ACTFN_PRIMITIVE static F32 bit_and(const F32& a, const F32& b) { return _mm256_and_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_and(const F64& a, const F64& b) { return _mm256_and_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 bit_or(const F32& a, const F32& b) { return _mm256_or_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_or(const F64& a, const F64& b) { return _mm256_or_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 bit_xor(const F32& a, const F32& b) { return _mm256_xor_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_xor(const F64& a, const F64& b) { return _mm256_xor_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 add_bits(const F32& a, const F32& b) {
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(a.raw), _mm256_castps_si256(b.raw)));
  }
  ACTFN_PRIMITIVE static F64 add_bits(const F64& a, const F64& b) {
    return _mm256_castsi256_pd(_mm256_add_epi64(_mm256_castpd_si256(a.raw), _mm256_castpd_si256(b.raw)));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_left(const F32& a) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_left(const F64& a) {
    return _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_castpd_si256(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_right(const F32& a) {
    return _mm256_castsi256_ps(_mm256_srli_epi32(_mm256_castps_si256(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_right(const F64& a) {
    return _mm256_castsi256_pd(_mm256_srli_epi64(_mm256_castpd_si256(a.raw), count));
  }

  ACTFN_PRIMITIVE static F32 less(const F32& a, const F32& b) { return _mm256_cmp_ps(a.raw, b.raw, _CMP_LT_OQ); }
  ACTFN_PRIMITIVE static F64 less(const F64& a, const F64& b) { return _mm256_cmp_pd(a.raw, b.raw, _CMP_LT_OQ); }
  ACTFN_PRIMITIVE static F32 less_equal(const F32& a, const F32& b) { return _mm256_cmp_ps(a.raw, b.raw, _CMP_LE_OQ); }
  ACTFN_PRIMITIVE static F64 less_equal(const F64& a, const F64& b) { return _mm256_cmp_pd(a.raw, b.raw, _CMP_LE_OQ); }
  ACTFN_PRIMITIVE static F32 equal(const F32& a, const F32& b) { return _mm256_cmp_ps(a.raw, b.raw, _CMP_EQ_OQ); }
  ACTFN_PRIMITIVE static F64 equal(const F64& a, const F64& b) { return _mm256_cmp_pd(a.raw, b.raw, _CMP_EQ_OQ); }
  ACTFN_PRIMITIVE static F32 invert(const F32& mask) {
    return _mm256_xor_ps(mask.raw, _mm256_castsi256_ps(_mm256_set1_epi32(-1)));
  }
  ACTFN_PRIMITIVE static F64 invert(const F64& mask) {
    return _mm256_xor_pd(mask.raw, _mm256_castsi256_pd(_mm256_set1_epi32(-1)));
  }
  ACTFN_PRIMITIVE static bool any(const F32& mask) { return _mm256_movemask_ps(mask.raw) != 0; }
  ACTFN_PRIMITIVE static bool any(const F64& mask) { return _mm256_movemask_pd(mask.raw) != 0; }
  ACTFN_PRIMITIVE static bool all(const F32& mask) { return _mm256_movemask_ps(mask.raw) == 0xff; }
  ACTFN_PRIMITIVE static bool all(const F64& mask) { return _mm256_movemask_pd(mask.raw) == 0xf; }
  ACTFN_PRIMITIVE static F32 select(const F32& mask, const F32& a, const F32& b) {
    return _mm256_blendv_ps(b.raw, a.raw, mask.raw);
  }
  ACTFN_PRIMITIVE static F64 select(const F64& mask, const F64& a, const F64& b) {
    return _mm256_blendv_pd(b.raw, a.raw, mask.raw);
  }

  ACTFN_PRIMITIVE static F32 zip_low(const F32& a, const F32& b) { return _mm256_unpacklo_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_low(const F64& a, const F64& b) { return _mm256_unpacklo_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 zip_high(const F32& a, const F32& b) { return _mm256_unpackhi_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_high(const F64& a, const F64& b) { return _mm256_unpackhi_pd(a.raw, b.raw); }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F32 interleave(const F32& a, const F32& b) {
    if constexpr (bytes == 16) {
      return _mm256_permute2f128_ps(a.raw, b.raw, odd ? 0x31 : 0x20);
    } else {
      return _mm256_shuffle_ps(a.raw, b.raw, odd ? 0xee : 0x44);
    }
  }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F64 interleave(const F64& a, const F64& b) {
    return _mm256_castps_pd(interleave<bytes, odd>(F32(_mm256_castpd_ps(a.raw)), F32(_mm256_castpd_ps(b.raw))).raw);
  }

  ACTFN_PRIMITIVE static F32 permute_8(const std::uint32_t* table, const F32& index) {
    return _mm256_permutevar8x32_ps(_mm256_castsi256_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(table))),
                                    _mm256_castps_si256(index.raw));
  }

  ACTFN_PRIMITIVE static __m256i load_bytes(const void* source, std::size_t bytes) {
    if (bytes == 32) [[likely]]
      return _mm256_loadu_si256(static_cast<const __m256i*>(source));
    const std::size_t offset = bytes & 16;
    const __m128i part = Sse2::load_bytes(static_cast<const char*>(source) + offset, bytes & 15);
    return offset != 0 ? _mm256_set_m128i(part, Sse2::load_bytes(source, 16)) : _mm256_zextsi128_si256(part);
  }
  ACTFN_PRIMITIVE static void store_bytes(void* destination, __m256i value, std::size_t bytes) {
    if (bytes == 32) [[likely]]
      return _mm256_storeu_si256(static_cast<__m256i*>(destination), value);
    const std::size_t offset = bytes & 16;
    __m128i part = _mm256_castsi256_si128(value);
    if (offset != 0) {
      Sse2::store_bytes(destination, part, 16);
      part = _mm256_extracti128_si256(value, 1);
    }
    Sse2::store_bytes(static_cast<char*>(destination) + offset, part, bytes & 15);
  }
  ACTFN_PRIMITIVE static F32 load(const float* source) { return _mm256_loadu_ps(source); }
  ACTFN_PRIMITIVE static F64 load(const double* source) { return _mm256_loadu_pd(source); }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a) { _mm256_storeu_ps(destination, a.raw); }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a) { _mm256_storeu_pd(destination, a.raw); }
  ACTFN_PRIMITIVE static F32 load(const float* source, std::size_t count) {
    return _mm256_castsi256_ps(load_bytes(source, count * sizeof(float)));
  }
  ACTFN_PRIMITIVE static F64 load(const double* source, std::size_t count) {
    return _mm256_castsi256_pd(load_bytes(source, count * sizeof(double)));
  }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a, std::size_t count) {
    store_bytes(destination, _mm256_castps_si256(a.raw), count * sizeof(float));
  }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a, std::size_t count) {
    store_bytes(destination, _mm256_castpd_si256(a.raw), count * sizeof(double));
  }
  template <class R>
  ACTFN_PRIMITIVE static R load_bytes_as_lanes(const void* source) {
    if constexpr (R::lane_count == 8) {
      return _mm256_castsi256_ps(_mm256_cvtepu8_epi32(Sse2::load_bytes(source, 8)));
    } else {
      return _mm256_castsi256_pd(_mm256_cvtepu8_epi64(Sse2::load_bytes(source, 4)));
    }
  }
  ACTFN_PRIMITIVE static F32 load_quads(const float* source, std::size_t stride) {
    return _mm256_loadu2_m128(source + stride, source);
  }
  ACTFN_PRIMITIVE static F64 load_quads(const double* source, std::size_t stride) {
    return _mm256_loadu2_m128d(source + stride, source);
  }
  ACTFN_PRIMITIVE static void store_quads(float* destination, std::size_t stride, const F32& a) {
    _mm256_storeu2_m128(destination + stride, destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_quads(double* destination, std::size_t stride, const F64& a) {
    _mm256_storeu2_m128d(destination + stride, destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_nontemporal(float* destination, const F32& a) {
    _mm256_stream_ps(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_nontemporal(double* destination, const F64& a) {
    _mm256_stream_pd(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void fence_nontemporal_stores() { _mm_sfence(); }

  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source) {
    return _mm_castsi128_ps(_mm_loadu_si128(static_cast<const __m128i*>(source)));
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, const Reg16& a) {
    _mm_storeu_si128(static_cast<__m128i*>(destination), _mm_castps_si128(a.raw));
  }
  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source, std::size_t count) {
    return Sse2::load_16_bit(source, count);
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, const Reg16& a, std::size_t count) {
    Sse2::store_16_bit(destination, a, count);
  }
  ACTFN_PRIMITIVE static F32 widen_to_high_16_bits(const Reg16& a) {
    // The broadcast is part of the load, so this is one operation. An index of -1 gives 0.
    const __m256i indices =
        _mm256_setr_epi16(-1, 0x100, -1, 0x302, -1, 0x504, -1, 0x706, -1, 0x908, -1, 0xb0a, -1, 0xd0c, -1, 0xf0e);
    return _mm256_castsi256_ps(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_castps_si128(a.raw)), indices));
  }
  ACTFN_PRIMITIVE static Reg16 narrow_high_16_bits(const F32& a) {
    const __m256i high = _mm256_srli_epi32(_mm256_castps_si256(a.raw), 16);
    return _mm_castsi128_ps(_mm_packus_epi32(_mm256_castsi256_si128(high), _mm256_extracti128_si256(high, 1)));
  }
  ACTFN_PRIMITIVE static F32 from_float16(const Reg16& a) { return _mm256_cvtph_ps(_mm_castps_si128(a.raw)); }
  ACTFN_PRIMITIVE static Reg16 to_float16(const F32& a) {
    return _mm_castsi128_ps(_mm256_cvtps_ph(a.raw, _MM_FROUND_TO_NEAREST_INT));
  }
};

}  // namespace
}  // namespace actfn::detail

#undef ACTFN_PRIMITIVE
