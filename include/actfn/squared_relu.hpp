// squared_relu(x) = max(0, x)^2, with derivative 2 max(0, x). Both are correctly rounded.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct SquaredReluFormula {
  static constexpr const char* function_name = "squared_relu";
  static constexpr bool has_infinite_slope = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    const V positive = max_propagate_nan(x, 0);
    return positive * positive;
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return 2 * max_propagate_nan(x, 0);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return 2 * sqrt(max_propagate_nan(y, 0));
  }
};

}  // namespace detail

template <class T = void>
struct SquaredRelu : Activation<detail::SquaredReluFormula, T> {};
ACTFN_OBJECT SquaredRelu<> squared_relu{};

}  // namespace actfn
