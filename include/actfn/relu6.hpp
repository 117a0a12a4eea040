// relu6(x) = clamp(x, 0, 6). The derivative is 1 strictly between the two, else 0. Both are exact.
#pragma once

#include "activation.hpp"
#include "hard_tanh.hpp"

namespace actfn {
namespace detail {

struct Relu6Formula {
  static constexpr const char* function_name = "relu6";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return HardTanhFormula{0, 6}.value(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return HardTanhFormula{0, 6}.derivative(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return derivative(y);
  }
};

}  // namespace detail

template <class T = void>
struct Relu6 : Activation<detail::Relu6Formula, T> {};
ACTFN_OBJECT Relu6<> relu6{};

}  // namespace actfn
