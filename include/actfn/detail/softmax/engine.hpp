// The softmax engine: it plans a call, and runs the passes on each block. docs/design.md gives an overview.
#pragma once

#include "block_iterator.hpp"
#include "chunk_totals.hpp"
#include "column_kernel.hpp"
#include "operations.hpp"
#include "row_kernel.hpp"
#include "short_row_kernel.hpp"
#include "strip_kernel.hpp"

namespace actfn::detail {

struct BackendShape {
  std::size_t register_lane_count;
  std::size_t column_pack_size;
  bool has_transposition;
};

template <class T>
struct BackendShapes {
  // Indexed by Backends::get_index().
  template <class... B>
  struct Table {
    static constexpr BackendShape entries[] = {
        {}, {SinglePack<B, T>::lane_count, NarrowPack<B, T>::lane_count, transposes_rows<B>}...};
  };
};

namespace {

// The engine is not a template on a back end. It calls each pass through that pass's dispatch table. M is the
// element type of the mask, or void.
template <class S, class M, class Operation, EngineOptions options>
class SoftmaxEngine {
  using T = ComputeType<S>;
  using Terms = typename Operation::Terms;
  using OwnTerms = typename Operation::OwnTerms;
  using Iterator = BlockIterator<S, options.has_columns>;
  static constexpr Precision precision = sizeof(T) == 8 ? Precision::full : options.precision;
  static constexpr bool has_mask = !std::is_void_v<M>;
  static constexpr OperandUsage usage{.mask_element_size = has_mask ? sizeof(std::conditional_t<has_mask, M, S>) : 0,
                                      .stores_logits = has_mask || options.has_soft_cap || Is16Bit<S>,
                                      .is_causal = options.is_causal,
                                      .reads_dy = Operation::reads_dy,
                                      .has_output = Operation::has_output,
                                      .has_probabilities = Operation::stores_probabilities,
                                      .rereads_x = Operation::rereads_x,
                                      .output_reads_exps = Operation::output_reads_exps};
  // ShortRowKernel takes long to compile for an operation with a SumPass, which has it only in place of a tile.
  static constexpr bool has_short_row_kernel =
      ACTFN_OPTIMIZED_BUILD && !options.has_soft_cap &&
      (std::is_void_v<Terms> || (!options.has_columns && options.allows_transposition));
  static constexpr bool has_strip_kernel = std::same_as<Operation, SoftmaxForward> && options.has_columns &&
                                           !has_mask && !options.has_soft_cap && !Is16Bit<S>;
  static_assert(!options.has_columns ||
                (options.allows_transposition && !options.is_causal && (!has_mask || std::same_as<M, S>)));

 public:
  ACTFN_HOST_INLINE SoftmaxEngine(const SoftmaxProblem<S>& problem, const Operation& operation)
      : problem_(problem), operation_(operation), plan_(make_plan(problem, get_usage(operation))) {}

  template <class Executor>
  ACTFN_HOST_INLINE void run(const Executor& executor) const {
    const SoftmaxShape& shape = problem_.shape;
    std::size_t item_count = shape.slab_count;
    std::size_t item_size = shape.length;
    if (options.has_columns && !shape.has_contiguous_rows) {
      const BlockSize& size = plan_.block_size;
      item_count = divide_round_up(shape.slab_count, size.slab_count) * divide_round_up(shape.inner, size.column_count);
      item_size *= size.slab_count * size.column_count;
    }
    executor.parallel_for(item_count, item_size, [this](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
      if constexpr (has_short_row_kernel) {
        if (plan_.uses_short_row_kernel()) return process_short_rows(begin, end);
      }
      if constexpr (has_strip_kernel) begin += process_strips(begin, end);
      if (begin != end) process_items(begin, end);
    });
  }

 private:
  ACTFN_HOST_INLINE static bool uses_own_terms([[maybe_unused]] const Operation& operation) {
    if constexpr (!std::is_void_v<OwnTerms>) return operation.own_terms.is_used();
    return false;
  }

  ACTFN_HOST_INLINE static OperandUsage get_usage(const Operation& operation) {
    OperandUsage call_usage = usage;
    call_usage.rereads_x |= uses_own_terms(operation);
    return call_usage;
  }

  ACTFN_HOST_INLINE static SoftmaxPlan make_plan(const SoftmaxProblem<S>& problem, OperandUsage call_usage) {
    const std::size_t backend_index = Backends::get_index();
    const BackendShape backend = Backends::Apply<BackendShapes<T>::template Table>::entries[backend_index];
    constexpr std::size_t line_size = cache_line_bytes / sizeof(T);
    constexpr std::size_t buffer_size = tuning::softmax_buffer_bytes / sizeof(T);
    // The limit on transposition must not depend on whether this call has a column kernel, because the bits do not.
    const std::size_t tile_count =
        TileIndices(call_usage, Is16Bit<S>, Operation::can_accumulate && problem.accumulates).count;
    SoftmaxCapabilities capabilities{backend.column_pack_size, buffer_size / tile_count / line_size * line_size,
                                     backend.has_transposition, options.has_columns, has_short_row_kernel};
    SoftmaxShape shape = problem.shape;
    shape.allows_transposition &= options.allows_transposition;
    if constexpr (options.is_causal) capabilities.has_short_row_kernel &= problem.attention->keys.query_count == 1;
    if constexpr (has_mask) {
      if (problem.attention->transform.is_mask_constant)
        shape.allows_transposition = capabilities.has_short_row_kernel = false;
      // A block is within one run of the mask.
      if (shape.allows_transposition && shape.length <= tuning::max_transposed_row_elements) {
        shape.slab_count = min_size(shape.slab_count, problem.attention->mask_rows.get_run(0).row_count);
      }
    }
    SoftmaxPlan plan{backend_index, backend.column_pack_size, backend.register_lane_count,
                     select_algorithm(shape, capabilities)};
    if (plan.uses_short_row_kernel()) return plan;
    if constexpr (!options.has_columns) plan.algorithm = SoftmaxAlgorithm::rows;  // lets the compiler drop the others
    plan.tile_capacity = plan.algorithm == SoftmaxAlgorithm::rows ? buffer_size : capabilities.tile_capacity;
    plan.block_size = select_block_size<S>(plan.algorithm, shape, backend.register_lane_count, plan.tile_capacity);
    return plan;
  }

  ACTFN_HOST_INLINE void process_short_rows(std::size_t begin, std::size_t end) const {
    for (std::size_t row = begin; row < end; ++row) {
      Backends::run_unrolled_on(plan_.backend_index, ShortRowTask<S, M, Operation, precision, options.is_causal>{},
                                &problem_, &operation_, row, plan_.algorithm == SoftmaxAlgorithm::short_rows);
    }
    clear_hidden_outputs(begin, end);
  }

  // Returns the number of rows from `begin` on that it has processed.
  ACTFN_HOST_INLINE std::size_t process_strips(std::size_t begin, std::size_t end) const {
    const std::size_t length = problem_.shape.length;
    if (plan_.algorithm != SoftmaxAlgorithm::transposed_rows || problem_.x.slab_stride != length ||
        problem_.output.slab_stride != length) {
      return 0;
    }
    const std::size_t row_count = count_strip_rows<T>(end - begin, length, plan_.register_lane_count);
    if (row_count != 0) {
      Backends::run_unrolled_on(plan_.backend_index, StripTask<precision>{}, problem_.x.data + begin * length,
                                problem_.output.data + begin * length, row_count * length, length, &problem_.scale);
    }
    return row_count;
  }

  ACTFN_NOINLINE void process_items(std::size_t begin, std::size_t end) const {
    Workspace<T> workspace;
    Iterator iterator(problem_, plan_, get_usage(operation_), workspace, begin, end);
    while (iterator.select_next_block()) process_block(iterator);
  }

  // Rows that are longer than a chunk take three sweeps: for the maximum, for the sums, and for the output. The last
  // runs backwards, so it starts with the data that is still in the cache. It recomputes the exponentials unless they
  // are kept in the output.
  ACTFN_HOST_INLINE void process_block(Iterator& iterator) const {
    Block<S>& block = iterator.block;
    RowState<T>& rows = *block.rows;
    const std::size_t length = problem_.shape.length;
    const std::size_t chunk_length = plan_.block_size.chunk_length;
    operation_.load_row_operands(
        rows, [&](const auto& read, T* array) ACTFN_LAMBDA { iterator.load_row_values(read, array); });
    run_load_pass(block, Operation::has_extra_logit ? rows.input : nullptr);
    if (length <= chunk_length) [[likely]] {
      compute_exps(block);
      compute_sums(block);
    } else {
      for (std::size_t begin = chunk_length; begin < length; begin += chunk_length) {
        iterator.select_chunk(begin);
        run_load_pass(block, rows.max);
      }
      compute_totals(iterator);
    }

    Backends::run_on(plan_.backend_index, FinalizePass<Operation, T, precision>{},
                     static_cast<const ExpBlock<T>*>(&block), &operation_);
    operation_.store_row_operands(
        rows, [&](T* array, auto* operand) ACTFN_LAMBDA { iterator.store_row_values(array, operand); });

    if constexpr (Operation::has_output) {
      while (true) {
        store_outputs(iterator);
        if (block.chunk_begin == 0) break;
        iterator.select_chunk(block.chunk_begin - chunk_length);
        if (Operation::output_reads_exps && !iterator.keeps_exps()) recompute_exps(iterator);
      }
      clear_hidden_outputs(iterator.get_first_slab(), iterator.get_first_slab() + block.shape.row_count);
    }
  }

  ACTFN_HOST_INLINE void compute_totals(Iterator& iterator) const {
    constexpr bool has_exp_sum = !Operation::input_is_probabilities;
    Block<S>& block = iterator.block;
    ChunkTotals<T> totals({has_exp_sum ? 0U : 1U,
                           uses_own_terms(operation_) ? 5U
                           : std::is_void_v<Terms>    ? 1U
                                                      : 4U,
                           has_exp_sum && precision == Precision::full},
                          block.shape.row_count);
    bool has_dominated_row = false;
    for (std::size_t begin = 0; begin < problem_.shape.length; begin += plan_.block_size.chunk_length) {
      iterator.select_chunk(begin);
      recompute_exps(iterator);
      compute_sums(block);
      has_dominated_row |= block.has_dominated_row;
      totals.add(*block.rows);
    }
    totals.store(*block.rows);
    block.has_dominated_row = has_dominated_row;
  }

  // Logits that the first sweep converted or masked have been overwritten, unless they are kept in the output.
  ACTFN_HOST_INLINE void recompute_exps(Iterator& iterator) const {
    if (usage.stores_logits && !iterator.keeps_exps()) run_load_pass(iterator.block, iterator.block.rows->max);
    compute_exps(iterator.block);
  }

  ACTFN_HOST_INLINE void run_load_pass(Block<S>& block, const T* previous_max) const {
    run_pass<LoadPass<RowKernel, S, M, options.has_soft_cap, precision>,
             LoadPass<ColumnKernel, S, M, options.has_soft_cap, precision>>(&block, previous_max);
  }

  ACTFN_HOST_INLINE void compute_exps([[maybe_unused]] ExpBlock<T>& block) const {
    if constexpr (!Operation::input_is_probabilities) {
      const ExpBlock<T>* const argument = &block;
      if (block.needs_origin) [[unlikely]] {
        Backends::run_on(plan_.backend_index, OriginPass<T>{}, argument, plan_.uses_column_kernel());
        block.logits = block.exps;
      }
      run_pass<ExpPass<RowKernel, T, precision>, ExpPass<ColumnKernel, T, precision>>(argument);
    }
  }

  ACTFN_HOST_INLINE void compute_sums([[maybe_unused]] Block<S>& block) const {
    if constexpr (!std::is_void_v<Terms>) {
      Backends::run_on(plan_.backend_index, ThresholdPass<T, Operation::input_is_probabilities, precision>{},
                       static_cast<ExpBlock<T>*>(&block), static_cast<T>(Terms::max_dominated_ratio));
      run_pass<SumPass<RowKernel, S, Terms>, SumPass<ColumnKernel, S, Terms>>(static_cast<const Block<S>*>(&block));
    }
    if constexpr (!std::is_void_v<OwnTerms>) {
      if (!uses_own_terms(operation_)) return;
      run_pass<OperationSumPass<RowKernel, S, OwnTerms>, OperationSumPass<ColumnKernel, S, OwnTerms>>(
          static_cast<const Block<S>*>(&block), &operation_.own_terms);
    }
  }

  ACTFN_HOST_INLINE void store_outputs(Iterator& iterator) const {
    Block<S>& block = iterator.block;
    if constexpr (Operation::stores_probabilities) {
      const Matrix<S> output = block.output;
      block.output = iterator.bind_probabilities();
      run_output_pass(block, SoftmaxForward{});
      iterator.unpack_output(problem_.probabilities);
      block.output = output;
    }
    if (Operation::can_accumulate && problem_.accumulates) iterator.pack_output();
    run_output_pass(block, get_output_operation(operation_));
    iterator.unpack_output(problem_.output);
  }

  ACTFN_HOST_INLINE void clear_hidden_outputs([[maybe_unused]] std::size_t begin_row,
                                              [[maybe_unused]] std::size_t end_row) const {
    if constexpr (options.is_causal) {
      const KeyRange& keys = problem_.attention->keys;
      if (problem_.accumulates) return;
      std::size_t query = begin_row < keys.query_count ? begin_row : begin_row % keys.query_count;
      // Without padding, the end of one row and the start of the next are one run.
      S* run_begin = nullptr;
      S* run_end = nullptr;
      const auto clear_run = [&]() ACTFN_LAMBDA {
        if (run_begin != run_end)
          std::memset(static_cast<void*>(run_begin), 0, static_cast<std::size_t>(run_end - run_begin) * sizeof(S));
      };
      for (std::size_t row = begin_row; row < end_row; ++row, query = query + 1 == keys.query_count ? 0 : query + 1) {
        S* const output = problem_.output.data + row * problem_.output.slab_stride;
        if (output != run_end) clear_run(), run_begin = output;
        run_end = output + keys.get_begin(query);
        clear_run();
        run_begin = output + keys.get_end(query);
        run_end = output + keys.key_count;
      }
      clear_run();
    }
  }

  template <class OutputOperation>
  ACTFN_HOST_INLINE void run_output_pass(const Block<S>& block, const OutputOperation& operation) const {
    constexpr Precision rounding = precision == Precision::bfloat ? precision : Precision::full;
    run_pass<OutputPass<RowKernel, S, OutputOperation, rounding>,
             OutputPass<ColumnKernel, S, OutputOperation, rounding>>(&block, &operation);
  }

  template <class RowPass, class ColumnPass, class... Args>
  ACTFN_HOST_INLINE void run_pass(Args... args) const {
    if constexpr (options.has_columns) {
      if (plan_.uses_column_kernel()) return Backends::run_on(plan_.backend_index, ColumnPass{}, args...);
    }
    Backends::run_on(plan_.backend_index, RowPass{}, args...);
  }

  const SoftmaxProblem<S>& problem_;
  const Operation& operation_;
  SoftmaxPlan plan_;
};

}  // namespace

// The entry point of every operation of the softmax family.
template <EngineOptions options, class M = void, class Executor, class S, class Operation>
ACTFN_HOST_INLINE void run_softmax_engine(const Executor& executor, const SoftmaxProblem<S>& problem,
                                          const Operation& operation) {
  SoftmaxEngine<S, M, Operation, options>(problem, operation).run(executor);
}

}  // namespace actfn::detail
