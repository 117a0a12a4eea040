// Polynomial evaluation.
#pragma once

#include "../simd/pack.hpp"

namespace actfn::detail {

// A leading coefficient of 1, which turns the first multiply-add into an addition.
struct Monic {};

// Returns c0 + c1 x + c2 x^2 + ... by Horner's method.
template <IsPack V, class... Higher>
ACTFN_FORMULA V horner(const V& x, double c0, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return c0;
  } else if constexpr ((std::same_as<Higher, Monic> && ...)) {
    return x + c0;
  } else {
    return mul_add(horner(x, higher...), x, c0);
  }
}

// Returns the even and the odd part of a polynomial in x, both as polynomials in `square`.
template <IsPack V, class... Higher>
ACTFN_FORMULA PackPair<V> evaluate_even_and_odd(const V& square, double c0, double c1, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return {c0, c1};
  } else if constexpr (sizeof...(Higher) == 1) {
    return {horner(square, c0, higher...), c1};
  } else {
    const PackPair<V> rest = evaluate_even_and_odd(square, higher...);
    return {mul_add(rest.first, square, c0), mul_add(rest.second, square, c1)};
  }
}

// The same as `horner`, for a high degree. Its higher terms form two independent chains, which halves the latency.
template <IsPack V, class... Higher>
ACTFN_FORMULA V horner_two_chains(const V& x, double c0, double c1, Higher... higher) {
  const PackPair<V> parts = evaluate_even_and_odd(square_for_polynomial(x), higher...);
  return mul_add(mul_add(mul_add(parts.second, x, parts.first), x, c1), x, c0);
}

template <IsPack V>
ACTFN_FORMULA V pow4(const V& x) {
  const V square = x * x;
  return square * square;
}

}  // namespace actfn::detail
