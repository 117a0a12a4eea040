// Validates the arguments of a softmax call, and translates them into the engine's terms.
#pragma once

#include "../base/parameter_pack.hpp"
#include "../math/tier.hpp"
#include "../tensor/invalid_calls.hpp"
#include "../tensor/slicing.hpp"
#include "engine.hpp"

namespace actfn::detail {

// Whether a call on these views can have more than one row. Otherwise it needs only the row kernels.
template <class A, class... Views>
inline constexpr bool has_many_rows =
    !std::same_as<A, NoAxis> ||
    ((!std::same_as<Views, View<std::remove_reference_t<decltype(*std::declval<Views>().data)>>>) || ...);

// An operand with one value for each row may be identical to one with a value for each element, if rows have one.
template <class A, class B>
ACTFN_HOST_INLINE void require_separate_row_values(CallName call, const Extents& extents, const View<A>& values,
                                                   const View<B>& other) {
  if (extents.length == 1) return require_no_partial_overlap(call, values, other);
  require_disjoint(call, values, other);
}

// The views of a call that hold a value for each element. Those that the operation does not use are empty.
template <class S>
struct SoftmaxViews {
  View<const S> x;
  View<S> output = {};
  View<const S> dy = {};
  bool accumulates = false;
};

template <class S>
ACTFN_HOST_INLINE Operand<S> make_row_operand(const View<S>& view, std::size_t length, std::size_t first_row = 0) {
  if (view.data == nullptr) return {};
  return {view.data + first_row * view.get_row_stride(length), view.get_row_stride(length), 1};
}

// Describes `row_count` contiguous rows.
template <class S>
ACTFN_HOST_INLINE SoftmaxProblem<S> make_row_problem(std::size_t row_count, std::size_t length, double temperature,
                                                     const SoftmaxViews<S>& views) {
  return {.shape = {row_count, length, 1, true},
          .scale = LogitScale<ComputeType<S>>(temperature),
          .x = make_row_operand(views.x, length),
          .dy = make_row_operand(views.dy, length),
          .output = make_row_operand(views.output, length),
          .accumulates = views.accumulates};
}

// With an inner extent of 1 the rows of the softmax are contiguous, unless they run down strided Rows of one column.
ACTFN_HOST_INLINE bool are_rows_contiguous(const Extents& extents, bool are_views_contiguous) {
  return extents.length == 0 || (extents.inner == 1 && (are_views_contiguous || extents.last == extents.length));
}

// Runs an operation on the rows of validated views. An operation with results for each row also runs on empty rows.
template <bool has_columns, Precision precision, class Executor, class S, class Operation>
ACTFN_HOST_INLINE void run_softmax_operator(const Executor& executor, const Extents& extents, double temperature,
                                            const SoftmaxViews<S>& views, const Operation& operation) {
  constexpr EngineOptions options{.precision = precision, .has_columns = has_columns};
  if (extents.get_row_count() == 0 || (extents.length == 0 && Operation::has_output && !Operation::has_extra_logit))
    return;
  SoftmaxProblem<S> problem = make_row_problem(extents.get_row_count(), extents.length, temperature, views);
  const bool is_contiguous = views.x.is_contiguous() && views.dy.is_contiguous() && views.output.is_contiguous();
  const bool has_outer_axis = has_columns && !are_rows_contiguous(extents, is_contiguous);
  // Padding may split the inner extent. The slabs of one outer index are then a batch, with a stride of their own.
  const std::size_t width = is_contiguous ? extents.inner : extents.last;
  const std::size_t slabs_per_outer = has_outer_axis && !is_contiguous ? extents.inner / width : 1;
  const bool is_split = slabs_per_outer != 1;
  for (std::size_t batch = 0; batch < (is_split ? extents.outer : 1); ++batch) {
    const auto make_slab_operand = [&]<class Element>(const View<Element>& view) ACTFN_LAMBDA {
      if (view.data == nullptr) return Operand<Element>{};
      const std::size_t row_stride = view.get_row_stride(width);
      const std::size_t outer_stride = extents.length * slabs_per_outer * row_stride;
      return Operand<Element>{view.data + batch * outer_stride, is_split ? row_stride : outer_stride,
                              slabs_per_outer * row_stride};
    };
    if (has_outer_axis) {
      problem.shape = {is_split ? slabs_per_outer : extents.outer, extents.length, width, false};
      problem.x = make_slab_operand(views.x);
      problem.dy = make_slab_operand(views.dy);
      problem.output = make_slab_operand(views.output);
      problem.first_row_index = batch * extents.inner;
    }
    run_softmax_engine<options>(executor, problem, operation);
  }
}

// The same, for views of x, optionally dy, and the output that are not yet validated.
template <Precision precision, class A, class... Views>
ACTFN_HOST_INLINE void validate_and_run_softmax(CallName call, const auto& executor, const A& axis, double temperature,
                                                bool accumulates, const auto& operation, const Views&... views) {
  const auto run = [&]<class S>(const Extents& extents, const View<const S>& x, const auto&... rest) ACTFN_LAMBDA {
    SoftmaxViews<S> operands{x, get_nth<sizeof...(rest) - 1>(rest...), {}, accumulates};
    if constexpr (sizeof...(rest) == 2) operands.dy = get_nth<0>(rest...);
    run_softmax_operator<has_many_rows<A, Views...>, precision>(executor, extents, temperature, operands, operation);
  };
  if constexpr ((HasLayout<Views> || ...)) {
    const auto& layout = find_mdspan(views...).layout;
    if (needs_slicing(views...) && get_dimension(call, axis, layout) < layout.rank) {
      return for_each_slice(call, get_dimension(call, axis, layout), run, views...);
    }
  }
  run(get_row_extents(call, axis, views...), views...);
}

// The temperature of a functor.
class TemperatureParameter {
 public:
  ACTFN_INLINE constexpr TemperatureParameter(const char* function, double temperature) : value_(temperature) {
    require_positive<double>(function, "temperature", temperature);
  }

  ACTFN_INLINE constexpr double get_value() const { return value_; }

  // Returns the temperature rounded to the compute type of S.
  template <class S>
  ACTFN_HOST_INLINE double get_rounded(const char* function) const {
    require_positive<ComputeType<S>>(function, "temperature", value_);
    return round_to<ComputeType<S>>(value_);
  }

 private:
  double value_;
};

}  // namespace actfn::detail
