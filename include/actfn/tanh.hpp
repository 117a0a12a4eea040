// tanh(x) = (e^x - e^-x) / (e^x + e^-x), in [-1, 1]. Its derivative is 1 / cosh^2 x = 4 sigmoid'(2 x).
// Values are within 4 ULP and derivatives within 8.
// Method: the addition formula about a point where tanh is known, with one division; see detail/math/tanh.hpp.
#pragma once

#include "activation.hpp"
#include "detail/math/sigmoid.hpp"
#include "detail/math/tanh.hpp"

namespace actfn {
namespace detail {

struct TanhFormula {
  static constexpr const char* function_name = "tanh";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return tanh_value(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return sigmoid_derivative<2>(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return (1 - y) * (1 + y);
  }
};

}  // namespace detail

template <class T = void>
struct Tanh : Activation<detail::TanhFormula, T> {};
ACTFN_OBJECT Tanh<> tanh{};

namespace fast {
template <class T = void>
struct Tanh : Activation<detail::TanhFormula, T, Tier::fast> {};
ACTFN_OBJECT Tanh<> tanh{};
}  // namespace fast

}  // namespace actfn
