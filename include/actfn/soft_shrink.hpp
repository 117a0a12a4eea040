// soft_shrink(x) = x - lambda where x > lambda, x + lambda where x < -lambda, else 0. Values are correctly rounded.
// The derivative is 1 where |x| > lambda, else 0.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct SoftShrinkFormula {
  static constexpr const char* function_name = "soft_shrink";

  double lambda;

  ACTFN_INLINE constexpr void validate_for_double() const { require_nonnegative(function_name, "lambda", lambda); }
  ACTFN_INLINE constexpr void validate_for_float() const { require_float_range(function_name, {"lambda", lambda}); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return x - clamp(x, -lambda, lambda);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return propagate_nan(x, (abs(x) > lambda).select_or_zero(1));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return propagate_nan(y, (y != 0).select_or_zero(1));
  }
};

}  // namespace detail

template <class T = void>
struct SoftShrink : Activation<detail::SoftShrinkFormula, T> {
  ACTFN_INLINE constexpr SoftShrink() : SoftShrink(0.5) {}
  ACTFN_INLINE constexpr explicit SoftShrink(double lambda) : Activation<detail::SoftShrinkFormula, T>({lambda}) {}

  ACTFN_INLINE constexpr double lambda() const noexcept { return this->get_formula().lambda; }
};
ACTFN_OBJECT SoftShrink<> soft_shrink{};

}  // namespace actfn
