// logsumexp(x) = ln sum_j e^(x_j), within 8 ULP of max(|result|, |max x|). Its derivative is softmax(x).
// Special values: an empty row, or a row of -inf, gives -inf and gradients of 0.
#pragma once

#include "softmax.hpp"

namespace actfn {

// Each call that has an output takes an Axis last. Without one, a span is one row and Rows are rows.
template <class FixedElement = void>
class LogSumExp : public detail::InvalidCalls {
 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;
  using InvalidCalls::derivative;

  // Returns the result for one row.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE S operator()(X&& x) const {
    S result[1];
    (*this)(x, result);
    return result[0];
  }

  // One result for each row. It can cancel, so 16-bit inputs use full precision.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void operator()(X&& x, detail::OutputOf<S> auto&& output,
                                    const detail::AxisFor<X> auto&... axis) const {
    constexpr detail::CallName call{"logsumexp"};
    const auto input = detail::make_input(x, "x");
    const auto results = detail::make_output(output, "output");
    const detail::Extents extents = detail::get_row_extents(call, detail::get_optional_axis(axis...), input);
    detail::require_row_values(call, results, extents, detail::get_optional_axis(axis...), input);
    detail::require_separate_row_values(call, extents, results, input);
    constexpr bool has_columns =
        sizeof...(axis) != 0 || detail::has_many_rows<detail::NoAxis, decltype(detail::make_input(x, ""))>;
    detail::run_softmax_operator<has_columns, detail::Precision::full>(detail::get_executor(x), extents, 1,
                                                                       detail::SoftmaxViews<S>{input},
                                                                       detail::LogSumExpForward<S>{{}, results.data});
  }

  // d = softmax(x)
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void derivative(X&& x, detail::OutputOf<S> auto&& d, const detail::AxisFor<X> auto&... axis) const {
    detail::validate_and_run_softmax<detail::tie_free_value_precision<Tier::accurate, S>>(
        {"logsumexp", ".derivative"}, detail::get_executor(x), detail::get_optional_axis(axis...), 1, false,
        detail::SoftmaxForward{}, detail::make_input(x, "x"), detail::make_output(d, "d"));
  }

  // dx = dy softmax(x), with one dy for each row.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                  const detail::AxisFor<X> auto&... axis) const {
    run_backward<S>(false, detail::get_executor(x), detail::get_optional_axis(axis...), detail::make_input(x, "x"),
                    detail::make_input(dy, "dy"), detail::make_output(dx, "dx"));
  }

  // dx += that gradient.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                      const detail::AxisFor<X> auto&... axis) const {
    run_backward<S>(true, detail::get_executor(x), detail::get_optional_axis(axis...), detail::make_input(x, "x"),
                    detail::make_input(dy, "dy"), detail::make_output(dx, "dx"));
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S, class A, class X, class Dx>
  ACTFN_HOST_INLINE static void run_backward(bool accumulates, const auto& executor, const A& axis, const X& x,
                                             const auto& dy, const Dx& dx) {
    const detail::CallName call{"logsumexp", accumulates ? ".backward_add" : ".backward"};
    const detail::Extents extents = detail::get_row_extents(call, axis, x, dx);
    detail::require_row_values(call, dy, extents, axis, detail::find_mdspan(x, dx));
    detail::require_separate_row_values(call, extents, dy, dx);
    detail::run_softmax_operator<detail::has_many_rows<A, X, Dx>, detail::Precision::full>(
        executor, extents, 1, detail::SoftmaxViews<S>{x, dx, {}, accumulates},
        detail::LogSumExpBackward<S>{{}, dy.data});
  }
};
ACTFN_HIDDEN inline constexpr LogSumExp<> logsumexp{};

}  // namespace actfn
