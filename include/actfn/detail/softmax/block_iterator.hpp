// Divides a call into blocks and chunks, and points the passes at the operands of each. It does not depend on the
// operation or the back end, so a translation unit has one copy for each storage type.
#pragma once

#include "problem.hpp"

namespace actfn::detail {

// How an operation uses its operands.
struct OperandUsage {
  std::size_t mask_element_size;  // in bytes, or 0 for no mask
  bool stores_logits;             // LoadPass does, because they differ from x
  bool is_causal;
  bool reads_dy;
  bool has_output;
  bool has_probabilities;
  bool rereads_x;  // after the exponentials are stored
  bool output_reads_exps;
};

// The division of a call into blocks. It depends on the shape and the back end, and not on the thread count.
struct SoftmaxPlan {
  std::size_t backend_index;
  std::size_t column_pack_size;  // ColumnKernel's blocks are a multiple of this wide
  std::size_t register_lane_count;
  SoftmaxAlgorithm algorithm;
  std::size_t tile_capacity = 0;
  BlockSize block_size = {};

  ACTFN_HOST_INLINE bool uses_short_row_kernel() const {
    return algorithm == SoftmaxAlgorithm::short_rows || algorithm == SoftmaxAlgorithm::fused_rows;
  }
  ACTFN_HOST_INLINE bool uses_column_kernel() const {
    return algorithm == SoftmaxAlgorithm::transposed_rows || algorithm == SoftmaxAlgorithm::columns;
  }
};

// The indices of the tiles of a packed block. The output replaces x in its tile, unless it is accumulated. So do the
// exponentials, unless they have another type or x is read again.
struct TileIndices {
  std::size_t mask;
  std::size_t dy;
  std::size_t probabilities;
  std::size_t exps;
  std::size_t output;
  std::size_t count = 1;

  ACTFN_HOST_INLINE TileIndices(OperandUsage usage, bool is_16_bit, bool accumulates) {
    mask = usage.mask_element_size != 0 ? count++ : 0;
    dy = usage.reads_dy ? count++ : 0;
    probabilities = usage.has_probabilities ? count++ : 0;
    exps = is_16_bit || usage.rereads_x ? count++ : 0;
    output = accumulates ? count++ : 0;
  }
};

namespace {

// A work item is a contiguous row, or else a block. If not `has_columns`, the algorithm is SoftmaxAlgorithm::rows.
template <class S, bool has_columns>
class BlockIterator {
  using T = ComputeType<S>;

 public:
  Block<S> block;

  ACTFN_HOST_INLINE BlockIterator(const SoftmaxProblem<S>& problem, const SoftmaxPlan& plan, OperandUsage usage,
                                  Workspace<T>& workspace, std::size_t begin, std::size_t end)
      : block{{{}, {}, {}, &workspace.rows, problem.scale}},
        problem_(problem),
        plan_(plan),
        usage_(usage),
        tiles_(usage, Is16Bit<S>, problem.accumulates),
        buffer_(workspace.buffer),
        next_item_(begin),
        end_item_(end) {
    if (problem.attention != nullptr) block.transform = problem.attention->transform;
    block.accumulates = problem.accumulates;
  }

  // Selects the first chunk of the next block. Returns false after the last block.
  ACTFN_NOINLINE bool select_next_block() {
    if (next_item_ == end_item_) return false;
    const BlockSize& size = plan_.block_size;
    std::size_t slab_count = 0;
    if (has_outer_axis()) {
      const std::size_t blocks_per_slab = divide_round_up(problem_.shape.inner, size.column_count);
      slab_ = next_item_ / blocks_per_slab * size.slab_count;
      column_ = next_item_++ % blocks_per_slab * size.column_count;
      slab_count = min_size(size.slab_count, problem_.shape.slab_count - slab_);
    } else {
      slab_ = next_item_;
      slab_count = min_size(size.slab_count, end_item_ - slab_);
      if (problem_.attention != nullptr) slab_count = min_size(slab_count, select_attention_run());
      next_item_ += slab_count;
    }

    const std::size_t column_count = min_size(size.column_count, problem_.shape.inner - column_);
    const std::size_t row_count = slab_count * column_count;
    const std::size_t pack_size = plan_.column_pack_size;
    const std::size_t stride =
        plan_.uses_column_kernel() ? (row_count + pack_size - 1) & (0 - pack_size) : size.chunk_length;
    is_packed_ =
        has_columns && (plan_.algorithm == SoftmaxAlgorithm::columns ? slab_count > 1 || stride != row_count
                                                                     : plan_.algorithm != SoftmaxAlgorithm::rows);
    // Even if only the sums read the exponentials, storing them in the output keeps one array fewer in the L1 cache.
    const bool is_chunked = problem_.shape.length > size.chunk_length;
    keeps_exps_ = !Is16Bit<S> && usage_.has_output && (usage_.output_reads_exps || !is_chunked) && !is_packed() &&
                  !problem_.accumulates && problem_.output.data != problem_.dy.data &&
                  !(usage_.rereads_x && problem_.output.data == problem_.x.data);
    const std::size_t matrix_width = has_outer_axis() ? column_count : problem_.shape.length;
    constexpr std::size_t min_separate_width = tuning::min_separately_transposed_row_bytes / sizeof(S);
    const bool joins_rows = is_packed() && matrix_width < min_separate_width && are_operands_dense(column_count);
    const std::size_t rows_per_lane = joins_rows ? quad_size<S> : 1;
    layout_ = {plan_.algorithm, plan_.backend_index, plan_.register_lane_count, slab_count, column_count, 0,
               stride,          rows_per_lane};
    block.shape.row_count = plan_.uses_column_kernel() ? stride : row_count;  // with the padding
    select_chunk(0);
    return true;
  }

  // Points the block at the elements from `begin` on, and packs its inputs if necessary.
  ACTFN_NOINLINE void select_chunk(std::size_t begin) {
    block.chunk_begin = begin;
    layout_.length = block.shape.length = min_size(plan_.block_size.chunk_length, problem_.shape.length - begin);
    block.shape.first_row_limit = first_row_limit_ - static_cast<std::ptrdiff_t>(begin);
    block.x = bind_input(problem_.x, 0);
    if (usage_.mask_element_size != 0) bind_mask();
    if (usage_.reads_dy) block.dy = bind_input(problem_.dy, tiles_.dy);
    if (usage_.has_output) block.output = bind(problem_.output, tiles_.output);

    const bool has_tiles = has_columns && plan_.algorithm != SoftmaxAlgorithm::rows;
    block.logits = block.exps = {buffer_ + (has_tiles ? tiles_.exps * plan_.tile_capacity : 0), layout_.stride};
    if constexpr (!Is16Bit<S>) {
      if (keeps_exps_) block.logits = block.exps = block.output;
      if (!usage_.stores_logits) block.logits = block.x;
    }

    if (has_tiles) {
      block.prefetched[0].data = block.prefetched[1].data = reinterpret_cast<const char*>(block.exps.data);
    } else {
      const bool is_last_block = slab_ + block.shape.row_count == problem_.shape.slab_count;
      block.prefetched[0] = get_prefetch_address(block.x, is_last_block ? 0 : block.shape.row_count);
      block.prefetched[1] = get_prefetch_address(usage_.reads_dy     ? block.dy
                                                 : usage_.has_output ? block.output
                                                                     : block.x,
                                                 0);
      if (problem_.shape.length > plan_.block_size.chunk_length) {
        block.prefetched[1].data = reinterpret_cast<const char*>(
            reinterpret_cast<std::uintptr_t>(block.prefetched[1].data) + 2 * tuning::prefetch_distance_bytes);
      }
    }
  }

  ACTFN_HOST_INLINE std::size_t get_first_slab() const { return slab_; }
  // Whether the exponentials are stored in the output, so that they outlast their chunk.
  ACTFN_HOST_INLINE bool keeps_exps() const { return keeps_exps_; }

  ACTFN_HOST_INLINE Matrix<S> bind_probabilities() const { return bind(problem_.probabilities, tiles_.probabilities); }

  // Packs the values that the output pass adds to.
  ACTFN_HOST_INLINE void pack_output() const {
    const Operand<S>& output = problem_.output;
    bind_input({output.data, output.slab_stride, output.axis_stride}, tiles_.output);
  }

  // Copies block.output to the caller's memory if it is a tile.
  ACTFN_HOST_INLINE void unpack_output([[maybe_unused]] const Operand<S>& operand) const {
    if constexpr (has_columns) {
      if (is_packed()) transfer_tile(layout_, advance(operand), block.output.data);
    }
  }

  // Sets a RowState array from read(first_row, row_count, values).
  ACTFN_HOST_INLINE void load_row_values(const auto& read, T* array) const {
    const std::size_t row_count = get_row_count();
    std::memset(array + row_count, 0, ((0 - row_count) & (plan_.column_pack_size - 1)) * sizeof(T));
    if (!has_permuted_rows()) return read(get_first_row(), row_count, array);
    T values[RowState<T>::capacity];
    read(get_first_row(), row_count, &values[0]);
    if constexpr (has_columns) transpose_tile(layout_, static_cast<const T*>(values), 1, row_count, 1, array);
  }

  // Copies a RowState array to an operand with one value for each row.
  template <class Element>
  ACTFN_HOST_INLINE void store_row_values(T* array, Element* operand) const {
    const std::size_t row_count = get_row_count();
    [[maybe_unused]] T values[RowState<T>::capacity];
    if constexpr (has_columns) {
      if (has_permuted_rows()) {
        transpose_tile(layout_, &values[0], 1, row_count, 1, array);
        array = values;
      }
    }
    copy_converted(array, row_count, operand + get_first_row());
  }

 private:
  ACTFN_HOST_INLINE bool has_permuted_rows() const {
    return has_columns && plan_.algorithm == SoftmaxAlgorithm::transposed_rows && layout_.rows_per_lane != 1;
  }
  ACTFN_HOST_INLINE std::size_t get_first_row() const {
    return problem_.first_row_index + slab_ * problem_.shape.inner + column_;
  }

  // Selects the mask and the keys of the rows from slab_ on, and returns for how many rows they are regular.
  ACTFN_HOST_INLINE std::size_t select_attention_run() {
    mask_run_ = problem_.attention->mask_rows.get_run(slab_);
    if (!usage_.is_causal) return mask_run_.row_count;
    const KeyRange& keys = problem_.attention->keys;
    const std::size_t query = slab_ % keys.query_count;
    const std::ptrdiff_t limit = keys.get_limit(query);
    const auto window = static_cast<std::ptrdiff_t>(keys.window);
    first_key_ = keys.get_begin(query);
    if (keys.query_count == 1) return mask_run_.row_count;
    key_step_ = limit > window ? 1 : 0;
    first_row_limit_ = key_step_ == 0 ? limit : static_cast<std::ptrdiff_t>(keys.get_end(query) - first_key_);
    // Rows grow until they fill the window, which then slides until it reaches the last key.
    const std::ptrdiff_t last_limit = key_step_ == 0 ? window : static_cast<std::ptrdiff_t>(keys.key_count);
    const std::size_t row_count = limit < last_limit ? static_cast<std::size_t>(last_limit - limit) + 1 : 1;
    return min_size(min_size(row_count, keys.query_count - query), mask_run_.row_count);
  }

  ACTFN_HOST_INLINE void bind_mask() {
    const std::size_t key_stride = block.transform.is_mask_constant ? 0 : 1;
    const std::size_t offset = mask_run_.offset + (first_key_ + block.chunk_begin) * key_stride;
    block.mask = {static_cast<const char*>(problem_.attention->mask) + offset * usage_.mask_element_size,
                  mask_run_.stride + key_step_ * key_stride};
    if constexpr (has_columns) {
      if (!is_packed()) return;
      transfer_tile(layout_, Operand<const S>{static_cast<const S*>(block.mask.data), block.mask.stride, 1},
                    get_tile(tiles_.mask));
      block.mask = {get_tile(tiles_.mask), layout_.stride};
    }
  }

  ACTFN_HOST_INLINE bool has_outer_axis() const { return has_columns && !problem_.shape.has_contiguous_rows; }
  ACTFN_HOST_INLINE std::size_t get_row_count() const { return layout_.slab_count * layout_.column_count; }
  ACTFN_HOST_INLINE bool is_packed() const { return has_columns && is_packed_; }

  ACTFN_HOST_INLINE bool are_operands_dense(std::size_t column_count) const {
    const auto is_dense = [&](const auto& operand) ACTFN_LAMBDA {
      return operand.data == nullptr ||
             (has_outer_axis() ? operand.axis_stride == column_count : operand.slab_stride == problem_.shape.length);
    };
    return is_dense(problem_.x) && (usage_.mask_element_size == 0 || mask_run_.stride == problem_.shape.length) &&
           is_dense(problem_.dy) && is_dense(problem_.output) && is_dense(problem_.probabilities);
  }

  // A tile of 16-bit elements is accessed only by std::memcpy and by SIMD loads and stores, which may alias any type.
  ACTFN_HOST_INLINE S* get_tile(std::size_t index) const {
    return reinterpret_cast<S*>(buffer_ + index * plan_.tile_capacity);
  }

  template <class Element>
  ACTFN_HOST_INLINE Operand<Element> advance(Operand<Element> operand) const {
    operand.data += slab_ * operand.slab_stride + (first_key_ + block.chunk_begin) * operand.axis_stride + column_;
    return operand;
  }

  // Returns the matrix that the passes use for an operand: its tile, or the caller's memory.
  template <class Element>
  ACTFN_HOST_INLINE Matrix<Element> bind(const Operand<Element>& operand, std::size_t tile) const {
    if (is_packed()) return {get_tile(tile), layout_.stride};
    return {advance(operand).data, has_outer_axis() ? operand.axis_stride : operand.slab_stride + key_step_};
  }

  ACTFN_HOST_INLINE Matrix<const S> bind_input(const Operand<const S>& operand, std::size_t tile) const {
    if constexpr (has_columns) {
      if (is_packed()) transfer_tile(layout_, advance(operand), get_tile(tile));
    }
    return bind(operand, tile);
  }

  // The address may be outside the operand, so it is computed as an integer.
  ACTFN_HOST_INLINE static Matrix<const char> get_prefetch_address(Matrix<const S> operand, std::size_t row) {
    const std::size_t stride = operand.stride * sizeof(S);
    return {reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(operand.data) + row * stride), stride};
  }

  const SoftmaxProblem<S>& problem_;
  const SoftmaxPlan& plan_;
  OperandUsage usage_;
  TileIndices tiles_;
  T* buffer_;
  std::size_t next_item_;
  std::size_t end_item_;
  std::size_t slab_ = 0;
  std::size_t column_ = 0;
  BroadcastIndex::Run mask_run_{};
  std::ptrdiff_t first_row_limit_ = max_element_count;
  std::size_t first_key_ = 0;
  std::size_t key_step_ = 0;  // 1 if each row's first key is one after the previous row's, as in a sliding window
  TileLayout layout_{};
  bool is_packed_ = false;
  bool keeps_exps_ = false;
};

}  // namespace
}  // namespace actfn::detail
