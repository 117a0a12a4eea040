// relu(x) = max(0, x). The derivative is 1 where x > 0, else 0. Both are exact.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct ReluFormula {
  static constexpr const char* function_name = "relu";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return max_propagate_nan(x, 0);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return select(x > 0, 1, (x != x).select_or_zero(x));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return derivative(y);
  }
};

}  // namespace detail

template <class T = void>
struct Relu : Activation<detail::ReluFormula, T> {};
ACTFN_OBJECT Relu<> relu{};

}  // namespace actfn
