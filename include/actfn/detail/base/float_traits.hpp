// The IEEE 754 layout of float and double, and classification by bits, which -ffast-math cannot optimise away.
#pragma once

#include <cfloat>
#include <cstdint>
#include <type_traits>

#include "attributes.hpp"

namespace actfn::detail {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
struct FloatTraits {
  static constexpr const char* name = sizeof(T) == 4 ? "float" : "double";
  static constexpr int mantissa_bits = sizeof(T) == 4 ? 23 : 52;
  static constexpr int exponent_bias = sizeof(T) == 4 ? 127 : 1023;
  static constexpr double max_finite = sizeof(T) == 4 ? static_cast<double>(FLT_MAX) : DBL_MAX;
  static constexpr Bits<T> sign_mask = Bits<T>{1} << (8 * sizeof(T) - 1);
  static constexpr Bits<T> mantissa_mask = (Bits<T>{1} << mantissa_bits) - 1;
  static constexpr Bits<T> infinity_bits = ~sign_mask & ~mantissa_mask;
  static constexpr Bits<T> nan_bits = infinity_bits | (Bits<T>{1} << (mantissa_bits - 1));
};

// std::bit_cast is an inline function with external linkage, and is unavailable in device code, so these use its
// builtin.
template <class T>
ACTFN_INLINE constexpr Bits<T> to_bits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}

template <class T>
ACTFN_INLINE constexpr T from_bits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

template <class T, int exponent>
inline constexpr T pow2 =
    from_bits<T>(static_cast<Bits<T>>(FloatTraits<T>::exponent_bias + exponent) << FloatTraits<T>::mantissa_bits);

// Returns `bits`. Under -ffast-math, it stops the compiler from assuming that they encode a finite value.
template <class Unsigned>
ACTFN_INLINE constexpr Unsigned make_opaque(Unsigned bits) {
#if ACTFN_FAST_MATH && !defined(__CUDA_ARCH__)
  if (!__builtin_is_constant_evaluated()) __asm__("" : "+r"(bits));
#endif
  return bits;
}

// Returns x rounded to T. Under -ffast-math, Clang would remove a narrowing conversion that a widening one follows.
template <class T>
ACTFN_INLINE constexpr double round_to(double x) {
  ACTFN_STRICT_FP return static_cast<double>(static_cast<T>(x));
}

template <class T>
ACTFN_INLINE constexpr Bits<T> to_abs_bits(T x) {
  return make_opaque(to_bits(x)) & ~FloatTraits<T>::sign_mask;
}

template <class T>
ACTFN_INLINE constexpr bool is_finite(T x) {
  return to_abs_bits(x) < FloatTraits<T>::infinity_bits;
}

template <class T>
ACTFN_INLINE constexpr bool is_nan(T x) {
  return to_abs_bits(x) > FloatTraits<T>::infinity_bits;
}

}  // namespace actfn::detail
