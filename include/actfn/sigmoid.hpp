// sigmoid(x) = 1 / (1 + e^-x), in [0, 1]. Its derivative is e^-x / (1 + e^-x)^2.
// Values are within 4 ULP and derivatives within 8.
// Method: e^-x as a ratio, which shares its division with the sigmoid; see detail/math/sigmoid.hpp.
#pragma once

#include "activation.hpp"
#include "detail/math/sigmoid.hpp"

namespace actfn {
namespace detail {

struct SigmoidFormula {
  static constexpr const char* function_name = "sigmoid";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return sigmoid_value(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return sigmoid_derivative<1>(x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return y * (1 - y);
  }
};

}  // namespace detail

template <class T = void>
struct Sigmoid : Activation<detail::SigmoidFormula, T> {};
ACTFN_OBJECT Sigmoid<> sigmoid{};

namespace fast {
template <class T = void>
struct Sigmoid : Activation<detail::SigmoidFormula, T, Tier::fast> {};
ACTFN_OBJECT Sigmoid<> sigmoid{};
}  // namespace fast

}  // namespace actfn
