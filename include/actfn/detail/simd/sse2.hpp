// SSE2, which every x86-64 CPU has.
#pragma once

#include "partial_access.hpp"
#include "register.hpp"
#include "x86_intrinsics.hpp"

#define ACTFN_PRIMITIVE ACTFN_OPTIMIZE_IN_DEBUG

namespace actfn::detail {
namespace {

struct Sse2Vectors {
  using Floats = __m128;
  using Doubles = __m128d;
};

struct Sse2 : SimdBackendBase<Sse2Vectors> {
  static constexpr const char* name = "sse2";
  static constexpr std::size_t unroll_count = 1;
  static constexpr bool has_32_registers = false;
  static constexpr bool has_fma = false;
  static constexpr bool has_scalef = false;
  static constexpr bool has_table_lookup = false;
  static constexpr bool has_permute_8 = false;
  static constexpr bool has_reciprocal_estimate = false;
  static constexpr bool has_float16_conversion = false;
  static constexpr bool has_nontemporal_stores = true;
  static constexpr bool has_masked_memory = false;
  static bool is_supported() { return true; }

  using Reg16 = F32;

  template <class Task, class... Args>
  ACTFN_KERNEL ACTFN_KERNEL_OPTIONS ACTFN_PRIMITIVE static void run_kernel(Task task, Args... args) {
    task.template run<Sse2>(args...);
  }
  template <class Function, class... Args>
  ACTFN_FLATTEN ACTFN_PRIMITIVE static auto call_inlined(const Function& f, const Args&... args) {
    return f(args...);
  }

  template <class R>
  ACTFN_PRIMITIVE static R optimization_barrier(const R& x) {
    auto value = x.raw;
#if ACTFN_GNU
    __asm__("" : "+x"(value));
#endif
    return value;
  }
#if !ACTFN_GNU
  template <class R>
  ACTFN_PRIMITIVE static R broadcast(typename R::Value x) {
    if constexpr (sizeof x == 4) {
      return _mm_set1_ps(x);
    } else {
      return _mm_set1_pd(x);
    }
  }
#endif
#if ACTFN_FAST_MATH
  // -ffast-math replaces a float vector division with a reciprocal estimate, even in the intrinsic.
  using BuiltinArithmetic::divide;
  ACTFN_PRIMITIVE static F32 divide(const F32& a, const F32& b) {
    auto value = a.raw;
    __asm__("divps {%1, %0|%0, %1}" : "+x"(value) : "x"(b.raw));
    return value;
  }
#endif
  ACTFN_PRIMITIVE static F32 sqrt(const F32& a) {
#ifdef __clang__  // its fast-math flags replace the intrinsic with an estimate
    auto value = a.raw;
    __asm__("sqrtps {%1, %0|%0, %1}" : "=x"(value) : "x"(a.raw));
    return value;
#else
    return _mm_sqrt_ps(a.raw);
#endif
  }
  ACTFN_PRIMITIVE static F64 sqrt(const F64& a) { return _mm_sqrt_pd(a.raw); }
  ACTFN_PRIMITIVE static F32 min_propagate_nan(const F32& x, const F32& limit) { return _mm_min_ps(limit.raw, x.raw); }
  ACTFN_PRIMITIVE static F64 min_propagate_nan(const F64& x, const F64& limit) { return _mm_min_pd(limit.raw, x.raw); }
  ACTFN_PRIMITIVE static F32 max_propagate_nan(const F32& x, const F32& limit) { return _mm_max_ps(limit.raw, x.raw); }
  ACTFN_PRIMITIVE static F64 max_propagate_nan(const F64& x, const F64& limit) { return _mm_max_pd(limit.raw, x.raw); }

  ACTFN_PRIMITIVE static F32 bit_and(const F32& a, const F32& b) { return _mm_and_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_and(const F64& a, const F64& b) { return _mm_and_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 bit_or(const F32& a, const F32& b) { return _mm_or_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_or(const F64& a, const F64& b) { return _mm_or_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 bit_xor(const F32& a, const F32& b) { return _mm_xor_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 bit_xor(const F64& a, const F64& b) { return _mm_xor_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 add_bits(const F32& a, const F32& b) {
    return _mm_castsi128_ps(_mm_add_epi32(_mm_castps_si128(a.raw), _mm_castps_si128(b.raw)));
  }
  ACTFN_PRIMITIVE static F64 add_bits(const F64& a, const F64& b) {
    return _mm_castsi128_pd(_mm_add_epi64(_mm_castpd_si128(a.raw), _mm_castpd_si128(b.raw)));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_left(const F32& a) {
    return _mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_left(const F64& a) {
    return _mm_castsi128_pd(_mm_slli_epi64(_mm_castpd_si128(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F32 shift_right(const F32& a) {
    return _mm_castsi128_ps(_mm_srli_epi32(_mm_castps_si128(a.raw), count));
  }
  template <int count>
  ACTFN_PRIMITIVE static F64 shift_right(const F64& a) {
    return _mm_castsi128_pd(_mm_srli_epi64(_mm_castpd_si128(a.raw), count));
  }

  ACTFN_PRIMITIVE static F32 less(const F32& a, const F32& b) { return _mm_cmplt_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 less(const F64& a, const F64& b) { return _mm_cmplt_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 less_equal(const F32& a, const F32& b) { return _mm_cmple_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 less_equal(const F64& a, const F64& b) { return _mm_cmple_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 equal(const F32& a, const F32& b) { return _mm_cmpeq_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 equal(const F64& a, const F64& b) { return _mm_cmpeq_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 invert(const F32& mask) {
    return _mm_xor_ps(mask.raw, _mm_castsi128_ps(_mm_set1_epi32(-1)));
  }
  ACTFN_PRIMITIVE static F64 invert(const F64& mask) {
    return _mm_xor_pd(mask.raw, _mm_castsi128_pd(_mm_set1_epi32(-1)));
  }
  ACTFN_PRIMITIVE static bool any(const F32& mask) { return _mm_movemask_ps(mask.raw) != 0; }
  ACTFN_PRIMITIVE static bool any(const F64& mask) { return _mm_movemask_pd(mask.raw) != 0; }
  ACTFN_PRIMITIVE static bool all(const F32& mask) { return _mm_movemask_ps(mask.raw) == 0xf; }
  ACTFN_PRIMITIVE static bool all(const F64& mask) { return _mm_movemask_pd(mask.raw) == 0x3; }
  ACTFN_PRIMITIVE static F32 select(const F32& mask, const F32& a, const F32& b) {
    return _mm_or_ps(_mm_and_ps(mask.raw, a.raw), _mm_andnot_ps(mask.raw, b.raw));
  }
  ACTFN_PRIMITIVE static F64 select(const F64& mask, const F64& a, const F64& b) {
    return _mm_or_pd(_mm_and_pd(mask.raw, a.raw), _mm_andnot_pd(mask.raw, b.raw));
  }

  ACTFN_PRIMITIVE static F32 zip_low(const F32& a, const F32& b) { return _mm_unpacklo_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_low(const F64& a, const F64& b) { return _mm_unpacklo_pd(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F32 zip_high(const F32& a, const F32& b) { return _mm_unpackhi_ps(a.raw, b.raw); }
  ACTFN_PRIMITIVE static F64 zip_high(const F64& a, const F64& b) { return _mm_unpackhi_pd(a.raw, b.raw); }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F32 interleave(const F32& a, const F32& b) {
    return _mm_shuffle_ps(a.raw, b.raw, odd ? 0xee : 0x44);
  }
  template <std::size_t bytes, bool odd>
  ACTFN_PRIMITIVE static F64 interleave(const F64& a, const F64& b) {
    return _mm_shuffle_pd(a.raw, b.raw, odd ? 3 : 0);
  }

  ACTFN_PRIMITIVE static __m128i load_bytes(const void* source, std::size_t bytes) {
    if (bytes == 16) return _mm_loadu_si128(static_cast<const __m128i*>(source));
    const WordPair words = load_words(source, bytes);
    return _mm_set_epi64x(static_cast<long long>(words.high), static_cast<long long>(words.low));
  }
  ACTFN_PRIMITIVE static void store_bytes(void* destination, __m128i value, std::size_t bytes) {
    if (bytes == 16) return _mm_storeu_si128(static_cast<__m128i*>(destination), value);
    const auto low = static_cast<std::uint64_t>(_mm_cvtsi128_si64(value));
    const auto high = static_cast<std::uint64_t>(_mm_cvtsi128_si64(_mm_unpackhi_epi64(value, value)));
    store_words(destination, {low, high}, bytes);
  }
  ACTFN_PRIMITIVE static F32 load(const float* source) { return _mm_loadu_ps(source); }
  ACTFN_PRIMITIVE static F64 load(const double* source) { return _mm_loadu_pd(source); }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a) { _mm_storeu_ps(destination, a.raw); }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a) { _mm_storeu_pd(destination, a.raw); }
  ACTFN_PRIMITIVE static F32 load(const float* source, std::size_t count) {
    return _mm_castsi128_ps(load_bytes(source, count * sizeof(float)));
  }
  ACTFN_PRIMITIVE static F64 load(const double* source, std::size_t count) {
    return _mm_castsi128_pd(load_bytes(source, count * sizeof(double)));
  }
  ACTFN_PRIMITIVE static void store(float* destination, const F32& a, std::size_t count) {
    store_bytes(destination, _mm_castps_si128(a.raw), count * sizeof(float));
  }
  ACTFN_PRIMITIVE static void store(double* destination, const F64& a, std::size_t count) {
    store_bytes(destination, _mm_castpd_si128(a.raw), count * sizeof(double));
  }
  ACTFN_PRIMITIVE static F32 load_quads(const float* source, std::size_t /*stride*/) { return _mm_loadu_ps(source); }
  ACTFN_PRIMITIVE static F64 load_quads(const double* source, std::size_t /*stride*/) { return _mm_loadu_pd(source); }
  ACTFN_PRIMITIVE static void store_quads(float* destination, std::size_t /*stride*/, const F32& a) {
    _mm_storeu_ps(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_quads(double* destination, std::size_t /*stride*/, const F64& a) {
    _mm_storeu_pd(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void store_nontemporal(float* destination, const F32& a) { _mm_stream_ps(destination, a.raw); }
  ACTFN_PRIMITIVE static void store_nontemporal(double* destination, const F64& a) {
    _mm_stream_pd(destination, a.raw);
  }
  ACTFN_PRIMITIVE static void fence_nontemporal_stores() { _mm_sfence(); }

  ACTFN_PRIMITIVE static F32 load_16_bit(const void* source) {
    return _mm_castsi128_ps(_mm_loadl_epi64(static_cast<const __m128i*>(source)));
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, const F32& a) {
    _mm_storel_epi64(static_cast<__m128i*>(destination), _mm_castps_si128(a.raw));
  }
  ACTFN_PRIMITIVE static F32 load_16_bit(const void* source, std::size_t count) {
    return _mm_castsi128_ps(load_bytes(source, 2 * count));
  }
  ACTFN_PRIMITIVE static void store_16_bit(void* destination, const F32& a, std::size_t count) {
    store_bytes(destination, _mm_castps_si128(a.raw), 2 * count);
  }
  template <class R>
  ACTFN_PRIMITIVE static R load_bytes_as_lanes(const void* source) {
    const __m128i zero = _mm_setzero_si128();
    const __m128i words = _mm_unpacklo_epi16(_mm_unpacklo_epi8(load_bytes(source, R::lane_count), zero), zero);
    if constexpr (R::lane_count == 4) {
      return _mm_castsi128_ps(words);
    } else {
      return _mm_castsi128_pd(_mm_unpacklo_epi32(words, zero));
    }
  }
  ACTFN_PRIMITIVE static F32 widen_to_high_16_bits(const F32& a) {
    return _mm_castsi128_ps(_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_castps_si128(a.raw)));
  }
  ACTFN_PRIMITIVE static F32 narrow_high_16_bits(const F32& a) {
    const __m128i high = _mm_srai_epi32(_mm_castps_si128(a.raw), 16);
    return _mm_castsi128_ps(_mm_packs_epi32(high, high));
  }
};

}  // namespace
}  // namespace actfn::detail

#undef ACTFN_PRIMITIVE
