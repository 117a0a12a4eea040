// The hyperbolic tangent.
#pragma once

#include "exp.hpp"

namespace actfn::detail {

// With x = c + h, r = h coth h and T = tanh c, the addition formula gives tanh x = (T r + h) / (r + T h). For c = 0
// that is h / r, which keeps its relative accuracy near 0.
template <IsPack V>
ACTFN_FORMULA V tanh_value(const V& x) {
  constexpr double saturation = exp_saturation<V> / 2;
  if constexpr (V::precision == Precision::fast) {
    return clamp(x * tanh_ratio(min_propagate_nan(square_for_polynomial(x), tanh_ratio_end)), -1, 1);
  } else if constexpr (ExpMethod<V>::uses_table && sizeof(typename V::Value) == 4) {
    // c is the nearest multiple of 1/2. Where T is 1, the result is 1 for any h. Negating both the numerator and the
    // denominator preserves the sign of a zero.
    const V h = reduce_to_nearest_half(x);
    const V r = h_coth_h_wide_range(square_for_polynomial(h));
    const V index = add_round_to_nearest(min_abs(x, saturation), V(rounding_shift<V> / 2));
    const V neg_t = bit_xor(lookup_table(neg_tanh_table, index), get_sign_bit(x));
    return mul_sub(neg_t, r, h) / mul_sub(neg_t, h, r);
  } else if constexpr (V::precision != Precision::full) {
    const V clamped = clamp(x, -tanh_16_bit_end, tanh_16_bit_end);
    const PackPair<V> terms = tanh_16_bit_ratio(square_for_polynomial(clamped));
    return clamped * (terms.first / terms.second);
  } else {
    // c is n ln 2 / 2, so T = q / (q + 1) with q = (2^n - 1) / 2.
    constexpr double offset = rounding_shift<V> + exponent_bias<V> - 1;
    const V clamped = min_propagate_nan(abs(x), saturation);
    const V biased = mul_add(clamped, 2 * log2_e, offset);
    const V h = reduce_argument<true>(clamped, biased - offset, 0.5);
    const V r = h_coth_h(square_for_polynomial(h));
    const V q = shift_to_exponent(biased) - 0.5;
    const V sum = r + h;
    return bit_or(mul_add(q, sum, h) / mul_add(q, sum, r), get_sign_bit(x));
  }
}

}  // namespace actfn::detail
