// softmax(soft_cap(scale x) + mask) along the last axis, with causality, a sliding window and sinks, in one pass.
// Special values: a hidden key gets 0 whatever its score is, +inf and NaN included. The rest is as in softmax.
#pragma once

#include "detail/softmax/attention.hpp"
#include "softmax.hpp"

namespace actfn {

struct AttentionOptions {
  double scale = 1;
  double soft_cap = 0;  // 0 for none
};

// After its arrays, each call takes any of an Axis, a Mask, a Causal, a SlidingWindow and Sinks.
template <class FixedElement = void>
class AttentionSoftmax : public detail::InvalidCalls {
  static constexpr const char* name = "attention_softmax";

 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  AttentionSoftmax() = default;
  ACTFN_INLINE constexpr explicit AttentionSoftmax(const AttentionOptions& options) : options_(options) {
    detail::require_scale_factor(name, "scale", options.scale);
    if (detail::to_abs_bits(options.soft_cap) != 0) detail::require_scale_factor(name, "soft_cap", options.soft_cap);
  }

  ACTFN_INLINE constexpr double scale() const noexcept { return options_.scale; }
  ACTFN_INLINE constexpr double soft_cap() const noexcept { return options_.soft_cap; }

  template <class X, class S = detail::StorageType<X, FixedElement>, class... O>
    requires detail::AttentionArguments<X, O...> && (detail::match_count<detail::IsSinkGradients, O...> == 0)
  ACTFN_HOST_INLINE void operator()(X&& x, detail::OutputOf<S> auto&& y, const O&... optional) const {
    if (soft_cap() != 0) return detail::run_attention_forward<true>(make_call<S>(""), x, y, optional...);
    detail::run_attention_forward(make_call<S>(""), x, y, optional...);
  }

  // dx = the gradient with respect to x. With Sinks, it also takes SinkGradients.
  template <class X, class S = detail::StorageType<X, FixedElement>, class... O>
    requires detail::AttentionArguments<X, O...>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                  const O&... optional) const {
    run_backward(make_call<S>(".backward"), x, dy, dx, optional...);
  }

  // dx += that gradient.
  template <class X, class S = detail::StorageType<X, FixedElement>, class... O>
    requires detail::AttentionArguments<X, O...>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                      const O&... optional) const {
    run_backward(make_call<S>(".backward_add", true), x, dy, dx, optional...);
  }

  // dx = that gradient, from the output y.
  template <class Y, class S = detail::StorageType<Y, FixedElement>, class... O>
    requires detail::AttentionArguments<Y, O...> && (detail::match_count<detail::IsSinkGradients, O...> == 0)
  ACTFN_HOST_INLINE void backward_from_output(Y&& y, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                              const O&... optional) const {
    const detail::AttentionCall call = make_call<S>(".backward_from_output");
    if (soft_cap() != 0)
      detail::throw_invalid_argument(
          call.name, "soft_cap is %g, so y does not determine the gradient; call backward with x", soft_cap());
    detail::run_attention_backward<detail::Direction::backward_from_output>(call, y, dy, dx, optional...);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S, class T = detail::ComputeType<S>>
  ACTFN_HOST_INLINE detail::AttentionCall make_call(const char* method, bool accumulates = false) const {
    return {{name, method}, 1 / detail::round_to<T>(scale()), detail::round_to<T>(soft_cap()), accumulates};
  }

  ACTFN_HOST_INLINE void run_backward(const detail::AttentionCall& call, auto& x, auto& dy, auto& dx,
                                      const auto&... optional) const {
    if (soft_cap() != 0)
      return detail::run_attention_backward<detail::Direction::backward, true>(call, x, dy, dx, optional...);
    detail::run_attention_backward<detail::Direction::backward>(call, x, dy, dx, optional...);
  }

  AttentionOptions options_;
};
ACTFN_HIDDEN inline constexpr AttentionSoftmax<> attention_softmax{};

}  // namespace actfn
