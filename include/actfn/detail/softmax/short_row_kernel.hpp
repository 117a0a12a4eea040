// Runs all passes on one short row, in a single kernel. The separate passes would spend most of their time in calls and
// in passing each row's state through memory.
#pragma once

#include "column_kernel.hpp"
#include "operations.hpp"
#include "problem.hpp"
#include "row_kernel.hpp"

namespace actfn::detail {

namespace {

// Sums `terms` exactly as ColumnKernel does in one lane, so a row has the same bits alone and in a transposed block.
template <class Reduction, class T>
ACTFN_HOST_INLINE auto sum_in_column_order(const T* terms, std::size_t count) {
  const auto get_term = [&](std::size_t i) ACTFN_KERNEL_LAMBDA { return SinglePack<Portable, T>(terms[i]); };
  return Reduction::finish_total(reduce_in_groups<Reduction>(count, get_term));
}

}  // namespace

// Traverses one row that is padded to whole registers. Its matrices have one register in each of their rows, and its
// RowState has the same value in every lane. ColumnKernel has the same interface.
struct ShortRowKernel {
  template <class B>
  using LocalBlock = const B&;

  template <IsPack V, class S, class F>
  ACTFN_KERNEL_INLINE static void map(const BlockShape& shape, Matrix<S> destination, const F& f) {
    for_each_register<typename V::Single>(
        shape, [&](const auto& position) ACTFN_KERNEL_LAMBDA { position.store(destination, f(position)); });
  }

  template <IsPack V, class Reduction, class Destination, class F>
  ACTFN_KERNEL_INLINE static void reduce(const BlockShape& shape, typename V::Value* const* results,
                                         Destination destination, const F& f) {
    using Single = typename V::Single;
    using T = typename V::Value;
    using R = decltype(f(ColumnPosition<Single>{}));
    constexpr Reduction combine;
    R total = make_identity<Reduction, R>();
    constexpr std::size_t term_count = IsPack<R> ? 1 : 3;
    alignas(cache_line_bytes) T terms[term_count][tuning::max_fused_row_elements + Single::lane_count];
    T* const term_arrays[] = {terms[0], terms[term_count / 2], terms[term_count - 1]};
    for_each_register<Single>(shape, [&](const auto& position) ACTFN_KERNEL_LAMBDA {
      const R term = f(position);
      store_if_requested(position, destination, term);
      if constexpr (Reduction::is_sum) {
        store_terms(term_arrays, position.major * Single::lane_count, term);
      } else {
        total = combine(total, term);
      }
    });
    if constexpr (!Reduction::is_sum) {
      store(results[0], reduce_lanes<Single::lane_count>(total, combine));
    } else if (!shape.has_column_order) {
      const auto lane_totals = RowKernel::reduce_row<V, Reduction>(
          0, shape.length, NoDestination{}, [&](const auto& position) ACTFN_KERNEL_LAMBDA {
            return map_terms(total, [&](const Single& /*term*/, int i)
                                        ACTFN_KERNEL_LAMBDA { return position.load(Matrix<T>{terms[i]}); });
          });
      if constexpr (Reduction::has_error_term) {
        store_terms(results, 0, reduce_lanes<Single::lane_count>(lane_totals, combine));
      } else {
        store_terms(results, 0, map_terms(lane_totals, [&](const Single& lanes, int /*index*/) ACTFN_KERNEL_LAMBDA {
                      return reduce_lanes<Single::lane_count>(lanes, combine);
                    }));
      }
    } else if constexpr (Reduction::has_error_term) {
      const auto sum = sum_in_column_order<Reduction>(terms[0], shape.length);
      store_terms(results, 0, CompensatedSum<Single>{to_scalar(sum.high), to_scalar(sum.low)});
    } else {
      store_terms(results, 0, map_terms(total, [&](const Single& /*term*/, int i) ACTFN_KERNEL_LAMBDA {
                    return Single(to_scalar(sum_in_column_order<Reduction>(terms[i], shape.length)));
                  }));
    }
  }

 private:
  template <IsPack V, class F>
  ACTFN_KERNEL_INLINE static void for_each_register(const BlockShape& shape, const F& f) {
    ColumnPosition<V> position{0, 0};
    do {
      f(position);
    } while (++position.major * V::lane_count < shape.length);
  }
};

// M is the element type of the mask, or void.
template <class S, class M, class Operation, Precision precision, bool is_causal>
struct ShortRowTask {
  using T = ComputeType<S>;

  template <class B>
  ACTFN_KERNEL_INLINE void run(const SoftmaxProblem<S>* problem, const Operation* operation, std::size_t row,
                               bool has_column_order) const {
    using V = SinglePack<B, T>;
    constexpr std::size_t lane_count = V::lane_count;
    const std::size_t length = problem->shape.length;
    const std::size_t first_key = is_causal ? problem->attention->keys.get_begin(0) : 0;
    const auto get_row = [&](const auto& operand)
                             ACTFN_KERNEL_LAMBDA { return operand.data + row * operand.slab_stride + first_key; };
    using Buffer = T[tuning::max_fused_row_elements];
    alignas(cache_line_bytes) Buffer x, mask, dy, exps, output;
    const auto copy_in = [&](const auto* source, T* buffer, const V& padding) ACTFN_KERNEL_LAMBDA {
      std::size_t i = 0;
      for (; i + lane_count <= length; i += lane_count) store(buffer + i, load<V>(source + i));
      if (i != length)
        store(buffer + i, select(mask_lanes<V>(0, length - i), load<V>(source + i, length % lane_count), padding));
      return Matrix<T>{buffer, lane_count};
    };
    const auto copy_out = [&](S* destination) ACTFN_KERNEL_LAMBDA {
      using OutputPack = SinglePack<B, T, precision>;
      std::size_t i = 0;
      for (; i + lane_count <= length; i += lane_count) store(destination + i, load<OutputPack>(output + i));
      if (i != length) store(destination + i, load<OutputPack>(output + i), length % lane_count);
    };

    static_assert(!Operation::stores_probabilities && std::is_void_v<typename Operation::OwnTerms>);
    constexpr bool has_mask = !std::is_void_v<M>;
    RowState<T> rows;
    Block<T> block{{{1, length, 0, has_column_order}, {}, {exps, lane_count}, &rows, problem->scale}};
    block.x = copy_in(get_row(problem->x), x, Operation::input_is_probabilities ? V(0) : -make_infinity<V>());
    block.logits = has_mask ? Matrix<const T>(block.exps) : block.x;
    block.output = {output, lane_count};
    if constexpr (has_mask) {
      const AttentionOperands<T>& attention = *problem->attention;
      copy_in(static_cast<const M*>(attention.mask) + attention.mask_rows.get_run(row).offset + first_key, mask,
              -make_infinity<V>());
      block.mask = {mask, lane_count};
      block.transform = attention.transform;
    }
    if constexpr (Operation::reads_dy) block.dy = copy_in(get_row(problem->dy), dy, 0);
    block.accumulates = Operation::can_accumulate && problem->accumulates;
    if (block.accumulates) copy_in(static_cast<const S*>(get_row(problem->output)), output, 0);
    operation->load_row_operands(rows, [&](const auto& read, T* array) ACTFN_KERNEL_LAMBDA {
      T value = 0;
      read(problem->first_row_index + row, 1, &value);
      store(array, V(value));
    });

    LoadPass<ShortRowKernel, T, std::conditional_t<has_mask, T, void>, false, precision>{}.template run<B>(
        &block, Operation::has_extra_logit ? rows.input : nullptr);
    if constexpr (!Operation::input_is_probabilities) {
      if (block.needs_origin) [[unlikely]] {
        const V origin = RowShift<V>(load<V>(rows.max), block.scale).origin;
        ShortRowKernel::map<V>(block.shape, block.exps, [&](const auto& position) ACTFN_KERNEL_LAMBDA {
          return subtract_origin(position.load(block.logits), origin, block.scale.downscale, block.scale.upscale);
        });
        block.logits = block.exps;
      }
      ExpPass<ShortRowKernel, T, precision>{}.template run<B>(&block);
    }
    if constexpr (!std::is_void_v<typename Operation::Terms>) {
      ThresholdPass<T, Operation::input_is_probabilities, precision>{}.template run<B>(
          &block, static_cast<T>(Operation::Terms::max_dominated_ratio));
      SumPass<ShortRowKernel, T, typename Operation::Terms>{}.template run<B>(&block);
    }
    FinalizePass<Operation, T, precision>{}.template run<B>(&block, operation);
    operation->store_row_operands(rows, [&]<class Element>(const T* array, Element* operand) ACTFN_KERNEL_LAMBDA {
      operand[problem->first_row_index + row] = narrow<Element>(array[0]);
    });
    if constexpr (Operation::has_output) {
      OutputPass<ShortRowKernel, T, Operation, Precision::full>{}.template run<B>(&block, operation);
      copy_out(get_row(problem->output));
    }
  }
};

}  // namespace actfn::detail
