// Runs cross-entropy on validated arguments, in batches of rows that have their own per-row values.
#pragma once

#include "../base/optional.hpp"
#include "../tensor/partitioned_sum.hpp"
#include "cross_entropy_operation.hpp"
#include "operator.hpp"

namespace actfn::detail {

// `Target` is an integer type, or S for soft targets. The outputs are the gradient, and then the probabilities.
template <class S, class Target, std::size_t output_count>
struct CrossEntropyCall {
  using T = ComputeType<S>;
  static constexpr bool has_soft_targets = !std::integral<Target>;
  static constexpr std::size_t max_batch_size = RowState<T>::capacity;

  Extents extents;
  View<const S> logits;
  View<const Target> targets;
  View<S> outputs[2];
  bool accumulates = false;
  const S* class_weights = nullptr;
  Optional<long long> ignore_index = {};
  double label_smoothing = 0;
  double loss_factor = 1;      // of each row's loss in the result
  double gradient_factor = 1;  // the gradient with respect to each row's loss, unless there are dlosses
  const S* dlosses = nullptr;
  S* losses = nullptr;

  ACTFN_HOST_INLINE bool is_ignored([[maybe_unused]] std::size_t row) const {
    if constexpr (!has_soft_targets)
      return ignore_index.has_value && static_cast<long long>(targets.data[row]) == ignore_index.value;
    return false;
  }

  ACTFN_HOST_INLINE T get_class_weight(std::size_t row) const {
    return class_weights == nullptr ? 1 : widen(class_weights[static_cast<std::size_t>(targets.data[row])]);
  }

  // Returns the sum of the losses, times loss_factor.
  ACTFN_HOST_INLINE double run(const auto& executor) const {
    if (extents.get_row_count() == 0) return 0;
    // As in run_softmax_operator, padding may split the inner extent into several slabs.
    const bool is_contiguous =
        logits.is_contiguous() && targets.is_contiguous() && outputs[0].is_contiguous() && outputs[1].is_contiguous();
    const bool has_contiguous_rows = are_rows_contiguous(extents, is_contiguous);
    const std::size_t width = has_contiguous_rows ? 1 : is_contiguous ? extents.inner : extents.last;
    // Long rows get small batches, so that a few of them still divide among threads.
    const std::size_t batch_size =
        extents.length < 256 ? max_batch_size : min_size(extents.get_row_count() / 64 + 1, max_batch_size);
    const std::size_t column_count = min_size(width, max_batch_size);
    const std::size_t batches_per_slab = divide_round_up(width, column_count);
    const std::size_t slab_count = extents.get_row_count() / width;
    const std::size_t slabs_per_batch = width == extents.inner ? max_size(batch_size / width, 1) : 1;
    const auto process_batches = [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
      double loss = 0;
      for (std::size_t batch = begin; batch < end; ++batch) {
        const std::size_t slab = batch / batches_per_slab * slabs_per_batch;
        const std::size_t column = batch % batches_per_slab * column_count;
        SoftmaxShape shape{min_size(slabs_per_batch, slab_count - slab), extents.length,
                           min_size(column_count, width - column), has_contiguous_rows};
        // Transposing a slab permutes its classes, which would then have the wrong weights.
        shape.allows_transposition = has_contiguous_rows || class_weights == nullptr;
        loss += call_noinline([&]() ACTFN_LAMBDA { return process_batch(shape, width, slab, column); });
      }
      return loss;
    };
    return sum_partitions(executor, divide_round_up(slab_count, slabs_per_batch) * batches_per_slab,
                          slabs_per_batch * column_count * extents.length, process_batches);
  }

 private:
  ACTFN_HOST_INLINE double process_batch(const SoftmaxShape& shape, std::size_t width, std::size_t slab,
                                         std::size_t column) const {
    const auto make_operand = [&]<class Element>(const View<Element>& view) ACTFN_LAMBDA {
      if (shape.has_contiguous_rows) return make_row_operand(view, extents.length, slab);
      const std::size_t slabs_per_outer = extents.inner / width;
      const std::size_t stride = view.get_row_stride(width);
      const std::size_t first_row = slab / slabs_per_outer * extents.length * slabs_per_outer + slab % slabs_per_outer;
      return Operand<Element>{view.data + first_row * stride + column, extents.length * stride,
                              slabs_per_outer * stride};
    };
    SoftmaxProblem<S> problem{
        .shape = shape, .scale = LogitScale<T>(1), .x = make_operand(logits), .accumulates = accumulates};
    if constexpr (has_soft_targets) problem.dy = make_operand(targets);
    if constexpr (output_count >= 1) problem.output = make_operand(outputs[0]);
    if constexpr (output_count == 2) problem.probabilities = make_operand(outputs[1]);

    const std::size_t first_row = slab * width + column;
    const std::size_t row_count = shape.slab_count * shape.inner;
    // Calls f(index in the batch, the operand's element at the target) for each row that is not ignored.
    const auto for_each_target = [&](const auto operand, const auto& f) ACTFN_LAMBDA {
      if constexpr (!has_soft_targets) {
        const Target* const indices = targets.data + first_row;
        const Optional<long long> ignored = ignore_index;
        const bool is_flat = shape.inner == 1;
        for (std::size_t row = 0, offset = 0, j = 0; row < row_count; ++row) {
          const auto target = static_cast<std::size_t>(indices[row]);
          if (!ignored.has_value || static_cast<long long>(indices[row]) != ignored.value)
            f(row, operand.data[offset + j + target * operand.axis_stride]);
          if (is_flat || ++j == shape.inner) j = 0, offset += operand.slab_stride;
        }
      }
    };

    T row_inputs[max_batch_size];
    T target_weights[max_batch_size];
    T upstream[max_batch_size];
    T accumulated[max_batch_size];
    for (T& weight : target_weights) weight = 1;
    for (T& gradient : upstream) gradient = static_cast<T>(gradient_factor);
    if (dlosses != nullptr) copy_converted(dlosses + first_row, row_count, upstream);
    for_each_target(problem.x, [&](std::size_t row, S logit) ACTFN_LAMBDA { row_inputs[row] = widen(logit); });
    if (accumulates)
      for_each_target(problem.output, [&](std::size_t row, S value) ACTFN_LAMBDA { accumulated[row] = widen(value); });
    bool has_ignored_rows = false;
    for (std::size_t row = 0;
         row < row_count && !has_soft_targets && (ignore_index.has_value || class_weights != nullptr); ++row) {
      if (is_ignored(first_row + row)) {
        has_ignored_rows = true;
        row_inputs[row] = target_weights[row] = upstream[row] = 0;
      } else {
        target_weights[row] = get_class_weight(first_row + row);
      }
    }

    const DenseTargets<S, has_soft_targets> dense_targets{
        class_weights, static_cast<T>(1 - label_smoothing),
        static_cast<T>(label_smoothing / static_cast<double>(max_size(extents.length, 1)))};
    run_softmax_engine<EngineOptions{}>(SerialExecutor{}, problem,
                                        CrossEntropyOperation<S, has_soft_targets, output_count>{
                                            {}, dense_targets, has_ignored_rows, row_inputs, target_weights, upstream});

    if constexpr (output_count >= 1) {
      for_each_target(problem.output, [&, adds = accumulates](std::size_t row, S& value) ACTFN_LAMBDA {
        value = narrow<S>(adds ? accumulated[row] + target_weights[row] : target_weights[row]);
      });
    }
    for (std::size_t row = 0; row < row_count && has_ignored_rows; ++row) {
      if (is_ignored(first_row + row)) row_inputs[row] = 0;
    }
    if (losses != nullptr) copy_converted(row_inputs, row_count, losses + first_row);
    double loss = 0;
    for (std::size_t row = 0; row < row_count; ++row) loss += static_cast<double>(row_inputs[row]) * loss_factor;
    return loss;
  }
};

}  // namespace actfn::detail
