// Functions f(x) = x g(x) with g(-x) = 1 - g(x), such as SiLU and GELU. They satisfy f(x) = relu(x) + f(-|x|).
#pragma once

#include "rational_exp.hpp"

namespace actfn::detail {

// Returns f'(x), given f'(-|x|).
template <IsPack V>
ACTFN_FORMULA V reflect_derivative(const V& x, const V& derivative_at_neg_abs) {
  return select(x < 0, derivative_at_neg_abs, 1 - derivative_at_neg_abs);
}

// Returns f(x), given |x| and g(-|x|)^(1/4), which a cubic approximates to the fast tier's bound.
template <IsPack V>
ACTFN_FORMULA V fast_gated_value(const V& x, const V& abs_x, const V& fourth_root) {
  return neg_mul_add(abs_x, pow4(fourth_root), max_propagate_nan(x, 0));
}

// Returns x, made finite on the side where beta x is negative. Its product with a tail of 0 is then not NaN.
template <IsPack V>
ACTFN_FORMULA V make_finite_in_tail(const V& x, double beta = 1) {
  constexpr double max_finite = FloatTraits<typename V::Value>::max_finite;
  if (beta < 0) [[unlikely]]
    return min_propagate_nan(x, max_finite);
  return beta == 0 ? x : max_propagate_nan(x, -max_finite);
}

// Returns x sigmoid(u). u has the sign of beta x, and at least its magnitude.
template <RationalExpOptions options = RationalExpOptions{}, IsPack V>
ACTFN_FORMULA V sigmoid_gated_value(const V& x, const V& u, double beta = 1) {
  const RationalExp<V, options> e(u);
  const V gate = e.denominator / mul_add(e.scale, e.numerator, e.denominator);
  if (e.has_tail()) [[unlikely]]
    return e.apply_tail(make_finite_in_tail(x, beta) * gate, to_abs_bits(beta) < to_bits(1.0));
  return x * gate;
}

// Returns the same and its derivative, s (1 + w (1 - s)) with s = sigmoid(u), given w = x u'(x).
template <RationalExpOptions options = RationalExpOptions{}, IsPack V>
ACTFN_FORMULA PackPair<V> sigmoid_gated_value_and_derivative(const V& x, const V& u, const V& w, double beta = 1) {
  const RationalExp<V, options> e(u);
  const V product = e.scale * e.numerator;
  const V reciprocal = 1 / (product + e.denominator);
  const V gate = e.denominator * reciprocal;
  const V complement = product * reciprocal;
  if (e.has_tail()) [[unlikely]] {
    // Below this range the gate is 0. Above it, the complement has its least value, whose product with w must vanish.
    const V bounded_w = clamp(w, -1e4, 128);
    return {e.apply_tail(make_finite_in_tail(x, beta) * gate, to_abs_bits(beta) < to_bits(1.0)),
            e.apply_tail(gate * mul_add(bounded_w, complement, 1))};
  }
  return {x * gate, gate * mul_add(w, complement, 1)};
}

}  // namespace actfn::detail
