// IEEE 754 arithmetic for constant expressions, in which overflow, division by zero and NaN results are compile errors.
#pragma once

#include "float_traits.hpp"

namespace actfn::detail::constexpr_float {

template <class T>
ACTFN_INLINE constexpr T abs(T x) {
  return from_bits<T>(to_abs_bits(x));
}

template <class T>
ACTFN_INLINE constexpr T make_infinity(Bits<T> sign_source) {
  return from_bits<T>(FloatTraits<T>::infinity_bits | (sign_source & FloatTraits<T>::sign_mask));
}

template <class T>
inline constexpr T half_max_finite = static_cast<T>(FloatTraits<T>::max_finite / 2);

template <class T>
ACTFN_INLINE constexpr T add(T a, T b) {
  if (is_nan(a) || is_nan(b) || (!is_finite(a) && a == -b)) return from_bits<T>(FloatTraits<T>::nan_bits);
  const T half = a / 2 + b / 2;
  return abs(half) > half_max_finite<T> ? make_infinity<T>(to_bits(half)) : a + b;
}

template <class T>
ACTFN_INLINE constexpr T multiply(T a, T b) {
  if (is_nan(a) || is_nan(b) || (!is_finite(a) && b == 0) || (a == 0 && !is_finite(b))) {
    return from_bits<T>(FloatTraits<T>::nan_bits);
  }
  const T p = abs(a);
  const T q = abs(b);
  const bool overflows = p > 1 && q > 1 && (q / 3 > half_max_finite<T> / p || p / 2 * q > half_max_finite<T>);
  return overflows ? make_infinity<T>(to_bits(a) ^ to_bits(b)) : a * b;
}

template <class T>
ACTFN_INLINE constexpr T divide(T a, T b) {
  if (is_nan(a) || is_nan(b) || (a == 0 && b == 0) || (!is_finite(a) && !is_finite(b))) {
    return from_bits<T>(FloatTraits<T>::nan_bits);
  }
  const bool overflows = b == 0 || (abs(b) < 1 && abs(a) / 2 > half_max_finite<T> * abs(b));
  return overflows ? make_infinity<T>(to_bits(a) ^ to_bits(b)) : a / b;
}

// Newton's method from an upper bound. The iterates decrease monotonically until they converge.
template <class T>
ACTFN_INLINE constexpr T sqrt(T x) {
  if (x == 0 || !is_finite(x)) return x;
  T root = x > 1 ? x : 1;
  for (T next = root / 2 + x / root / 2; next < root; next = root / 2 + x / root / 2) root = next;
  return root;
}

}  // namespace actfn::detail::constexpr_float
