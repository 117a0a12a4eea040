// leaky_relu(x) = x where x > 0, else slope x, for any finite slope. The derivative at 0 is the slope.
// Values are correctly rounded and derivatives exact.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct LeakyReluFormula {
  static constexpr const char* function_name = "leaky_relu";

  double slope;

  ACTFN_INLINE constexpr void validate_for_double() const { require_finite<double>(function_name, "slope", slope); }
  ACTFN_INLINE constexpr void validate_for_float() const { require_float_range(function_name, {"slope", slope}); }
  ACTFN_INLINE constexpr void validate_from_output() const { require_sign_preserved(function_name, "slope", slope); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    using T = typename V::Value;
    const Bits<T> bits = to_bits(static_cast<T>(slope));  // integer tests leave the vector units free
    if (bits - 1 < to_bits(T{1})) [[likely]]
      return max_propagate_nan(x, x * slope);            // 0 < slope <= 1
    if (bits << 1 == 0) return max_propagate_nan(x, 0);  // 0 times -inf would be NaN
    return select(x > 0, x, x * slope);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return propagate_nan(x, select(x > 0, 1, slope));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return derivative(y);
  }
};

}  // namespace detail

template <class T = void>
struct LeakyRelu : Activation<detail::LeakyReluFormula, T> {
  ACTFN_INLINE constexpr LeakyRelu() : LeakyRelu(0.01) {}
  ACTFN_INLINE constexpr explicit LeakyRelu(double slope) : Activation<detail::LeakyReluFormula, T>({slope}) {}

  ACTFN_INLINE constexpr double slope() const noexcept { return this->get_formula().slope; }
};
ACTFN_OBJECT LeakyRelu<> leaky_relu{};

}  // namespace actfn
