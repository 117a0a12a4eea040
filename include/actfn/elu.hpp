// elu(x) = x where x > 0, else alpha (e^x - 1). The derivative at 0 is alpha.
// Values are within 4 ULP and derivatives within 8.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct EluFormula {
  static constexpr const char* function_name = "elu";
  static constexpr bool is_tie_free = true;
  static constexpr bool prefers_narrow_pack = true;

  double alpha;

  ACTFN_INLINE constexpr void validate_for_double() const { require_finite<double>(function_name, "alpha", alpha); }
  ACTFN_INLINE constexpr void validate_for_float() const { require_float_range(function_name, {"alpha", alpha}); }
  ACTFN_INLINE constexpr void validate_from_output() const { require_sign_preserved(function_name, "alpha", alpha); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return mul_add(alpha, expm1_nonpositive(min_propagate_nan(x, 0)), max_propagate_nan(x, 0));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    // e^x as the square of e^(x / 2), because a large alpha would amplify the rounding error of a subnormal e^x.
    const V root = exp_bounded(clamp(x * 0.5, exp_min_input<V>, 0));
    return select(x > 0, 1, alpha * root * root);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return select(y > 0, 1, max_propagate_nan(y + alpha, 0));  // a 16-bit y may be rounded to under -alpha
  }
};

}  // namespace detail

template <class T = void>
struct Elu : Activation<detail::EluFormula, T> {
  ACTFN_INLINE constexpr Elu() : Elu(1) {}
  ACTFN_INLINE constexpr explicit Elu(double alpha) : Activation<detail::EluFormula, T>({alpha}) {}

  ACTFN_INLINE constexpr double alpha() const noexcept { return this->get_formula().alpha; }
};
ACTFN_OBJECT Elu<> elu{};

}  // namespace actfn
