// The calls of softmax and log_softmax.
#pragma once

#include "operator.hpp"

namespace actfn::detail {

// `Definition` has the function's `name`, and make_forward<T>(temperature) and make_backward<S,
// from_output>(temperature), which return its operations. Each call takes an Axis last. Without one, a span is one row
// and Rows are rows.
template <class Definition, class FixedElement, Tier tier>
class SoftmaxFunctor : public InvalidCalls {
 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;
  using InvalidCalls::derivative;

  ACTFN_INLINE constexpr explicit SoftmaxFunctor(double temperature) : temperature_(Definition::name, temperature) {}

  ACTFN_INLINE constexpr double temperature() const noexcept { return temperature_.get_value(); }

  template <class X, class S = StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void operator()(X&& x, OutputOf<S> auto&& y, const AxisFor<X> auto&... axis) const {
    const double divisor = temperature_.template get_rounded<S>(Definition::name);
    constexpr Precision precision =
        Definition::is_tie_free ? tie_free_value_precision<tier, S> : value_precision<tier, S>;
    validate_and_run_softmax<precision>({Definition::name}, get_executor(x), get_optional_axis(axis...), divisor, false,
                                        Definition::template make_forward<ComputeType<S>>(divisor), make_input(x, "x"),
                                        make_output(y, "y"));
  }

  // The n x n Jacobian of one row, row-major: entry (i, j) is the derivative of y[i] with respect to x[j].
  template <class X, class S = StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void derivative(X&& x, OutputOf<S> auto&& jacobian) const {
    constexpr CallName call{Definition::name, ".derivative"};
    const auto input = make_input(x, "x");
    const auto output = make_output(jacobian, "jacobian");
    const std::size_t n = input.size();
    require_contiguous(call, input);
    require_row_major(call, output);
    require_collapsible(call, output);
    const bool is_square = n == 0 ? output.size() == 0 : output.size() % n == 0 && output.size() / n == n;
    if (!is_square || (output.has_shape && output.column_count != n)) {
      throw_invalid_argument(call, "jacobian is %zu x %zu, expected %zu x %zu for x.size() = %zu", output.row_count,
                             output.column_count, n, n, n);
    }
    require_disjoint(call, input, output);
    const double divisor = temperature_.template get_rounded<S>(Definition::name);
    if (n == 0) return;

    // Row i is the gradient for a dy that is 1 at index i and 0 elsewhere.
    SoftmaxProblem<S> problem = make_row_problem<S>(n, n, divisor, {input, output, output.as_input()});
    problem.x.slab_stride = 0;
    for (std::size_t i = 0; i < n; ++i) {
      S* const row = output.data + i * problem.output.slab_stride;
      std::memset(static_cast<void*>(row), 0, n * sizeof(S));
      row[i] = narrow<S>(1);
    }
    run_softmax_engine<EngineOptions{.has_columns = false}>(get_executor(x), problem,
                                                            Definition::template make_backward<S, false>(divisor));
  }

  // dx = the gradient with respect to x, in O(n).
  template <class X, class S = StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward(X&& x, InputOf<S> auto&& dy, OutputOf<S> auto&& dx,
                                  const AxisFor<X> auto&... axis) const {
    run_backward<S, false>(".backward", false, get_optional_axis(axis...), x, dy, dx);
  }

  // dx += that gradient.
  template <class X, class S = StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward_add(X&& x, InputOf<S> auto&& dy, OutputOf<S> auto&& dx,
                                      const AxisFor<X> auto&... axis) const {
    run_backward<S, false>(".backward_add", true, get_optional_axis(axis...), x, dy, dx);
  }

  // dx = that gradient, from the output y.
  template <class Y, class S = StorageType<Y, FixedElement>>
  ACTFN_HOST_INLINE void backward_from_output(Y&& y, InputOf<S> auto&& dy, OutputOf<S> auto&& dx,
                                              const AxisFor<Y> auto&... axis) const {
    run_backward<S, true>(".backward_from_output", false, get_optional_axis(axis...), y, dy, dx);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S, bool from_output>
  ACTFN_HOST_INLINE void run_backward(const char* method, bool accumulates, const auto& axis, auto& x, auto& dy,
                                      auto& dx) const {
    const double divisor = temperature_.template get_rounded<S>(Definition::name);
    // The output of log_softmax has the same softmax as x / temperature, so it serves as logits at a temperature of 1.
    validate_and_run_softmax<derivative_precision<tier>>(
        {Definition::name, method}, get_executor(x), axis, from_output ? 1 : divisor, accumulates,
        Definition::template make_backward<S, from_output>(divisor), make_input(x, from_output ? "y" : "x"),
        make_input(dy, "dy"), make_output(dx, "dx"));
  }

  TemperatureParameter temperature_;
};

}  // namespace actfn::detail
