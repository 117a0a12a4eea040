// Transposition between a matrix with short rows and a tile, in which each row of the matrix is one lane.
#pragma once

#include "../base/checked_integer.hpp"
#include "../base/tuning.hpp"
#include "pack.hpp"

namespace actfn::detail {

// The element count of a quad, which is 128 bits.
template <class S>
inline constexpr std::size_t quad_size = 16 / sizeof(S);

// Back ends that do not unroll, and unoptimised builds, do not transpose, which saves compile time.
template <class B>
inline constexpr bool transposes_rows = unroll_count<B> > 1;

struct TransposeShape {
  std::size_t row_count;  // a positive multiple of rows_per_lane times a register's lane count
  std::size_t column_count;
  std::size_t matrix_stride;
  std::size_t tile_stride;
  // 1, which needs at least a quad of columns; or a multiple of quad_size, which needs a matrix without padding. In
  // that case a lane reads consecutive rows as one run of whole quads, and row rows_per_lane l + k goes to lane l of
  // register k.
  std::size_t rows_per_lane;
};

// Transposes the square matrix that the registers load_register(i) hold in each of their quads.
template <class B, class T, class Load, class Store>
ACTFN_KERNEL_INLINE void transpose_quads(const Load& load_register, const Store& store_register) {
  using Reg = typename B::template Reg<T>;
  const Reg a = load_register(0);
  const Reg b = load_register(1);
  if constexpr (quad_size<T> == 2) {
    store_register(0, B::zip_low(a, b));
    store_register(1, B::zip_high(a, b));
  } else {
    const Reg c = load_register(2);
    const Reg d = load_register(3);
    const Reg low[] = {B::zip_low(a, b), B::zip_low(c, d)};
    const Reg high[] = {B::zip_high(a, b), B::zip_high(c, d)};
    store_register(0, B::template interleave<8, false>(low[0], low[1]));
    store_register(1, B::template interleave<8, true>(low[0], low[1]));
    store_register(2, B::template interleave<8, false>(high[0], high[1]));
    store_register(3, B::template interleave<8, true>(high[0], high[1]));
  }
}

// Transposes into the tile if `matrix` is const, and out of it otherwise. 16-bit elements are transposed in pairs.
struct Transpose {
  template <class B, class MatrixElement, class TileElement>
  ACTFN_KERNEL_INLINE void run(MatrixElement* matrix, TileElement* tile, const TransposeShape* argument) const {
    using T = std::conditional_t<sizeof(MatrixElement) == 8, double, float>;
    using Reg = typename B::template Reg<T>;
    using Word = std::conditional_t<std::is_const_v<MatrixElement>, const T, T>;
    using Byte = std::conditional_t<std::is_const_v<MatrixElement>, const char, char>;
    if constexpr (transposes_rows<B>) {
      constexpr std::size_t quad = quad_size<MatrixElement>;
      const TransposeShape shape = *argument;
      const std::size_t run_length = shape.rows_per_lane * shape.column_count;
      const std::size_t run_stride_bytes = shape.rows_per_lane * shape.matrix_stride * sizeof(MatrixElement);
      // The stride between the quads of a register, in T: quad_size<T> runs.
      const std::size_t quad_stride = run_stride_bytes * quad_size<T> / sizeof(T);
      std::size_t column = 0;  // of the next element of a run
      TileElement* first_column = tile;
      for (std::size_t next = 0; next < run_length; next += quad) {
        const std::size_t start = min_size(next, run_length - quad);  // the last quad overlaps the previous one
        column -= next - start;
        TileElement* columns[quad];
        ACTFN_UNROLL
        for (TileElement*& pointer : columns) {
          pointer = first_column + column * shape.tile_stride;
          if (++column == shape.column_count) column = 0, first_column += Reg::lane_count;
        }
        Byte* runs = reinterpret_cast<Byte*>(matrix + start);
        const auto get_run = [&](std::size_t i)
                                 ACTFN_KERNEL_LAMBDA { return reinterpret_cast<Word*>(runs + i * run_stride_bytes); };
        for (std::size_t row = 0;; runs += Reg::lane_count * run_stride_bytes) {
          if constexpr (std::is_const_v<MatrixElement>) {
            transpose_quads<B, T>(
                [&](std::size_t i) ACTFN_KERNEL_LAMBDA { return B::load_quads(get_run(i), quad_stride); },
                [&](std::size_t i, const Reg& x) ACTFN_KERNEL_LAMBDA { store_column<B>(columns, row, i, x); });
          } else {
            transpose_quads<B, T>(
                [&](std::size_t i) ACTFN_KERNEL_LAMBDA { return load_column<B, Reg>(columns, row, i); },
                [&](std::size_t i, const Reg& x) ACTFN_KERNEL_LAMBDA { B::store_quads(get_run(i), quad_stride, x); });
          }
          if ((row += shape.rows_per_lane * Reg::lane_count) == shape.row_count) break;
        }
      }
    }
  }

 private:
  // Register i of a transposed quad is one column of the tile, or two for 16-bit elements.
  template <class B, class Reg, class S>
  ACTFN_KERNEL_INLINE static void store_column(S* const* columns, std::size_t row, std::size_t i, const Reg& x) {
    if constexpr (sizeof(S) == 2) {
      B::store_16_bit(columns[2 * i] + row, B::narrow_high_16_bits(B::template shift_left<16>(x)));
      B::store_16_bit(columns[2 * i + 1] + row, B::narrow_high_16_bits(x));
    } else {
      B::store(columns[i] + row, x);
    }
  }
  template <class B, class Reg, class S>
  ACTFN_KERNEL_INLINE static Reg load_column(const S* const* columns, std::size_t row, std::size_t i) {
    if constexpr (sizeof(S) == 2) {
      const Reg low = B::widen_to_high_16_bits(B::load_16_bit(columns[2 * i] + row));
      const Reg high = B::widen_to_high_16_bits(B::load_16_bit(columns[2 * i + 1] + row));
      return B::bit_or(B::template shift_right<16>(low), high);
    } else {
      return B::load(columns[i] + row);
    }
  }
};

}  // namespace actfn::detail
