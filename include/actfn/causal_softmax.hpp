// Softmax of attention scores in which each query sees only the keys up to its own. Hidden scores are never read, and
// their outputs are 0.
#pragma once

#include "detail/softmax/attention.hpp"
#include "softmax.hpp"

namespace actfn {

template <class FixedElement = void>
class CausalSoftmax : public detail::InvalidCalls {
  static constexpr const char* name = "causal_softmax";

 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  ACTFN_INLINE constexpr CausalSoftmax() : CausalSoftmax(1) {}
  ACTFN_INLINE constexpr explicit CausalSoftmax(double temperature) : temperature_(name, temperature) {}

  ACTFN_INLINE constexpr double temperature() const noexcept { return temperature_.get_value(); }

  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void operator()(X&& x, detail::OutputOf<S> auto&& y, const Causal& causal) const {
    detail::run_attention_forward(make_call<S>(""), x, y, causal);
  }

  // dx = the gradient with respect to x.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                  const Causal& causal) const {
    detail::run_attention_backward<detail::Direction::backward>(make_call<S>(".backward"), x, dy, dx, causal);
  }

  // dx += that gradient.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                      const Causal& causal) const {
    detail::run_attention_backward<detail::Direction::backward>(make_call<S>(".backward_add", true), x, dy, dx, causal);
  }

  // dx = that gradient, from the output y.
  template <class Y, class S = detail::StorageType<Y, FixedElement>>
  ACTFN_HOST_INLINE void backward_from_output(Y&& y, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                              const Causal& causal) const {
    detail::run_attention_backward<detail::Direction::backward_from_output>(make_call<S>(".backward_from_output"), y,
                                                                            dy, dx, causal);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S>
  ACTFN_HOST_INLINE detail::AttentionCall make_call(const char* method, bool accumulates = false) const {
    return {{name, method}, temperature_.template get_rounded<S>(name), 0, accumulates};
  }

  detail::TemperatureParameter temperature_;
};
ACTFN_HIDDEN inline constexpr CausalSoftmax<> causal_softmax{};

}  // namespace actfn
