// The logarithm, and softplus.
#pragma once

#include "rational_exp.hpp"

namespace actfn::detail {

// Returns ln(1 + f) for f in [-0.3, 1], as 2 atanh s with s = f / (2 + f). Evaluating 2 s as f - s f keeps the rounding
// error of s out of the leading term.
template <IsPack V>
ACTFN_FORMULA V log1p_near_zero(const V& f) {
  const V s = f / (f + 2);
  const V z = square_for_polynomial(s);
  return neg_mul_add(s, neg_mul_add(z, atanh_remainder(z), f), f);
}

// Returns ln x - exponent_offset ln 2, for a positive, normal and finite x.
template <IsPack V>
ACTFN_FORMULA V log_of_normal(const V& x, const std::type_identity_t<V>& exponent_offset = 0) {
  using T = typename V::Value;
  constexpr Bits<T> sqrt_half_bits = to_bits(static_cast<T>(0.70710678118654752));
  // x = 2^n m with m in [sqrt(1/2), sqrt 2). The addition carries into the exponent field if the mantissa >= sqrt 2.
  const V carried = add_bits(x, V::from_bits(to_bits(T{1}) - sqrt_half_bits));
  const V biased = bit_or(carried.template shift_right<FloatTraits<T>::mantissa_bits>(), V(rounding_shift<V>));
  constexpr double offset = rounding_shift<V> + exponent_bias<V>;
  const V n = biased - offset - exponent_offset;
  const V m = add_bits(bit_and(carried, V::from_bits(FloatTraits<T>::mantissa_mask)), V::from_bits(sqrt_half_bits));
  return mul_add(n, ln2_high<T>, mul_add(n, ln2_low<T>, log1p_near_zero(m - 1)));
}

// Returns ln x for any x, within 2 ULP.
template <IsPack V>
ACTFN_FORMULA V log_full_range(const V& x) {
  const auto is_tiny = x < 1 / underflow_scale<V>;
  const V finite =
      log_of_normal(x * select(is_tiny, underflow_scale<V>, 1), select(is_tiny, underflow_scale_log2<V>, 0));
  const V nonpositive = select(x == 0, -make_infinity<V>(), V::from_bits(FloatTraits<typename V::Value>::nan_bits));
  return select(x > 0, select(x < make_infinity<V>(), finite, x), nonpositive);
}

// Returns ln(1 + x) for a finite x >= 0, or NaN. The second term corrects for the rounding error of 1 + x.
template <IsPack V>
ACTFN_FORMULA V log1p_nonnegative(const V& x) {
  const V sum = x + 1;
  return log_of_normal(sum) + (x - (sum - 1)) / sum;
}

// Returns ln(1 + x) for any x, within 3 ULP.
template <IsPack V>
ACTFN_FORMULA V log1p_full_range(const V& x) {
  const auto needs_correction = x > -1 && x < make_infinity<V>();
  const V regular = needs_correction.select_or_zero(x);
  const V sum = regular + 1;
  return log_full_range(x + 1) + (regular - (sum - 1)) / sum;
}

// A run-time factor that costs no vector operation if it is 1.
struct OptionalFactor {
  double value = 1;

  template <IsPack V>
  ACTFN_FORMULA friend V operator*(OptionalFactor factor, const V& x) {
    if (to_bits(factor.value) == to_bits(1.0)) [[likely]]
      return x;
    return x * factor.value;
  }
};

// ln(1 + e) for e = e^-|x|, as 2 atanh s with s = e / (2 + e). The exponential shares that division.
template <IsPack V>
struct SoftplusTail {
  RationalExp<V, RationalExpOptions{.scale_log2 = 1}> exp;  // of |x|, doubled
  V s;

  ACTFN_FORMULA explicit SoftplusTail(const V& x)
      : exp(neg_abs(x)), s(exp.denominator / mul_add(exp.scale, exp.numerator, exp.denominator)) {}

  // Returns factor ln(1 + e) + addend.
  ACTFN_FORMULA V multiply_add(OptionalFactor factor, const V& addend) const {
    const V z = square_for_polynomial(s);
    V scaled = factor * s;
    V ratio = mul_add(z, atanh_remainder(z), 2);
    if (exp.has_tail()) [[unlikely]] {
      // Half of a normal result may be subnormal, and flushed to zero.
      scaled = exp.apply_tail(scaled + scaled, factor.value > 1);
      ratio *= 0.5;
    }
    return mul_add(scaled, ratio, addend);
  }
};

// Returns factor ln(1 + e^-|x|) + addend. With a factor of 1 and an addend of relu(x), that is softplus(x).
template <IsPack V>
ACTFN_FORMULA V add_softplus_tail(const V& x, OptionalFactor factor, const V& addend) {
  if constexpr (V::precision == Precision::fast) {
    return addend + factor * pow4(softplus_tail_root(min_propagate_nan(abs(x), softplus_tail_root_end)));
  } else {
    return SoftplusTail<V>(x).multiply_add(factor, addend);
  }
}

}  // namespace actfn::detail
