// The element types of spans, and their scalar conversions.
#pragma once

#include <cstdint>

#include "float16_conversion.hpp"
#include "scalar_pack.hpp"

namespace actfn::detail {

// Rounds towards zero and sets the last bit if the result is inexact, which makes a second rounding correct.
ACTFN_INLINE constexpr float round_to_odd(double x) {
  if (is_nan(x)) return from_bits<float>(FloatTraits<float>::nan_bits);
  constexpr double max_finite = FloatTraits<float>::max_finite;
  const double clamped = x > max_finite ? max_finite : x < -max_finite ? -max_finite : x;
  const auto nearest = static_cast<float>(clamped);
  const std::uint64_t magnitude = to_abs_bits(round_to<float>(clamped));
  if (magnitude == to_abs_bits(x)) return nearest;
  return from_bits<float>((to_bits(nearest) - (magnitude > to_abs_bits(x) ? 1 : 0)) | 1);
}

// actfn::float16 if `is_binary16`, else actfn::bfloat16. Users cast buffers of their framework's own type to it.
template <bool is_binary16>
struct ACTFN_MAY_ALIAS Half {
  std::uint16_t bits;

  Half() = default;
  ACTFN_INLINE constexpr explicit Half(float x) : bits(encode(x)) {}
  template <Number N>
  ACTFN_INLINE constexpr explicit Half(N x) : Half(round_to_odd(static_cast<double>(x))) {}

  ACTFN_INLINE static constexpr Half from_bits(std::uint16_t bits) { return __builtin_bit_cast(Half, bits); }

  ACTFN_INLINE constexpr operator float() const {
    const ScalarPack<float> high(Scalar::widen_to_high_16_bits(bits));
    return to_scalar(is_binary16 ? decode_float16(high) : high);
  }

 private:
  ACTFN_INLINE static constexpr std::uint16_t encode(const ScalarPack<float>& x) {
    return Scalar::narrow_high_16_bits((is_binary16 ? encode_float16(x) : encode_bfloat16(x)).regs[0]);
  }
};

template <class S>
inline constexpr bool is_float16 = std::same_as<S, Half<true>>;
template <class S>
inline constexpr bool is_bfloat16 = std::same_as<S, Half<false>>;

// GCC defines the macro for C++ on every target, but had the type only on x86 before version 13.
#if defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__) && (defined(__clang__) || __GNUC__ >= 13 || defined(__SSE2__))
template <>
inline constexpr bool is_float16<_Float16> = true;  // also std::float16_t
#endif
#if defined(__STDCPP_BFLOAT16_T__) && !defined(__CUDACC__)
template <>
inline constexpr bool is_bfloat16<decltype(0.0bf16)> = true;
#endif

template <class S>
concept Is16Bit = is_float16<S> || is_bfloat16<S>;

template <class S>
concept StorableElement = std::same_as<S, float> || std::same_as<S, double> || Is16Bit<S>;

// Throughout the library, S is a storage type and T is its compute type.
template <class S>
using ComputeType = std::conditional_t<sizeof(S) == 8, double, float>;

template <class S>
ACTFN_INLINE constexpr auto widen(S x) {
  if constexpr (Is16Bit<S>) {
    return static_cast<float>(__builtin_bit_cast(Half<is_float16<S>>, x));
  } else {
    return x;
  }
}

template <class S, Number N>
ACTFN_INLINE constexpr S narrow(N x) {
  if constexpr (sizeof(S) == 2) {
    return __builtin_bit_cast(S, Half<is_float16<S>>(x));
  } else {
    return static_cast<S>(x);
  }
}

// Copies `count` elements between a storage type and its compute type.
template <class From, class To>
ACTFN_HOST_INLINE void copy_converted(const From* source, std::size_t count, To* destination) {
  if constexpr (std::same_as<From, To>) {
    std::memcpy(destination, source, count * sizeof(To));
  } else {
    for (std::size_t i = 0; i < count; ++i) destination[i] = narrow<To>(widen(source[i]));
  }
}

}  // namespace actfn::detail
