// The choice of an algorithm and a block size for a shape.
#pragma once

#include "../simd/transpose.hpp"
#include "block.hpp"

namespace actfn::detail {

// `slab_count` matrices of length x inner elements. Each column of a slab is one row of the softmax.
struct SoftmaxShape {
  std::size_t slab_count;
  std::size_t length;
  std::size_t inner;
  bool has_contiguous_rows;  // inner is 1, and the elements of a row are adjacent
  bool allows_transposition = true;
};

struct SoftmaxCapabilities {
  std::size_t column_pack_size;  // the least row count of a transposed block
  std::size_t tile_capacity;
  bool has_transposition;
  bool has_column_kernel;
  bool has_short_row_kernel;
};

enum class SoftmaxAlgorithm {
  rows,              // RowKernel on the caller's memory
  short_rows,        // a few short rows: ShortRowKernel on each
  fused_rows,        // one or two longer rows: the same kernel, with RowKernel's order of summation
  transposed_rows,   // short rows: transpose a block of them, then ColumnKernel
  columns,           // ColumnKernel, on the caller's memory or, for narrow slabs, on a copy of several side by side
  transposed_slabs,  // long, narrow slabs: transpose a slab, then RowKernel
};

ACTFN_HOST_INLINE constexpr SoftmaxAlgorithm select_algorithm(const SoftmaxShape& shape,
                                                              SoftmaxCapabilities capabilities) {
  if (!shape.has_contiguous_rows) {
    const bool transposes = capabilities.has_transposition && shape.allows_transposition &&
                            shape.length >= tuning::min_transposed_slab_length &&
                            shape.inner <= tuning::max_transposed_slab_width;
    return transposes ? SoftmaxAlgorithm::transposed_slabs : SoftmaxAlgorithm::columns;
  }
  if (!capabilities.has_transposition || shape.length == 0) return SoftmaxAlgorithm::rows;
  // This test does not depend on the row count. The two algorithms on each side of it give the same bits.
  if (!shape.allows_transposition || shape.length > tuning::max_transposed_row_elements ||
      shape.length * capabilities.column_pack_size > capabilities.tile_capacity) {
    const bool fuses = capabilities.has_short_row_kernel && shape.slab_count <= tuning::max_fused_row_count &&
                       shape.length <= tuning::max_fused_row_elements;
    return fuses ? SoftmaxAlgorithm::fused_rows : SoftmaxAlgorithm::rows;
  }
  const bool transposes = capabilities.has_column_kernel &&
                          (shape.slab_count >= tuning::min_transposed_row_count || !capabilities.has_short_row_kernel);
  return transposes ? SoftmaxAlgorithm::transposed_rows : SoftmaxAlgorithm::short_rows;
}

// Returns how many of `row_count` transposed rows without padding the forward softmax gives to StripTask.
template <class T>
ACTFN_HOST_INLINE constexpr std::size_t count_strip_rows(std::size_t row_count, std::size_t length,
                                                         std::size_t lane_count) {
  const std::size_t strip_row_count = quad_size<T> * lane_count;  // a power of two
  const bool uses_strips =
      length <= tuning::max_strip_row_elements && row_count >= tuning::min_strip_count * strip_row_count;
  return uses_strips ? row_count & (0 - strip_row_count) : 0;
}

// A block is `slab_count` slabs, or `column_count` columns of one. Rows longer than `chunk_length` are processed in
// chunks of that length.
struct BlockSize {
  std::size_t slab_count;
  std::size_t column_count;
  std::size_t chunk_length;
};

// The most rows that a block has if they are chunked.
template <class T>
inline constexpr std::size_t max_chunked_row_count = 128 / sizeof(T);

// `capacity` is the element count of one tile or buffer.
template <class S, class T = ComputeType<S>>
ACTFN_HOST_INLINE constexpr BlockSize select_block_size(SoftmaxAlgorithm algorithm, const SoftmaxShape& shape,
                                                        std::size_t lane_count, std::size_t capacity) {
  constexpr std::size_t max_row_count = RowState<T>::capacity;
  constexpr std::size_t line_size = cache_line_bytes / sizeof(T);
  const std::size_t padded_length = divide_round_up(max_size(shape.length, 1), line_size) * line_size;
  // The lane count is a power of two.
  const auto round_down = [](std::size_t n, std::size_t multiple) ACTFN_LAMBDA { return n & (0 - multiple); };

  if (algorithm == SoftmaxAlgorithm::rows) {
    if (padded_length > capacity) return {1, 1, capacity};
    if (shape.slab_count == 1) return {1, 1, padded_length};  // avoids the division
    const std::size_t count = min_size(tuning::softmax_row_block_bytes / sizeof(T), capacity) / padded_length;
    return {count > lane_count ? min_size(round_down(count, lane_count), max_row_count) : max_size(count, 1), 1,
            padded_length};
  }

  if (algorithm == SoftmaxAlgorithm::transposed_slabs) {
    const std::size_t count = min_size(capacity / padded_length, max_row_count);
    if (count >= shape.inner) return {1, shape.inner, padded_length};
    if (count >= quad_size<S>) return {1, round_down(count, quad_size<S>), padded_length};
    const std::size_t column_count = min_size(shape.inner, line_size);
    return {1, column_count, round_down(capacity / column_count, line_size)};
  }

  const std::size_t count = min_size(capacity / shape.length, max_row_count);
  if (algorithm == SoftmaxAlgorithm::transposed_rows) {
    const std::size_t run_row_count = max_size(quad_size<S>, 4) * lane_count;
    return {round_down(count, count >= run_row_count ? run_row_count : 2 * lane_count), 1, shape.length};
  }
  // If the rows are chunked in any case, a wider block reads more of each page.
  const std::size_t pack_size = 4 * lane_count;
  const std::size_t width = count >= pack_size ? round_down(count, pack_size) : max_chunked_row_count<T>;
  return {max_size(width / shape.inner, 1), min_size(width, shape.inner), min_size(shape.length, capacity / width)};
}

}  // namespace actfn::detail
