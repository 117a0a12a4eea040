// exponential(x) = e^x, which is its own derivative. Both are within 4 ULP.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct ExponentialFormula {
  static constexpr const char* function_name = "exponential";
  static constexpr bool is_tie_free = true;
  static constexpr bool has_infinite_slope = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return exp_full_range(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return exp_full_range(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return y;
  }
};

}  // namespace detail

template <class T = void>
struct Exponential : Activation<detail::ExponentialFormula, T> {};
ACTFN_OBJECT Exponential<> exponential{};

}  // namespace actfn
