// Copies the operands of a block between the caller's memory and tiles in the workspace.
#pragma once

#include "../simd/dispatch.hpp"
#include "../simd/strided_copy.hpp"
#include "plan.hpp"

namespace actfn::detail {

// Element i of column j of slab s is data[s slab_stride + i axis_stride + j].
template <class S>
struct Operand {
  S* data = nullptr;
  std::size_t slab_stride = 0;
  std::size_t axis_stride = 0;
};

// The part of an operand that one tile holds.
struct TileLayout {
  SoftmaxAlgorithm algorithm;
  std::size_t backend_index;
  std::size_t register_lane_count;
  std::size_t slab_count;
  std::size_t column_count;
  std::size_t length;
  std::size_t stride;         // of the tile
  std::size_t rows_per_lane;  // see TransposeShape; 1 if any operand has padding
};

namespace {

// Copies into the tile if `matrix` is const, and out of it otherwise.
template <class MatrixElement, class S>
ACTFN_HOST_INLINE void copy_tile(MatrixElement* matrix, ByteStrides matrix_strides, S* tile, ByteStrides tile_strides,
                                 CopyShape shape) {
  if constexpr (std::is_const_v<MatrixElement>) {
    copy_strided(matrix, matrix_strides, tile, tile_strides, shape);
  } else {
    copy_strided(tile, tile_strides, matrix, matrix_strides, shape);
  }
}

// Moves element (row, column) of the matrix to tile[column stride + f(row)], or back. The permutation f depends only on
// the row count and the layout, so it is the same for every operand of a block.
template <class MatrixElement, class T>
ACTFN_NOINLINE void transpose_tile(const TileLayout& layout, MatrixElement* matrix, std::size_t matrix_stride,
                                   std::size_t row_count, std::size_t column_count, T* tile) {
  using TileElement = std::conditional_t<std::is_const_v<MatrixElement>, T, const T>;
  const std::size_t lane_count = layout.register_lane_count;
  std::size_t row = 0;
  const auto transpose_rows = [&](std::size_t count, std::size_t rows_per_lane) ACTFN_LAMBDA {
    if (count == 0) return;
    const TransposeShape shape{count, column_count, matrix_stride, layout.stride, rows_per_lane};
    Backends::run_unrolled_on(layout.backend_index, Transpose{}, matrix + row * matrix_stride,
                              static_cast<TileElement*>(tile + row), &shape);
    row += count;
  };
  if (layout.rows_per_lane != 1) {
    transpose_rows(row_count & (0 - layout.rows_per_lane * lane_count), layout.rows_per_lane);
  }
  if (column_count >= quad_size<T> && row_count - row >= lane_count) {
    transpose_rows((row_count - row) & (0 - lane_count), 1);
    if (row == row_count) return;
    row = row_count - lane_count;  // overlaps rows that are already transposed
    transpose_rows(lane_count, 1);
  }
  if (row == row_count) return;
  copy_tile(matrix + row * matrix_stride, {matrix_stride * sizeof(T), sizeof(T)}, tile + row,
            {sizeof(T), layout.stride * sizeof(T)}, {sizeof(T), row_count - row, column_count});
}

// Packs the operand into the tile if it is const, and unpacks it otherwise.
template <class Element, class S>
ACTFN_NOINLINE void transfer_tile(const TileLayout& layout, Operand<Element> operand, S* tile) {
  if constexpr (std::is_const_v<Element>) {
    // ColumnKernel computes on the padding too, so that must hold valid numbers.
    const std::size_t row_count = layout.slab_count * layout.column_count;
    if (layout.stride != row_count && layout.algorithm != SoftmaxAlgorithm::transposed_slabs) {
      static constexpr char zeros[2 * cache_line_bytes] = {};
      copy_strided(zeros, {0}, tile + row_count, {layout.stride * sizeof(S)},
                   {(layout.stride - row_count) * sizeof(S), layout.length});
    }
  }
  if (layout.algorithm == SoftmaxAlgorithm::transposed_rows) {
    return transpose_tile(layout, operand.data, operand.slab_stride, layout.slab_count, layout.length, tile);
  }
  if (layout.algorithm == SoftmaxAlgorithm::transposed_slabs) {
    return transpose_tile(layout, operand.data, operand.axis_stride, layout.length, layout.column_count, tile);
  }
  const std::size_t row_bytes = layout.column_count * sizeof(S);
  copy_tile(operand.data, {operand.slab_stride * sizeof(S), operand.axis_stride * sizeof(S)}, tile,
            {row_bytes, layout.stride * sizeof(S)}, {row_bytes, layout.slab_count, layout.length});
}

}  // namespace
}  // namespace actfn::detail
