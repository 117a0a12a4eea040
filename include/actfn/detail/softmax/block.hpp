// The data that the passes work on: a block of rows that fits in the L1 cache, and the state of each row.
//
// A row is the set of elements that one softmax covers. In memory it is a row of a matrix (RowKernel) or a column
// (ColumnKernel).
#pragma once

#include "../base/checked_integer.hpp"
#include "../simd/dispatch.hpp"
#include "../simd/load_store.hpp"
#include "logit_scale.hpp"

namespace actfn::detail {

template <class S>
struct Matrix {
  S* data = nullptr;
  std::size_t stride = 0;

  template <std::same_as<const S> Const>
  ACTFN_HOST_INLINE operator Matrix<Const>() const {
    return {data, stride};
  }
};

struct BlockShape {
  std::size_t row_count;
  std::size_t length;
  // RowKernel only. Row i has min(first_row_limit + i, length) elements, and at least 0, as in causal attention.
  std::ptrdiff_t first_row_limit;
  // ShortRowKernel only. Whether it sums in the order of ColumnKernel, or else of RowKernel.
  bool has_column_order = false;

  ACTFN_HOST_INLINE std::size_t get_row_length(std::size_t row) const {
    const std::ptrdiff_t limit = first_row_limit + static_cast<std::ptrdiff_t>(row);
    return limit < 0 ? 0 : min_size(static_cast<std::size_t>(limit), length);
  }
};

// One value for each row of a block. A long row is processed in chunks; the sums are then those of one chunk until the
// engine replaces them with the totals.
template <class T>
struct RowState {
  static constexpr std::size_t capacity = tuning::softmax_row_state_bytes / sizeof(T);
  using Array = T[capacity];

  // From LoadPass.
  alignas(cache_line_bytes) Array max;
  Array exp_offset;  // see RowShift
  Array exp_min_input;
  // From ExpPass.
  Array exp_sum;
  Array exp_sum_error;
  // From ThresholdPass and SumPass.
  Array max_exp;        // the shifted exponential of `max`
  Array exp_threshold;  // max_exp if the maximum dominates the row, else infinity
  Array other_exp_sum;  // of the exponentials under exp_threshold
  Array other_dy_sum;   // of the operation's gradient terms at those elements
  Array max_dy;         // dy at the other elements, summed
  // From OperationSumPass, which also sets other_dy_sum and max_dy.
  Array distance_sum;
  // From the caller, and from the operation's finalize_rows.
  Array input;
  Array weight;
  Array scale;
  Array bias;
  Array max_gradient;
};

template <class T>
struct Workspace {
  alignas(cache_line_bytes) T buffer[tuning::softmax_buffer_bytes / sizeof(T)];
  RowState<T> rows;
};

// The operands of the passes that do not depend on the storage type.
template <class T>
struct ExpBlock {
  BlockShape shape;
  Matrix<const T> logits;  // after conversion and masking
  Matrix<T> exps;          // the shifted exponentials; may be the same memory as `logits`
  RowState<T>* rows;
  LogitScale<T> scale;
  bool needs_origin = false;       // from LoadPass: whether subtract_origin changes any logit
  bool has_dominated_row = false;  // from ThresholdPass
  // ExpPass is compute bound, so it prefetches two operands of later passes. Their strides are in bytes.
  Matrix<const char> prefetched[2] = {};
};

// How LoadPass computes a logit from x and the mask, in the units of the block's LogitScale.
template <class T>
struct LogitTransform {
  T soft_cap_factor = 0;  // with a soft cap, x is first replaced with tanh(soft_cap_factor x)
  MaskScale<T> mask_scale = {};
  bool is_mask_constant = false;  // along each row, so that it has one element for each
};

// An operation leaves the operands that it does not use null.
template <class S, class T = ComputeType<S>>
struct Block : ExpBlock<T> {
  Matrix<const S> x = {};
  Matrix<const void> mask = {};
  Matrix<const S> dy = {};
  Matrix<S> output = {};
  LogitTransform<T> transform = {};
  std::size_t chunk_begin = 0;
  bool accumulates = false;  // whether the result is added to `output`
};

// Copies part of a register to or from a whole one, for rows that are shorter than a register. They are rare, and a
// piecewise access that is inlined at every load and store would take longer to compile than the rest of a pass.
struct PartialLoad {
  template <class B, class S, class T>
  ACTFN_KERNEL_INLINE void run(const S* source, T* lanes, std::size_t count) const {
    store(lanes, load<SinglePack<B, T>>(source, count));
  }
};
struct PartialStore {
  template <class B, class S, class T>
  ACTFN_KERNEL_INLINE void run(S* destination, T* lanes, std::size_t count) const {
    store(destination, load<SinglePack<B, T>>(lanes), count);
  }
};

// How the lanes of a pack relate to the rows of a block.
enum class LaneLayout {
  across_rows,        // the lanes are element `major` of the rows from `minor` on
  along_row,          // the lanes are the elements from `minor` on of row `major`
  along_row_partial,  // the same, but only the first `count` lanes are in the row
};

// The location of one pack in the matrices of a block.
template <IsPack V, LaneLayout layout>
struct Position {
  using Pack = V;
  static constexpr LaneLayout lane_layout = layout;

  std::size_t major;
  std::size_t minor;
  std::size_t count = V::lane_count;

  template <class S>
  ACTFN_KERNEL_INLINE V load(Matrix<S> matrix) const {
    const S* const source = matrix.data + major * matrix.stride + minor;
    if constexpr (layout == LaneLayout::along_row_partial && V::Backend::has_masked_memory) {
      return detail::load<V>(source, count);
    } else if constexpr (layout == LaneLayout::along_row_partial) {
      if (count != V::lane_count) [[unlikely]] {
        typename V::Value lanes[V::lane_count];
        call_kernel<typename V::Backend>(PartialLoad{}, source, &lanes[0], count);
        return detail::load<V>(lanes);
      }
    }
    return detail::load<V>(source);
  }

  template <class S>
  ACTFN_KERNEL_INLINE void store(Matrix<S> matrix, const V& value) const {
    S* const destination = matrix.data + major * matrix.stride + minor;
    if constexpr (layout == LaneLayout::along_row_partial && V::Backend::has_masked_memory) {
      return detail::store(destination, value, count);
    } else if constexpr (layout == LaneLayout::along_row_partial) {
      if (count != V::lane_count) [[unlikely]] {
        typename V::Value lanes[V::lane_count];
        detail::store(lanes, value);
        return call_kernel<typename V::Backend>(PartialStore{}, destination, &lanes[0], count);
      }
    }
    detail::store(destination, value);
  }

  // Loads each lane's entry of an array that has one for each index along a row.
  template <class S>
  ACTFN_KERNEL_INLINE V load_column_value(const S* array) const {
    if constexpr (layout == LaneLayout::across_rows) {
      return widen(array[major]);
    } else {
      return load(Matrix<const S>{array, 0});
    }
  }

  // Loads each lane's entry of a RowState array.
  ACTFN_KERNEL_INLINE V load_row_value(const typename V::Value* array) const {
    if constexpr (layout == LaneLayout::across_rows) {
      return detail::load<V>(array + minor);
    } else {
      return array[major];
    }
  }
};

template <IsPack V>
using ColumnPosition = Position<V, LaneLayout::across_rows>;
template <IsPack V>
using RowPosition = Position<V, LaneLayout::along_row>;
template <IsPack V>
using PartialRowPosition = Position<V, V::lane_count == 1 ? LaneLayout::along_row : LaneLayout::along_row_partial>;

}  // namespace actfn::detail
