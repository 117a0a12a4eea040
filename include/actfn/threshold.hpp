// threshold(x) = x where x > threshold, else value. The derivative is 1 where x > threshold, else 0. Both are exact.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct ThresholdFormula {
  static constexpr const char* function_name = "threshold";

  double limit;
  double replacement;

  ACTFN_INLINE constexpr void validate_for_double() const {
    require_finite<double>(function_name, "threshold", limit);
    require_finite<double>(function_name, "value", replacement);
  }
  ACTFN_INLINE constexpr void validate_for_float() const {
    require_float_range(function_name, {"threshold", limit}, {"value", replacement});
  }
  ACTFN_INLINE constexpr void validate_from_output() const {
    if (replacement > limit) {
      throw_invalid_argument({function_name, ".backward_from_output"},
                             "value is %g, expected <= threshold = %g: y does not determine the derivative",
                             replacement, limit);
    }
  }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return select(x <= limit, replacement, x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return propagate_nan(x, (x > limit).select_or_zero(1));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return derivative(y);
  }
  // Rounding to S may take the replacement above the threshold.
  template <class S>
  ACTFN_INLINE constexpr ThresholdFormula round_parameters() const {
    return {round_to_output<S>(replacement) > limit ? round_to_output<S>(replacement) : limit, replacement};
  }
};

}  // namespace detail

template <class T = void>
struct Threshold : Activation<detail::ThresholdFormula, T> {
  ACTFN_INLINE constexpr Threshold() : Threshold(1) {}
  ACTFN_INLINE constexpr explicit Threshold(double limit, double replacement = 0)
      : Activation<detail::ThresholdFormula, T>({limit, replacement}) {}

  ACTFN_INLINE constexpr double threshold() const noexcept { return this->get_formula().limit; }
  ACTFN_INLINE constexpr double value() const noexcept { return this->get_formula().replacement; }
};
ACTFN_OBJECT Threshold<> threshold{};

}  // namespace actfn
