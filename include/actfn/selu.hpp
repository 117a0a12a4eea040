// selu(x) = gamma x where x > 0, else gamma alpha (e^x - 1). The default constants preserve a variance of 1.
// Values are within 4 ULP and derivatives within 8.
#pragma once

#include "activation.hpp"
#include "elu.hpp"

namespace actfn {
namespace detail {

struct SeluFormula {
  static constexpr const char* function_name = "selu";
  static constexpr bool is_tie_free = true;
  static constexpr bool prefers_narrow_pack = true;

  double alpha;
  double gamma;

  template <class T>
  ACTFN_INLINE constexpr EluFormula get_negative_branch() const {
    return EluFormula{round_to_output<T>(gamma) * round_to_output<T>(alpha)};
  }

  template <class T>
  ACTFN_INLINE constexpr void validate_rounded() const {
    require_finite<T>(function_name, "alpha", alpha);
    require_positive<T>(function_name, "gamma", gamma);
    require_finite<T>(function_name, "gamma * alpha", get_negative_branch<T>().alpha);
  }
  ACTFN_INLINE constexpr void validate_for_double() const { validate_rounded<double>(); }
  ACTFN_INLINE constexpr void validate_for_float() const { validate_rounded<float>(); }
  ACTFN_INLINE constexpr void validate_from_output() const { require_sign_preserved(function_name, "alpha", alpha); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return mul_add(get_negative_branch<typename V::Value>().alpha, expm1_nonpositive(min_propagate_nan(x, 0)),
                   max_propagate_nan(x, 0) * gamma);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return select(x > 0, gamma, get_negative_branch<typename V::Value>().derivative(x));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return select(y > 0, gamma, get_negative_branch<typename V::Value>().derivative_from_output(y));
  }
};

}  // namespace detail

template <class T = void>
struct Selu : Activation<detail::SeluFormula, T> {
  ACTFN_INLINE constexpr Selu() : Selu(1.6732632423543772848) {}
  ACTFN_INLINE constexpr explicit Selu(double alpha, double gamma = 1.0507009873554804934)
      : Activation<detail::SeluFormula, T>({alpha, gamma}) {}

  ACTFN_INLINE constexpr double alpha() const noexcept { return this->get_formula().alpha; }
  ACTFN_INLINE constexpr double gamma() const noexcept { return this->get_formula().gamma; }
};
ACTFN_OBJECT Selu<> selu{};

}  // namespace actfn
