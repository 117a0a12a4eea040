// prelu(x) = x where x > 0, else slope x, with a slope for each channel, or one for all. The derivative at 0 is the
// slope.
#pragma once

#include "axis.hpp"
#include "detail/elementwise/per_channel.hpp"
#include "detail/tensor/invalid_calls.hpp"
#include "float16.hpp"
#include "rows.hpp"

namespace actfn {
namespace detail {

struct PreluValue {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& slope, const V& x) const {
    return select(x > 0, x, slope * select(slope == 0, max_propagate_nan(x, 0), x));  // 0 times -inf would be NaN
  }
};

struct PreluGradients {
  template <IsPack V>
  ACTFN_FORMULA PackPair<V> operator()(const V& slope, const V& x, const V& dy) const {
    return {dy * propagate_nan(x, select(x > 0, 1, slope)), dy * min_propagate_nan(x, 0)};
  }
};

}  // namespace detail

// Each call takes the Axis of the channels last. Without one they are the columns of a row-major matrix.
class Prelu : public detail::InvalidCalls {
 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void operator()(X&& x, detail::InputOf<S> auto&& slopes, detail::OutputOf<S> auto&& y,
                                    const detail::AxisFor<X> auto&... axis) const {
    const auto input = detail::make_input(x, "x");
    const auto output = detail::make_output(y, "y");
    detail::make_channel_traversal({"prelu"}, detail::get_optional_axis(axis...), detail::make_input(slopes, "slopes"),
                                   input, output)
        .run_forward(detail::get_executor(x), detail::PreluValue{}, input, output);
  }

  // dx = dy prelu'(x), and dslopes = the sums of dy min(x, 0) over each channel.
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& slopes, detail::InputOf<S> auto&& dy,
                                  detail::OutputOf<S> auto&& dx, detail::OutputOf<S> auto&& dslopes,
                                  const detail::AxisFor<X> auto&... axis) const {
    run_backward<false>(x, slopes, dy, dx, dslopes, detail::get_optional_axis(axis...));
  }

  // The same, added to dx and dslopes.
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& slopes, detail::InputOf<S> auto&& dy,
                                      detail::OutputOf<S> auto&& dx, detail::OutputOf<S> auto&& dslopes,
                                      const detail::AxisFor<X> auto&... axis) const {
    run_backward<true>(x, slopes, dy, dx, dslopes, detail::get_optional_axis(axis...));
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <bool accumulates>
  ACTFN_HOST_INLINE static void run_backward(auto& x, auto& slopes, auto& dy, auto& dx, auto& dslopes,
                                             const auto& axis) {
    detail::run_channel_backward<accumulates>("prelu", detail::get_executor(x), detail::PreluGradients{}, axis,
                                              detail::make_input(x, "x"), detail::make_input(slopes, "slopes"),
                                              detail::make_input(dy, "dy"), detail::make_output(dx, "dx"),
                                              detail::make_output(dslopes, "dslopes"));
  }
};
ACTFN_HIDDEN inline constexpr Prelu prelu{};

}  // namespace actfn
