// The passes over a block. Each is one kernel per back end. `Kernel` is RowKernel or ColumnKernel.
#pragma once

#include "../math/tanh.hpp"
#include "reduction.hpp"
#include "shifted_exp.hpp"

namespace actfn::detail {

// Calls f(row) for each register of rows in the RowState arrays.
template <IsPack V, class F>
ACTFN_KERNEL_INLINE void for_each_register_of_rows(const BlockShape& shape, const F& f) {
  std::size_t row = 0;
  do {
    f(row);
  } while ((row += V::lane_count) < shape.row_count);
}

// Pass 1: finds each row's maximum and shift. Logits that differ from x are stored to block.exps. M is the element type
// of the mask, or void.
template <class Kernel, class S, class M, bool has_soft_cap, Precision precision>
struct LoadPass {
  using T = ComputeType<S>;
  static constexpr bool stores_logits = !std::is_void_v<M> || has_soft_cap || !std::same_as<S, T>;

  template <class P, class V = typename P::Pack>
  ACTFN_KERNEL_INLINE static V load_mask(const Block<S>& block, const P& position) {
    const Matrix<const M> mask{static_cast<const M*>(block.mask.data), block.mask.stride};
    if constexpr (P::lane_layout != LaneLayout::across_rows) {
      if (block.transform.is_mask_constant) [[unlikely]] {
        const M value = mask.data[position.major * mask.stride];
        if constexpr (std::same_as<M, bool>) {
          return value ? V(0) : -make_infinity<V>();
        } else {
          return widen(value);
        }
      }
    }
    return position.load(mask);
  }

  // `previous_max` is null, or a RowState array that the maximum includes: that of earlier chunks, or an extra logit.
  template <class B>
  ACTFN_KERNEL_INLINE void run(Block<S>* argument, const T* previous_max) const {
    using Single = SinglePack<B, T, precision>;
    typename Kernel::template LocalBlock<Block<S>> block = *argument;
    RowState<T>& rows = *block.rows;
    const auto load_logits = [&]<class P>(const P& position) ACTFN_KERNEL_LAMBDA {
      using V = typename P::Pack;
      V x = position.load(block.x);
      if constexpr (has_soft_cap) x = tanh_value(x * block.transform.soft_cap_factor);
      if constexpr (std::same_as<M, bool>) {
        const V mask = load_mask(block, position);
        return select(mask == 0, x, mask);
      } else if constexpr (!std::is_void_v<M>) {
        const V mask = load_mask(block, position);
        const MaskScale<T>& scale = block.transform.mask_scale;
        return mul_add((mask > -make_infinity<V>()).select_or_zero(x), scale.logit_factor, mask * scale.mask_factor);
      } else {
        return x;
      }
    };
    T* const chunk_max = rows.exp_offset;
    if constexpr (stores_logits) {
      Kernel::template reduce<WidePack<B, T>, MaxReduction>(block.shape, &chunk_max, block.exps, load_logits);
    } else {
      Kernel::template reduce<WidePack<B, T>, MaxReduction>(block.shape, &chunk_max, NoDestination{}, load_logits);
    }

    bool needs_origin = block.scale.is_extreme;
    for_each_register_of_rows<Single>(block.shape, [&](std::size_t row) ACTFN_KERNEL_LAMBDA {
      Single row_max = load<Single>(chunk_max + row);
      if (previous_max != nullptr) row_max = max_propagate_nan(row_max, load<Single>(previous_max + row));
      store(rows.max + row, row_max);
      const RowShift<Single> shift(row_max, block.scale);
      store(rows.exp_offset + row, shift.offset);
      store(rows.exp_min_input + row, shift.min_input);
      needs_origin |= shift.has_origin;
    });
    argument->needs_origin = needs_origin;
  }
};

// Precedes pass 2 if the block needs_origin, and stores the reduced logits to block.exps. It leaves the bits of a row
// with an origin of 0 unchanged.
template <class T>
struct OriginPass {
  // This pass is rare, so one plain loop serves both layouts.
  template <class B>
  ACTFN_KERNEL_INLINE void run(const ExpBlock<T>* argument, bool has_column_layout) const {
    using V = SinglePack<B, T>;
    const ExpBlock<T> block = *argument;
    T* const origins = block.rows->exp_sum;  // unused until pass 2
    for_each_register_of_rows<V>(block.shape, [&](std::size_t row) ACTFN_KERNEL_LAMBDA {
      store(origins + row, RowShift<V>(load<V>(block.rows->max + row), block.scale).origin);
    });
    for (std::size_t major = 0; major < (has_column_layout ? block.shape.length : block.shape.row_count); ++major) {
      const std::size_t width = has_column_layout ? block.shape.row_count : block.shape.get_row_length(major);
      for (std::size_t minor = 0; minor < width; minor += V::lane_count) {
        const PartialRowPosition<V> position{major, minor, min_size(width - minor, V::lane_count)};
        const V origin = has_column_layout ? load<V>(origins + minor) : V(origins[major]);
        position.store(block.exps, subtract_origin(position.load(block.logits), origin, block.scale.downscale,
                                                   block.scale.upscale));
      }
    }
  }
};

// Pass 2: stores the shifted exponentials to block.exps, and sums them.
template <class Kernel, class T, Precision precision>
struct ExpPass {
  template <class B>
  ACTFN_KERNEL_INLINE void run(const ExpBlock<T>* argument) const {
    using V = WidePack<B, T, precision>;
    typename Kernel::template LocalBlock<ExpBlock<T>> block = *argument;
    RowState<T>& rows = *block.rows;
    T* const results[] = {rows.exp_sum, rows.exp_sum_error};
    Kernel::template reduce<V, DenominatorSum<V>>(
        block.shape, results, block.exps, [&]<class P>(const P& position) ACTFN_KERNEL_LAMBDA {
          if constexpr (P::lane_layout == LaneLayout::along_row) {
            ACTFN_UNROLL
            for (const Matrix<const char>& operand : block.prefetched) {
              prefetch<V>(reinterpret_cast<const T*>(operand.data),
                          position.major * operand.stride + position.minor * sizeof(T));
            }
          }
          return compute_shifted_exp(position.load(block.logits), position.load_row_value(rows.exp_offset),
                                     position.load_row_value(rows.exp_min_input), block.scale);
        });
  }
};

// Returns the sum of the exponentials of the rows from `row` on.
template <IsPack V>
ACTFN_KERNEL_INLINE V load_exp_sum(const RowState<typename V::Value>& rows, std::size_t row) {
  if constexpr (DenominatorSum<V>::has_error_term) {
    return load<V>(rows.exp_sum + row) + load<V>(rows.exp_sum_error + row);
  } else {
    return load<V>(rows.exp_sum + row);
  }
}

// Returns the shifted exponential of one logit for each of the rows from `row` on.
template <IsPack V, class T>
ACTFN_KERNEL_INLINE V compute_row_exp(const ExpBlock<T>& block, std::size_t row, V logit) {
  const RowState<T>& rows = *block.rows;
  if (block.needs_origin) [[unlikely]] {
    const V origin = RowShift<V>(load<V>(rows.max + row), block.scale).origin;
    logit = subtract_origin(logit, origin, block.scale.downscale, block.scale.upscale);
  }
  return compute_shifted_exp(logit, load<V>(rows.exp_offset + row), load<V>(rows.exp_min_input + row), block.scale);
}

// A logarithm or a gradient cancels at a maximum that dominates its row, and needs sums over the other elements there.
// This pass finds the rows with exp_sum / max_exp under `max_dominated_ratio`, and sets the sums to their values for
// the other rows.
template <class T, bool input_is_probabilities, Precision precision>
struct ThresholdPass {
  template <class B>
  ACTFN_KERNEL_INLINE void run(ExpBlock<T>* argument, T max_dominated_ratio) const {
    using V = SinglePack<B, T, precision>;
    const ExpBlock<T>& block = *argument;
    RowState<T>& rows = *block.rows;
    bool has_dominated_row = false;
    for_each_register_of_rows<V>(block.shape, [&](std::size_t row) ACTFN_KERNEL_LAMBDA {
      V max_exp = load<V>(rows.max + row);
      V sum = 1;
      if constexpr (input_is_probabilities) {
        max_exp = max_propagate_nan(max_exp, 0);  // as in a row that is padded with zeros
      } else {
        max_exp = compute_row_exp(block, row, max_exp);
        sum = load_exp_sum<V>(rows, row);
      }
      // A chunk with a smaller sum does not contain the maximum. The margins are for rounding errors. A row of -inf
      // has a max_exp of 0, and counts as dominated.
      auto is_dominated = sum <= max_exp * (max_dominated_ratio + T{0.125});
      if constexpr (!input_is_probabilities) is_dominated = is_dominated && sum >= max_exp * 0.75;
      has_dominated_row |= any(is_dominated);
      store(rows.max_exp + row, max_exp);
      store(rows.exp_threshold + row, select(is_dominated, max_exp, make_infinity<V>()));
      store(rows.other_exp_sum + row, input_is_probabilities ? V(0) : sum);
      store(rows.other_dy_sum + row, V(0));
      store(rows.max_dy + row, V(0));
    });
    argument->has_dominated_row = has_dominated_row;
  }
};

// Follows pass 2 for a logarithm or a gradient. If no row is dominated, only a gradient has anything to sum.
template <class Kernel, class S, class Terms>
struct SumPass {
  using T = ComputeType<S>;

  template <class B>
  ACTFN_KERNEL_INLINE void run(const Block<S>* argument) const {
    using V = NarrowPack<B, T>;
    typename Kernel::template LocalBlock<Block<S>> block = *argument;
    RowState<T>& rows = *block.rows;
    const Matrix<const T> exps = Terms::input_is_probabilities ? block.logits : Matrix<const T>(block.exps);
    if constexpr (!Terms::has_gradient) {
      if (!block.has_dominated_row) return;
      T* const results[] = {rows.other_exp_sum, rows.other_dy_sum};  // the second receives the rounding error
      Kernel::template reduce<V, SumReduction<true>>(
          block.shape, results, NoDestination{}, [&](const auto& position) ACTFN_KERNEL_LAMBDA {
            const auto e = position.load(exps);
            return (e < position.load_row_value(rows.exp_threshold)).select_or_zero(e);
          });
      for_each_register_of_rows<typename V::Single>(block.shape, [&](std::size_t row) ACTFN_KERNEL_LAMBDA {
        store(results[0] + row,
              load<typename V::Single>(results[0] + row) + load<typename V::Single>(results[1] + row));
      });
    } else if (block.has_dominated_row) {
      T* const results[] = {rows.other_exp_sum, rows.other_dy_sum, rows.max_dy};
      Kernel::template reduce<V, SumReduction<false>>(
          block.shape, results, NoDestination{}, [&]<class P>(const P& position) ACTFN_KERNEL_LAMBDA {
            const auto e = position.load(exps);
            const auto dy = position.load(block.dy);
            const auto is_max = e >= position.load_row_value(rows.exp_threshold);
            const auto other_e = (!is_max).select_or_zero(e);
            return PackTriple<typename P::Pack>{other_e, Terms::compute_term(other_e, (!is_max).select_or_zero(dy)),
                                                is_max.select_or_zero(dy)};
          });
    } else {
      T* const result = rows.other_dy_sum;
      Kernel::template reduce<V, SumReduction<false>>(
          block.shape, &result, NoDestination{}, [&](const auto& position) ACTFN_KERNEL_LAMBDA {
            return Terms::compute_term(position.load(exps), position.load(block.dy));
          });
    }
  }
};

// Follows SumPass for an operation that has three sums of its own.
template <class Kernel, class S, class OwnTerms>
struct OperationSumPass {
  template <class B>
  ACTFN_KERNEL_INLINE void run(const Block<S>* argument, const OwnTerms* terms_argument) const {
    using T = ComputeType<S>;
    const Block<S> block = *argument;
    const OwnTerms terms = *terms_argument;
    T* const results[] = {block.rows->distance_sum, block.rows->other_dy_sum, block.rows->max_dy};
    Kernel::template reduce<SinglePack<B, T>, SumReduction<false>>(
        block.shape, results, NoDestination{},
        [&](const auto& position) ACTFN_KERNEL_LAMBDA { return terms.compute(block, position); });
  }
};

// Precedes pass 3: turns each row's sums into the coefficients of its output.
template <class Operation, class T, Precision precision>
struct FinalizePass {
  template <class B>
  ACTFN_KERNEL_INLINE void run(const ExpBlock<T>* block, const Operation* argument) const {
    using V = SinglePack<B, T, precision>;
    const Operation operation = *argument;
    RowState<T>& rows = *block->rows;
    for_each_register_of_rows<V>(BlockShape(block->shape), [&](std::size_t row) ACTFN_KERNEL_LAMBDA {
      if constexpr (Operation::has_extra_logit) {
        operation.template finalize_rows<V>(
            rows, row, [&](const V& logit) ACTFN_KERNEL_LAMBDA { return compute_row_exp(*block, row, logit); });
      } else {
        operation.template finalize_rows<V>(rows, row);
      }
    });
  }
};

// Pass 3: stores the result of the operation to block.output, or adds it.
template <class Kernel, class S, class Operation, Precision precision>
struct OutputPass {
  template <class B>
  ACTFN_KERNEL_INLINE void run(const Block<S>* argument, const Operation* operation_argument) const {
    typename Kernel::template LocalBlock<Block<S>> block = *argument;
    const Operation operation = *operation_argument;
    Kernel::template map<NarrowPack<B, ComputeType<S>, precision>>(
        block.shape, block.output, [&](const auto& position) ACTFN_KERNEL_LAMBDA {
          const auto result = operation.compute_output(block, position);
          if constexpr (Operation::can_accumulate) {
            if (block.accumulates) [[unlikely]]
              return result + position.load(block.output);
          }
          return result;
        });
  }
};

}  // namespace actfn::detail
