// softsign(x) = x / (1 + |x|), in [-1, 1]. Its derivative is 1 / (1 + |x|)^2.
// Values are within 4 ULP and derivatives within 8.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct SoftsignFormula {
  static constexpr const char* function_name = "softsign";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    const V finite = clamp(x, -0x1p60, 0x1p60);  // the result is +-1 there; inf / inf would be NaN
    return finite / (1 + abs(finite));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    const V root = 1 / (1 + abs(x));
    return root * root;
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    const V root = 1 - abs(y);
    return root * root;
  }
};

}  // namespace detail

template <class T = void>
struct Softsign : Activation<detail::SoftsignFormula, T> {};
ACTFN_OBJECT Softsign<> softsign{};

}  // namespace actfn
