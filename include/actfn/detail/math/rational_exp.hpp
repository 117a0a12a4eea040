// The exponential as a ratio, for functions that end in a division, with which it shares its own.
#pragma once

#include "../simd/scalar_pack.hpp"
#include "exp.hpp"

namespace actfn::detail {

// Returns false only if |x| <= limit in all lanes. One sum of squares tests all the registers of a pack.
template <IsPack V>
ACTFN_FORMULA bool may_exceed(const V& x, double limit) {
  if constexpr (std::same_as<typename V::Backend, Scalar> && !Scalar::prefers_branches) {
    return true;
  } else if constexpr (V::register_count == 1) {
    return !all(abs(x) <= limit);
  } else {
    using Single = typename V::Single;
    Single sum = 1;  // a subnormal sum would be slow
    x.for_each([&](std::size_t /*index*/, const auto& reg)
                   ACTFN_KERNEL_LAMBDA { sum = mul_add(Single(reg), Single(reg), sum); });
    return !all(sum <= limit * limit);
  }
}

struct RationalExpOptions {
  int k = 1;                  // 1 or 2: the function is e^(-k x)
  int scale_log2 = 0;         // multiplies `scale` by 2^scale_log2
  bool is_x_rounded = false;  // so that it need not be reduced exactly
};

// e^(-k x) = scale numerator / denominator, from e^t = (r + t) / (r - t). For float, r has degree 2 in t^2, where a
// polynomial for e^t has degree 6 in t.
//
// `scale` is limited to 2^+-max_exponent, where the caller's function is either constant or proportional to e^(k x).
// apply_tail supplies the rest of that factor. The steps that only such inputs need are skipped unless `has_tail`, and
// they change no bit of the other lanes.
template <IsPack V, RationalExpOptions options = RationalExpOptions{}>
class RationalExp {
  using T = typename V::Value;
  // A one-part ln 2 adds 1/32 ULP of error for each unit of the exponent. The tail corrects the rest.
  static constexpr bool corrects_tail = V::significant_bits == 24 && V::Backend::has_fma && !options.is_x_rounded;
  // The square of scale numerator is finite, unless the caller's x is rounded.
  static constexpr double max_exponent = corrects_tail ? 34 : (exponent_bias<V> - 11) / (options.is_x_rounded ? 1 : 2);
  static constexpr double offset = rounding_shift<V> + exponent_bias<V> + options.scale_log2;
  // Past the exponent at which apply_tail's factors are 0, in every rounding mode.
  static constexpr double min_input = -(max_exponent + 2 * exponent_bias<V> + 2) * ln_2 / options.k;

 public:
  static constexpr double max_input = max_exponent * ln_2 / options.k;

  V scale;
  V numerator;
  V denominator;

  // `has_tail` is may_exceed(x, max_input).
  ACTFN_FORMULA RationalExp(V x, bool has_tail) : has_tail_(has_tail) {
    if (has_tail) [[unlikely]]
      x = clamp(x, min_input, max_input);
    V biased = excess_ = mul_add(x, -options.k * log2_e, offset);
    V t = reduce_argument<sizeof(T) == 4>(x, biased - offset, -1.0 / options.k);
    if (has_tail) [[unlikely]] {
      biased = min_propagate_nan(biased, offset + max_exponent);
      excess_ -= biased;
      if constexpr (corrects_tail) t = mul_add(excess_, (ln_2 - round_to<T>(ln_2)) / options.k, t);
    }
    scale = shift_to_exponent(biased);
    const V r = options.k == 1 ? t_coth_half_t(square_for_polynomial(t)) : h_coth_h(square_for_polynomial(t));
    numerator = r - t;
    denominator = r + t;
  }
  ACTFN_FORMULA explicit RationalExp(const V& x) : RationalExp(x, may_exceed(x, max_input)) {}

  ACTFN_FORMULA bool has_tail() const { return has_tail_; }

  // Returns y times the power of two that `scale` lacks. That factor becomes 0 below the normal range, or below the
  // square of that if y `may_be_large`.
  ACTFN_FORMULA V apply_tail(const V& y, bool may_be_large = false) const {
    if (!has_tail_) [[likely]]
      return y;
    if (may_be_large) [[unlikely]] {
      const V first = min_propagate_nan(excess_, exponent_bias<V> - 1);
      return y * compute_neg_exp2(first) * compute_neg_exp2(excess_ - first);
    }
    return mul_maybe_subnormal(y, compute_neg_exp2(excess_));
  }

 private:
  ACTFN_FORMULA static V compute_neg_exp2(const V& n) {
    return shift_to_exponent(max_propagate_nan(rounding_shift<V> + exponent_bias<V> - n, rounding_shift<V>));
  }

  V excess_;  // of the exponent over max_exponent; valid if has_tail_
  bool has_tail_;
};

// Returns {a, b} with e^(k x) = a / b, where a is multiplied by 2^scale_log2 and b by 2^denominator_log2. For back ends
// whose ExpMethod uses_table. a is correct for every x, and b is positive or NaN.
template <int k, int scale_log2, int denominator_log2, IsPack V>
ACTFN_FORMULA PackPair<V> compute_table_exp_ratio(const V& x) {
  const V biased = mul_add(x, k * log2_e, table_rounding_shift<V>);
  const V n = biased - table_rounding_shift<V>;
  return {scalef(lookup_table(rational_exp_table<typename V::Value, scale_log2>, biased), n),
          rational_exp_denominator(reduce_argument(x, n, 1.0 / k), -k, pow2<double, denominator_log2>)};
}

}  // namespace actfn::detail
