// hard_shrink(x) = x where |x| > lambda, else 0, exactly.
// The derivative is 1 where |x| > lambda, else 0.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct HardShrinkFormula {
  static constexpr const char* function_name = "hard_shrink";
  static constexpr bool is_tie_free = true;

  double lambda;

  ACTFN_INLINE constexpr void validate_for_double() const { require_nonnegative(function_name, "lambda", lambda); }
  ACTFN_INLINE constexpr void validate_for_float() const { require_float_range(function_name, {"lambda", lambda}); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return (!(abs(x) <= lambda)).select_or_zero(x);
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
struct HardShrink : Activation<detail::HardShrinkFormula, T> {
  ACTFN_INLINE constexpr HardShrink() : HardShrink(0.5) {}
  ACTFN_INLINE constexpr explicit HardShrink(double lambda) : Activation<detail::HardShrinkFormula, T>({lambda}) {}

  ACTFN_INLINE constexpr double lambda() const noexcept { return this->get_formula().lambda; }
};
ACTFN_OBJECT HardShrink<> hard_shrink{};

}  // namespace actfn
