// The exponential. Every variant reduces its argument as x = n ln 2 + t, approximates e^t, and scales by 2^n.
#pragma once

#include "coefficients.hpp"

namespace actfn::detail {

inline constexpr double log2_e = 1.4426950408889634074;
inline constexpr double ln_2 = 0.69314718055994530942;

// Adding this rounds a value to an integer, and leaves that integer in the low bits of the sum.
template <IsPack V>
inline constexpr double rounding_shift = select_by_type<V>(0x1.8p23, 0x1.8p52);
// Adding this rounds a value to a multiple of 1/32 (1/16 for double), and leaves a table index in the low bits.
template <IsPack V>
inline constexpr double table_rounding_shift = rounding_shift<V> / select_by_type<V>(32, 16);
template <IsPack V>
inline constexpr double exponent_bias = FloatTraits<typename V::Value>::exponent_bias;

// Intermediate values are multiplied by underflow_scale, so that only a function's last operation can be subnormal.
template <IsPack V>
inline constexpr int underflow_scale_log2 = sizeof(typename V::Value) == 4 ? 40 : 96;
template <IsPack V>
inline constexpr double underflow_scale = pow2<double, underflow_scale_log2<V>>;

// Arguments are clamped to this. Even x e^x rounds to 0 there.
template <IsPack V>
inline constexpr double exp_min_input = select_by_type<V>(-112, -756);
// Above this, 1 + e^-x rounds to 1.
template <IsPack V>
inline constexpr double exp_saturation = select_by_type<V>(20, 40);

// Returns 2^n, given biased = rounding_shift + exponent_bias + n. It is 0 for n = -exponent_bias.
template <IsPack V>
ACTFN_FORMULA V shift_to_exponent(const V& biased) {
  return biased.template shift_left<FloatTraits<typename V::Value>::mantissa_bits>();
}

// Returns x - n k ln 2, where |k| is a power of two. The error of a one-part ln 2 is proportional to n, which is
// acceptable if the caller `is_damped`: the sensitivity of its result falls as 2^-|n|.
template <bool is_damped = false, IsPack V>
ACTFN_FORMULA V reduce_argument(const V& x, const V& n, double k = 1) {
  using T = typename V::Value;
  if constexpr (V::precision != Precision::full || (is_damped && V::Backend::has_fma)) {
    return neg_mul_add(n, k * ln_2, x);
  } else {
    return neg_mul_add(n, k * ln2_low<T>, neg_mul_add(n, k * ln2_high<T>, x));
  }
}

// The two methods of reconstructing an exponential both have these members:
//   shift                     adding it rounds n, and leaves in the low bits what the reconstruction needs;
//   compute_exp(t, biased)    e^t 2^m, given biased = shift + m. The result may be subnormal.

// n is an integer, which goes into the exponent field. |t| <= ln 2 / 2, and a result must not exceed 2^87.
template <IsPack V>
struct PolynomialExp {
  static constexpr bool uses_table = false;
  static constexpr double shift = rounding_shift<V> + exponent_bias<V> + underflow_scale_log2<V>;

  ACTFN_FORMULA static V compute_exp(const V& t, const V& biased) {
    constexpr double scale = 1 / underflow_scale<V>;
    return mul_maybe_subnormal(mul_add(mul_add(expm1_remainder(t, scale), t, scale), t, scale),
                               shift_to_exponent(biased));
  }
};

// n is a multiple of 1/32 (1/16 for double), whose fraction indexes a table. t is smaller by that factor, so the
// polynomial is shorter. scalef covers the whole exponent range.
template <IsPack V>
struct TableExp {
  static constexpr bool uses_table = true;
  static constexpr double shift = table_rounding_shift<V>;

  ACTFN_FORMULA static V compute_exp(const V& t, const V& biased) {
    const V entry = lookup_table(exp2_table<typename V::Value, 0>, biased);
    const V e = V::precision == Precision::full ? mul_add(entry * t, expm1_over_x(t), entry) : mul_add(entry, t, entry);
    return scalef(e, biased - shift);
  }
  // Returns 2^u for any float u, with a relative error of 1.1e-4.
  ACTFN_FORMULA static V compute_fast_exp2(const V& u) { return scalef(exp2_of_fraction(get_fraction(u)), u); }
};

template <IsPack V>
using ExpMethod =
    std::conditional_t<V::Backend::has_table_lookup && V::Backend::has_scalef, TableExp<V>, PolynomialExp<V>>;

// Up to this input, a float e^x stays finite when PolynomialExp multiplies it by underflow_scale.
inline constexpr double exp_max_bounded_input = 55;

// Returns 2^k e^x, given offset = ExpMethod::shift + k for an integer k, and x + k ln 2 in [exp_min_input,
// exp_max_bounded_input].
template <IsPack V>
ACTFN_FORMULA V exp_bounded(const V& x, const std::type_identity_t<V>& offset = ExpMethod<V>::shift) {
  const V biased = mul_add(x, log2_e, offset);
  return ExpMethod<V>::compute_exp(reduce_argument(x, biased - offset), biased);
}

// Returns e^x for any x, within 2 ULP.
template <IsPack V>
ACTFN_FORMULA V exp_full_range(const V& x) {
  const V clamped = clamp(x, exp_min_input<V>, select_by_type<V>(89, 710));
  if constexpr (ExpMethod<V>::uses_table) {
    return exp_bounded(clamped);
  } else {
    constexpr double shift = ExpMethod<V>::shift;
    const auto is_large = x > exp_max_bounded_input;  // rare, so a scalar call's branch is predictable
    return exp_bounded(clamped, select(is_large, shift - 2 * underflow_scale_log2<V>, shift)) *
           select(is_large, underflow_scale<V> * underflow_scale<V>, 1);
  }
}

// Returns 2^k (e^x - 1) without cancellation, given offset = rounding_shift + exponent_bias + k and `one` = 2^k.
template <bool is_damped, IsPack V>
ACTFN_FORMULA V expm1_bounded(const V& x, const std::type_identity_t<V>& offset, const std::type_identity_t<V>& one) {
  const V biased = mul_add(x, log2_e, offset);
  const V t = reduce_argument<is_damped>(x, biased - offset);
  const V scale = shift_to_exponent(biased);
  // The square is not part of a sum with 1, so square_for_polynomial would change a tiny result.
  return mul_add(scale, mul_add(mul_maybe_subnormal(t, t), expm1_remainder(t), t), scale - one);
}

// Returns e^x - 1 for x <= 0.
template <IsPack V>
ACTFN_FORMULA V expm1_nonpositive(const V& x) {
  return expm1_bounded<true>(max_propagate_nan(x, -exp_saturation<V>), rounding_shift<V> + exponent_bias<V>, 1);
}

// Returns e^x - 1 for any x, within 3 ULP. Large results are computed at a quarter of their size, so that 2^n is
// finite.
template <IsPack V>
ACTFN_FORMULA V expm1_full_range(const V& x) {
  constexpr double offset = rounding_shift<V> + exponent_bias<V>;
  const auto is_large = x > exp_max_bounded_input;
  return expm1_bounded<false>(clamp(x, -exp_saturation<V>, select_by_type<V>(89, 710)),
                              select(is_large, offset - 2, offset), select(is_large, 0.25, 1)) *
         select(is_large, 4, 1);
}

}  // namespace actfn::detail
