// linear(x) = x, with derivative 1. Both are exact.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct LinearFormula {
  static constexpr const char* function_name = "linear";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return x;
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return propagate_nan(x, 1);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return derivative(y);
  }
};

}  // namespace detail

template <class T = void>
struct Linear : Activation<detail::LinearFormula, T> {};
ACTFN_OBJECT Linear<> linear{};

}  // namespace actfn
