// log_sigmoid(x) = ln sigmoid(x) = -softplus(-x). Its derivative is sigmoid(-x).
// Values are within 4 ULP and derivatives within 8.
#pragma once

#include "activation.hpp"
#include "detail/math/sigmoid.hpp"

namespace actfn {
namespace detail {

struct LogSigmoidFormula {
  static constexpr const char* function_name = "log_sigmoid";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return -add_softplus_tail(x, OptionalFactor{}, max_propagate_nan(-x, 0));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return sigmoid_value(-x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return abs(expm1_nonpositive(neg_abs(y)));
  }
};

}  // namespace detail

template <class T = void>
struct LogSigmoid : Activation<detail::LogSigmoidFormula, T> {};
ACTFN_OBJECT LogSigmoid<> log_sigmoid{};

}  // namespace actfn
