// Copies short rows between strided matrices, with the baseline instruction set.
#pragma once

#include <cstddef>
#include <cstring>

#include "../base/attributes.hpp"

namespace actfn::detail {
namespace {

// `row_count` rows of `row_bytes`, in `batch_count` matrices.
struct CopyShape {
  std::size_t row_bytes;
  std::size_t row_count;
  std::size_t batch_count = 1;
};

struct ByteStrides {
  std::size_t row;
  std::size_t batch = 0;
};

// Copies each row in moves of `move_bytes` <= row_bytes. The last move of a row overlaps the previous one.
template <std::size_t move_bytes, bool has_two_moves>
ACTFN_HOST_INLINE void copy_in_moves(const char* source, ByteStrides source_strides, char* destination,
                                     ByteStrides destination_strides, CopyShape shape) {
  const std::size_t last = shape.row_bytes - move_bytes;
  for (std::size_t batch = 0; batch < shape.batch_count; ++batch) {
    const char* from = source + batch * source_strides.batch;
    char* to = destination + batch * destination_strides.batch;
    for (std::size_t row = shape.row_count;; from += source_strides.row, to += destination_strides.row) {
      for (std::size_t offset = 0; has_two_moves ? offset == 0 : offset < last; offset += move_bytes) {
        std::memcpy(to + offset, from + offset, move_bytes);
      }
      std::memcpy(to + last, from + last, move_bytes);
      if (--row == 0) break;
    }
  }
}

// Requires row_bytes >= 2 and row_count >= 1. std::memcpy would take a call and a size dispatch for each row.
[[maybe_unused]] ACTFN_NOINLINE ACTFN_OPTIMIZE_IN_DEBUG void copy_strided(const void* source,
                                                                          ByteStrides source_strides, void* destination,
                                                                          ByteStrides destination_strides,
                                                                          CopyShape shape) {
  const auto* const from = static_cast<const char*>(source);
  auto* const to = static_cast<char*>(destination);
  if (shape.row_bytes > 64) return copy_in_moves<64, false>(from, source_strides, to, destination_strides, shape);
  if (shape.row_bytes > 32) return copy_in_moves<32, true>(from, source_strides, to, destination_strides, shape);
  if (shape.row_bytes > 16) return copy_in_moves<16, true>(from, source_strides, to, destination_strides, shape);
  if (shape.row_bytes > 8) return copy_in_moves<8, true>(from, source_strides, to, destination_strides, shape);
  if (shape.row_bytes > 4) return copy_in_moves<4, true>(from, source_strides, to, destination_strides, shape);
  copy_in_moves<2, true>(from, source_strides, to, destination_strides, shape);
}

// Strides are in elements.
template <class S>
ACTFN_HOST_INLINE void copy_rows(const S* source, std::size_t source_stride, S* destination,
                                 std::size_t destination_stride, std::size_t row_count, std::size_t column_count) {
  copy_strided(source, {source_stride * sizeof(S)}, destination, {destination_stride * sizeof(S)},
               {column_count * sizeof(S), row_count});
}

}  // namespace
}  // namespace actfn::detail
