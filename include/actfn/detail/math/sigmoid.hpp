// The sigmoid s(x) = 1 / (1 + e^-x) and its derivative.
#pragma once

#include "rational_exp.hpp"

namespace actfn::detail {

// Returns (s(x) - 1/2) / x, clamped at the |x| from which s is within the fast tier's error of 0 or 1.
template <IsPack V>
ACTFN_FORMULA V fast_sigmoid_ratio(const V& x) {
  if constexpr (ExpMethod<V>::uses_table) {
    const V a = min_abs(x, sigmoid_segments_end);
    const V index = mul_add(a, sigmoid_segments_per_unit, rounding_shift<V>);
    return mul_add(lookup_table(sigmoid_segment_slopes, index), a, lookup_table(sigmoid_segment_intercepts, index));
  } else {
    return sigmoid_ratio(min_propagate_nan(square_for_polynomial(x), sigmoid_ratio_end));
  }
}

template <IsPack V>
ACTFN_FORMULA V sigmoid_value(const V& x) {
  if constexpr (V::precision == Precision::fast) {
    return clamp(mul_add(x, fast_sigmoid_ratio(x), 0.5), 0, 1);
  } else if constexpr (ExpMethod<V>::uses_table && !ACTFN_FAST_MATH) {
    // Scaled by 2^-shift, e^-x is finite for every x whose result is not 0. For large |x| the argument reduction is
    // inaccurate and the denominator may be NaN. The result is then 0 or 1 for any positive one, so it is clamped.
    constexpr int shift = sizeof(typename V::Value) == 4 ? 26 : 56;
    const PackPair<V> e = compute_table_exp_ratio<-1, -shift, -shift>(x);
    const V denominator = min_propagate_nan(V(pow2<double, 1 - shift>), e.second);
    return denominator / (e.first + denominator);
  } else {
    const RationalExp<V> e(x);
    return e.apply_tail(e.denominator / mul_add(e.scale, e.numerator, e.denominator));
  }
}

// Returns k^2 s'(k x) for k = 1 or 2, as k^2 e / (1 + e)^2 with e = e^(-k x), which has no cancellation.
template <int k, IsPack V>
ACTFN_FORMULA V sigmoid_derivative(const V& x) {
  constexpr int k_squared_log2 = 2 * (k - 1);
  if constexpr (V::precision == Precision::fast) {
    // The square of cosh itself would overflow from |x| = 1e4.
    const V sech = estimate_reciprocal(fast_cosh(square_for_polynomial(x), k * k / 4.0, 2.0 / k));
    return sech * sech;
  } else if constexpr (ExpMethod<V>::uses_table) {
    // The last operation is a multiplication, because a division with a subnormal result is slow.
    constexpr int shift = underflow_scale_log2<V>;
    const auto [scale, denominator] =
        compute_table_exp_ratio<k, shift + k_squared_log2, shift>(max_propagate_nan(neg_abs(x), exp_min_input<V> / k));
    const V sum = k == 1 ? scale + denominator : mul_add(scale, V(0.25), denominator);
    return mul_maybe_subnormal(scale, denominator / (sum * sum));
  } else {
    using Exp = RationalExp<V, RationalExpOptions{.k = k, .scale_log2 = k_squared_log2}>;
    const bool has_tail = may_exceed(x, Exp::max_input);
    V argument = x;
    if (has_tail) [[unlikely]]
      argument = bit_or(x, (x > Exp::max_input).select_or_zero(-V(0)));  // the function is even
    const Exp e(argument, has_tail);
    const V product = e.scale * e.numerator;
    const V sum = k == 1 ? product + e.denominator : mul_add(product, V(0.25), e.denominator);
    return e.apply_tail(product * e.denominator / (sum * sum));
  }
}

}  // namespace actfn::detail
