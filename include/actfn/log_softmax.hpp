// log_softmax(x)_i = x_i / T - ln sum_j e^(x_j / T), within 8 ULP, also where a dominant logit makes it nearly 0.
// Its gradient is (dy_i - softmax(x)_i sum_j dy_j) / T.
// Special values: -inf for a logit of -inf, and for a finite logit in a row that contains +inf.
#pragma once

#include "axis.hpp"
#include "detail/softmax/functor.hpp"
#include "float16.hpp"
#include "rows.hpp"

namespace actfn {
namespace detail {

struct LogSoftmaxDefinition {
  static constexpr const char* name = "log_softmax";
  static constexpr bool is_tie_free = false;  // x - max x is often a tie

  template <class T>
  ACTFN_HOST_INLINE static LogSoftmaxForward<T> make_forward(double temperature) {
    return LogSoftmaxForward<T>(temperature);
  }
  template <class S, bool from_output>
  ACTFN_HOST_INLINE static LogSoftmaxBackward<ComputeType<S>> make_backward(double temperature) {
    return LogSoftmaxBackward<ComputeType<S>>(temperature);
  }
};

}  // namespace detail

template <class T = void>
struct LogSoftmax : detail::SoftmaxFunctor<detail::LogSoftmaxDefinition, T, Tier::accurate> {
  ACTFN_INLINE constexpr LogSoftmax() : LogSoftmax(1) {}
  ACTFN_INLINE constexpr explicit LogSoftmax(double temperature) : LogSoftmax::SoftmaxFunctor(temperature) {}
};
ACTFN_HIDDEN inline constexpr LogSoftmax<> log_softmax{};

}  // namespace actfn
