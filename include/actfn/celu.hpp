// celu(x) = x where x > 0, else alpha (e^(x / alpha) - 1), which has a continuous derivative.
// Values are within 4 ULP and derivatives within 8. With an alpha other than 1, the quotient x / alpha is rounded.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct CeluFormula {
  static constexpr const char* function_name = "celu";
  static constexpr bool is_tie_free = true;
  static constexpr bool prefers_narrow_pack = true;

  double alpha;

  ACTFN_INLINE constexpr void validate_for_double() const { require_scale_factor(function_name, "alpha", alpha); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    const V u = divide_by_alpha(min_propagate_nan(x, 0));
    // For a tiny u, which may have underflowed, the result rounds to x.
    return select(u > -select_by_type<V>(0x1p-26, 0x1p-55), x, alpha * expm1_nonpositive(u));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return exp_bounded(clamp(divide_by_alpha(x), exp_min_input<V>, 0));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return select(y >= 0, 1, clamp(divide_by_alpha(y + alpha), 0, 1));  // the sum is exactly 0 at saturation
  }

  template <IsPack V>
  ACTFN_FORMULA V divide_by_alpha(const V& x) const {
    return x * (1 / round_to_output<typename V::Value>(alpha));
  }
};

}  // namespace detail

template <class T = void>
struct Celu : Activation<detail::CeluFormula, T> {
  ACTFN_INLINE constexpr Celu() : Celu(1) {}
  ACTFN_INLINE constexpr explicit Celu(double alpha) : Activation<detail::CeluFormula, T>({alpha}) {}

  ACTFN_INLINE constexpr double alpha() const noexcept { return this->get_formula().alpha; }
};
ACTFN_OBJECT Celu<> celu{};

}  // namespace actfn
