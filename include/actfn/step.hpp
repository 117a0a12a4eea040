// step(x) = 1 where x >= threshold, else 0. The derivative is 0, at the threshold too. Both are exact.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct StepFormula {
  static constexpr const char* function_name = "step";
  static constexpr bool is_tie_free = true;

  double threshold;

  ACTFN_INLINE constexpr void validate_for_double() const {
    require_finite<double>(function_name, "threshold", threshold);
  }
  ACTFN_INLINE constexpr void validate_for_float() const {
    require_float_range(function_name, {"threshold", threshold});
  }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return propagate_nan(x, select(x >= threshold, 1, 0));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return propagate_nan(x, 0);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return propagate_nan(y, 0);
  }
};

}  // namespace detail

template <class T = void>
struct Step : Activation<detail::StepFormula, T> {
  ACTFN_INLINE constexpr Step() : Step(0) {}
  ACTFN_INLINE constexpr explicit Step(double min_input) : Activation<detail::StepFormula, T>({min_input}) {}

  ACTFN_INLINE constexpr double threshold() const noexcept { return this->get_formula().threshold; }
};
ACTFN_OBJECT Step<> step{};

}  // namespace actfn
