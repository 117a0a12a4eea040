// AVX-512 F, DQ, BW and VL, as on Skylake-X, Zen 4 and later CPUs.
#pragma once

#include "avx2.hpp"

// In Clang 18 to 21, 512-bit registers are a separate feature, which Zig disables explicitly.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define ACTFN_PRIMITIVE ACTFN_TARGET("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma,f16c,evex512")
#else
#define ACTFN_PRIMITIVE ACTFN_TARGET("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma,f16c")
#endif

// GCC 12 warns about the deliberately undefined registers in its own intrinsics (GCC bug 105593), and at -O0 about the
// conversions in its own macros.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

namespace actfn::detail {
namespace {

struct Avx512Vectors {
  using Floats = __m512;
  using Doubles = __m512d;
};

struct Avx512 : SimdBackendBase<Avx512Vectors> {
  static constexpr const char* name = "avx512";
  static constexpr std::size_t unroll_count = 4;
  static constexpr bool has_32_registers = true;
  static constexpr bool has_fma = true;
  static constexpr bool has_scalef = true;
  static constexpr bool has_table_lookup = true;
  static constexpr bool has_permute_8 = false;
  static constexpr bool has_reciprocal_estimate = true;
  static constexpr bool has_float16_conversion = true;
  static constexpr bool has_nontemporal_stores = true;
  static constexpr bool has_masked_memory = true;
  static bool is_supported() { return cpu_has_avx512(); }

  template <class T>
  using Mask = std::conditional_t<sizeof(T) == 4, __mmask16, __mmask8>;
  using Reg16 = Avx2::F32;

  template <class Task, class... Args>
  ACTFN_KERNEL ACTFN_AVX_KERNEL_OPTIONS ACTFN_PRIMITIVE static void run_kernel(Task task, Args... args) {
    task.template run<Avx512>(args...);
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
      return _mm512_set1_ps(x);
    } else {
      return _mm512_set1_pd(x);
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
    return _mm512_fmadd_ps(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F64 mul_add(const F64& a, const F64& b, const F64& c) {
    return _mm512_fmadd_pd(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F32 neg_mul_add(const F32& a, const F32& b, const F32& c) {
    return _mm512_fnmadd_ps(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F64 neg_mul_add(const F64& a, const F64& b, const F64& c) {
    return _mm512_fnmadd_pd(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F32 scalef(const F32& a, const F32& exponent) {
    return _mm512_scalef_round_ps(a.raw, exponent.raw, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
  ACTFN_PRIMITIVE static F64 scalef(const F64& a, const F64& exponent) {
    return _mm512_scalef_round_pd(a.raw, exponent.raw, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
  ACTFN_PRIMITIVE static F32 get_fraction(const F32& a) {
    return _mm512_reduce_ps(a.raw, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
  }
  ACTFN_PRIMITIVE static F32 reduce_to_nearest_half(const F32& a) {
    return _mm512_reduce_ps(a.raw, 1 << 4 | _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
  ACTFN_PRIMITIVE static F32 add_round_to_nearest(const F32& a, const F32& b) {
    return _mm512_add_round_ps(a.raw, b.raw, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
  ACTFN_PRIMITIVE static F32 min_abs(const F32& a, const F32& limit) {
    return _mm512_range_ps(a.raw, limit.raw, 0b1010);
  }
  ACTFN_PRIMITIVE static F32 mul_sub(const F32& a, const F32& b, const F32& c) {
    return _mm512_fmsub_ps(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F64 mul_sub(const F64& a, const F64& b, const F64& c) {
    return _mm512_fmsub_pd(a.raw, b.raw, c.raw);
  }
  ACTFN_PRIMITIVE static F32 lookup_table(const float* table, const F32& index) {
    return _mm512_permutex2var_ps(_mm512_loadu_ps(table), _mm512_castps_si512(index.raw), _mm512_loadu_ps(table + 16));
  }
  ACTFN_PRIMITIVE static F64 lookup_table(const double* table, const F64& index) {
    return _mm512_permutex2var_pd(_mm512_loadu_pd(table), _mm512_castpd_si512(index.raw), _mm512_loadu_pd(table + 8));
  }
  ACTFN_PRIMITIVE static F32 estimate_reciprocal(const F32& a) { return _mm512_rcp14_ps(a.raw); }
  ACTFN_PRIMITIVE static F32 sqrt(const F32& a) {
#ifdef __clang__  // its fast-math flags replace the intrinsic with an estimate
    auto value = a.raw;
    __asm__("vsqrtps {%1, %0|%0, %1}" : "=v"(value) : "v"(a.raw));
    return value;
#else
    return _mm512_sqrt_ps(a.raw);
#endif
  }
  ACTFN_PRIMITIVE static F64 sqrt(const F64& a) { return _mm512_sqrt_pd(a.raw); }
  ACTFN_PRIMITIVE static F32 min_propagate_nan(const F32& x, const F32& limit) {
    return _mm512_min_ps(limit.raw, x.raw);
  }
  ACTFN_PRIMITIVE static F64 min_propagate_nan(const F64& x, const F64& limit) {
    return _mm512_min_pd(limit.raw, x.raw);
  }
  ACTFN_PRIMITIVE static F32 max_propagate_nan(const F32& x, const F32& limit) {
    return _mm512_max_ps(limit.raw, x.raw);
  }
  ACTFN_PRIMITIVE static F64 max_propagate_nan(const F64& x, const F64& limit) {
    return _mm512_max_pd(limit.raw, x.raw);
  }

  ACTFN_PRIMITIVE static F32 bit_and(const F32& a, const F32& b) { return _mm512_and_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_and(const F64& a, const F64& b) { return _mm512_and_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 bit_or(const F32& a, const F32& b) { return _mm512_or_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_or(const F64& a, const F64& b) { return _mm512_or_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 bit_xor(const F32& a, const F32& b) { return _mm512_xor_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_xor(const F64& a, const F64& b) { return _mm512_xor_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 add_bits(const F32& a, const F32& b) {
    return _mm512_castsi512_ps(_mm512_add_epi32(_mm512_castps_si512(a.raw), _mm512_castps_si512(b.raw)));
  }
  ACTFN_PRIMITIVE static F64 add_bits(const F64& a, const F64& b) {
    return _mm512_castsi512_pd(_mm512_add_epi64(_mm512_castpd_si512(a.raw), _mm512_castpd_si512(b.raw)));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_left(const F32& a) {
    return _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_left(const F64& a) {
    return _mm512_castsi512_pd(_mm512_slli_epi64(_mm512_castpd_si512(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_right(const F32& a) {
    return _mm512_castsi512_ps(_mm512_srli_epi32(_mm512_castps_si512(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_right(const F64& a) {
    return _mm512_castsi512_pd(_mm512_srli_epi64(_mm512_castpd_si512(a.raw), count));
  }

  ACTFN_PRIMITIVE static Mask<float> less(const F32& a, const F32& b) {
    return _mm512_cmp_ps_mask(a.raw, b.raw, _CMP_LT_OQ);
  }
  ACTFN_PRIMITIVE static Mask<double> less(const F64& a, const F64& b) {
    return _mm512_cmp_pd_mask(a.raw, b.raw, _CMP_LT_OQ);
  }
  ACTFN_PRIMITIVE static Mask<float> less_equal(const F32& a, const F32& b) {
    return _mm512_cmp_ps_mask(a.raw, b.raw, _CMP_LE_OQ);
  }
  ACTFN_PRIMITIVE static Mask<double> less_equal(const F64& a, const F64& b) {
    return _mm512_cmp_pd_mask(a.raw, b.raw, _CMP_LE_OQ);
  }
  ACTFN_PRIMITIVE static Mask<float> equal(const F32& a, const F32& b) {
    return _mm512_cmp_ps_mask(a.raw, b.raw, _CMP_EQ_OQ);
  }
  ACTFN_PRIMITIVE static Mask<double> equal(const F64& a, const F64& b) {
    return _mm512_cmp_pd_mask(a.raw, b.raw, _CMP_EQ_OQ);
  }
  ACTFN_PRIMITIVE static Mask<float> bit_and(Mask<float> a, Mask<float> b) { return a & b; }
  ACTFN_PRIMITIVE static Mask<double> bit_and(Mask<double> a, Mask<double> b) { return a & b; }
  ACTFN_PRIMITIVE static Mask<float> bit_or(Mask<float> a, Mask<float> b) { return a | b; }
  ACTFN_PRIMITIVE static Mask<double> bit_or(Mask<double> a, Mask<double> b) { return a | b; }
  ACTFN_PRIMITIVE static Mask<float> invert(Mask<float> mask) { return static_cast<Mask<float>>(~mask); }
  ACTFN_PRIMITIVE static Mask<double> invert(Mask<double> mask) { return static_cast<Mask<double>>(~mask); }
  ACTFN_PRIMITIVE static bool any(Mask<float> mask) { return mask != 0; }
  ACTFN_PRIMITIVE static bool all(Mask<float> mask) { return mask == 0xffff; }
  ACTFN_PRIMITIVE static bool all(Mask<double> mask) { return mask == 0xff; }
  ACTFN_PRIMITIVE static F32 select(Mask<float> mask, const F32& a, const F32& b) {
    return _mm512_mask_blend_ps(mask, b.raw, a.raw);
  }
  ACTFN_PRIMITIVE static F64 select(Mask<double> mask, const F64& a, const F64& b) {
    return _mm512_mask_blend_pd(mask, b.raw, a.raw);
  }

  ACTFN_PRIMITIVE static F32 zip_low(const F32& a, const F32& b) { return _mm512_unpacklo_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_low(const F64& a, const F64& b) { return _mm512_unpacklo_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 zip_high(const F32& a, const F32& b) { return _mm512_unpackhi_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_high(const F64& a, const F64& b) { return _mm512_unpackhi_pd(a.raw, b.raw); }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F32 interleave(const F32& a, const F32& b) {
    if constexpr (bytes == 32) {
      return _mm512_shuffle_f32x4(a.raw, b.raw, odd ? 0xee : 0x44);
    } else if constexpr (bytes == 16) {
      return odd ? _mm512_mask_shuffle_f32x4(b.raw, 0x0f0f, a.raw, a.raw, 0xf5)
                 : _mm512_mask_shuffle_f32x4(a.raw, 0xf0f0, b.raw, b.raw, 0xa0);
    } else {
      return _mm512_shuffle_ps(a.raw, b.raw, odd ? 0xee : 0x44);
    }
  }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F64 interleave(const F64& a, const F64& b) {
    return _mm512_castps_pd(interleave<bytes, odd>(F32(_mm512_castpd_ps(a.raw)), F32(_mm512_castpd_ps(b.raw))).raw);
  }

  template <class T>
  ACTFN_PRIMITIVE static Mask<T> mask_first_n(std::size_t count) {
    return static_cast<Mask<T>>((1U << count) - 1);
  }
  ACTFN_PRIMITIVE static F32 load(const float* source) { return _mm512_loadu_ps(source); }
  ACTFN_PRIMITIVE static F64 load(const double* source) { return _mm512_loadu_pd(source); }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a) { _mm512_storeu_ps(destination, a.raw); }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a) { _mm512_storeu_pd(destination, a.raw); }
  ACTFN_PRIMITIVE static F32 load(const float* source, std::size_t count) {
    return _mm512_maskz_loadu_ps(mask_first_n<float>(count), source);
  }
  ACTFN_PRIMITIVE static F64 load(const double* source, std::size_t count) {
    return _mm512_maskz_loadu_pd(mask_first_n<double>(count), source);
  }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a, std::size_t count) {
    _mm512_mask_storeu_ps(destination, mask_first_n<float>(count), a.raw);
  }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a, std::size_t count) {
    _mm512_mask_storeu_pd(destination, mask_first_n<double>(count), a.raw);
  }
  template <class R>
  ACTFN_PRIMITIVE static R load_bytes_as_lanes(const void* source) {
    if constexpr (R::lane_count == 16) {
      return _mm512_castsi512_ps(_mm512_cvtepu8_epi32(Sse2::load_bytes(source, 16)));
    } else {
      return _mm512_castsi512_pd(_mm512_cvtepu8_epi64(Sse2::load_bytes(source, 8)));
    }
  }
  ACTFN_PRIMITIVE static F32 load_quads(const float* source, std::size_t stride) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(Avx2::load_quads(source, stride).raw),
                              Avx2::load_quads(source + 2 * stride, stride).raw, 1);
  }
  ACTFN_PRIMITIVE static F64 load_quads(const double* source, std::size_t stride) {
    return _mm512_insertf64x4(_mm512_castpd256_pd512(Avx2::load_quads(source, stride).raw),
                              Avx2::load_quads(source + 2 * stride, stride).raw, 1);
  }
  ACTFN_PRIMITIVE static void store_quads(float* destination, std::size_t stride, const F32& a) {
    _mm_storeu_ps(destination, _mm512_castps512_ps128(a.raw));
    _mm_storeu_ps(destination + stride, _mm512_extractf32x4_ps(a.raw, 1));
    _mm_storeu_ps(destination + 2 * stride, _mm512_extractf32x4_ps(a.raw, 2));
    _mm_storeu_ps(destination + 3 * stride, _mm512_extractf32x4_ps(a.raw, 3));
  }
  ACTFN_PRIMITIVE static void store_quads(double* destination, std::size_t stride, const F64& a) {
    _mm_storeu_pd(destination, _mm512_castpd512_pd128(a.raw));
    _mm_storeu_pd(destination + stride, _mm512_extractf64x2_pd(a.raw, 1));
    _mm_storeu_pd(destination + 2 * stride, _mm512_extractf64x2_pd(a.raw, 2));
    _mm_storeu_pd(destination + 3 * stride, _mm512_extractf64x2_pd(a.raw, 3));
  }
  ACTFN_PRIMITIVE static void store_nontemporal(float* destination, const F32& a) {
    _mm512_stream_ps(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_nontemporal(double* destination, const F64& a) {
    _mm512_stream_pd(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void fence_nontemporal_stores() { _mm_sfence(); }

  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source) {
    return _mm256_castsi256_ps(_mm256_loadu_si256(static_cast<const __m256i*>(source)));
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, const Reg16& a) {
    _mm256_storeu_si256(static_cast<__m256i*>(destination), _mm256_castps_si256(a.raw));
  }
  ACTFN_PRIMITIVE static Reg16 load_16_bit(const void* source, std::size_t count) {
    return _mm256_castsi256_ps(_mm512_castsi512_si256(_mm512_maskz_loadu_epi16(mask_first_n<float>(count), source)));
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, const Reg16& a, std::size_t count) {
    _mm512_mask_storeu_epi16(destination, mask_first_n<float>(count),
                             _mm512_castsi256_si512(_mm256_castps_si256(a.raw)));
  }
  ACTFN_PRIMITIVE static F32 widen_to_high_16_bits(const Reg16& a) {
    return _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_castps_si256(a.raw)), 16));
  }
  ACTFN_PRIMITIVE static Reg16 narrow_high_16_bits(const F32& a) {
    return _mm256_castsi256_ps(_mm512_cvtepi32_epi16(_mm512_srli_epi32(_mm512_castps_si512(a.raw), 16)));
  }
  ACTFN_PRIMITIVE static F32 from_float16(const Reg16& a) { return _mm512_cvtph_ps(_mm256_castps_si256(a.raw)); }
  ACTFN_PRIMITIVE static Reg16 to_float16(const F32& a) {
    return _mm256_castsi256_ps(_mm512_maskz_cvtps_ph(0xffff, a.raw, _MM_FROUND_TO_NEAREST_INT));
  }
};

}  // namespace
}  // namespace actfn::detail

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
#undef ACTFN_PRIMITIVE
