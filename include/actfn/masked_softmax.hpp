// softmax(x / T + mask) along the last axis, as in attention. A mask with fewer rows than x repeats.
// Special values: a mask of -inf gives 0 whatever its score is, +inf and NaN included. The rest is as in softmax.
#pragma once

#include "detail/softmax/attention.hpp"
#include "softmax.hpp"

namespace actfn {
namespace detail {

template <class R, class S>
concept MaskArgument = InputOf<const R, S> || MaskFor<R, S>;

template <class R>
ACTFN_HOST_INLINE decltype(auto) make_mask(const R& mask) {
  if constexpr (IsMask<R>::value) {
    return (mask);
  } else if constexpr (Mdspan<R>) {
    return Mask(mask);
  } else {
    return FlatMask<decltype(make_input(mask, ""))>{make_input(mask, "mask")};
  }
}

}  // namespace detail

// The mask is a Mask, an mdspan, which broadcasts too, or an array whose rows repeat. Each call takes an Axis last.
// Without one, a span is one row and Rows are rows.
template <class FixedElement = void>
class MaskedSoftmax : public detail::InvalidCalls {
  static constexpr const char* name = "masked_softmax";

 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  ACTFN_INLINE constexpr MaskedSoftmax() : MaskedSoftmax(1) {}
  ACTFN_INLINE constexpr explicit MaskedSoftmax(double temperature) : temperature_(name, temperature) {}

  ACTFN_INLINE constexpr double temperature() const noexcept { return temperature_.get_value(); }

  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void operator()(X&& x, const detail::MaskArgument<S> auto& mask, detail::OutputOf<S> auto&& y,
                                    const detail::AxisFor<X> auto&... axis) const {
    detail::run_attention_forward(make_call<S>(""), x, y, detail::make_mask(mask), axis...);
  }

  // dx = the gradient with respect to x.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward(X&& x, const detail::MaskArgument<S> auto& mask, detail::InputOf<S> auto&& dy,
                                  detail::OutputOf<S> auto&& dx, const detail::AxisFor<X> auto&... axis) const {
    detail::run_attention_backward<detail::Direction::backward>(make_call<S>(".backward"), x, dy, dx,
                                                                detail::make_mask(mask), axis...);
  }

  // dx += that gradient.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward_add(X&& x, const detail::MaskArgument<S> auto& mask, detail::InputOf<S> auto&& dy,
                                      detail::OutputOf<S> auto&& dx, const detail::AxisFor<X> auto&... axis) const {
    detail::run_attention_backward<detail::Direction::backward>(make_call<S>(".backward_add", true), x, dy, dx,
                                                                detail::make_mask(mask), axis...);
  }

  // dx = that gradient, from the output y.
  template <class Y, class S = detail::StorageType<Y, FixedElement>>
  ACTFN_HOST_INLINE void backward_from_output(Y&& y, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                              const detail::AxisFor<Y> auto&... axis) const {
    detail::run_attention_backward<detail::Direction::backward_from_output>(make_call<S>(".backward_from_output"), y,
                                                                            dy, dx, axis...);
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
ACTFN_HIDDEN inline constexpr MaskedSoftmax<> masked_softmax{};

}  // namespace actfn
