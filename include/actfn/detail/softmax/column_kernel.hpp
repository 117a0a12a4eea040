// Traverses a block whose rows are the columns of its matrices, so that each lane holds one row.
#pragma once

#include "reduction.hpp"

namespace actfn::detail {

// The matrices are shape.row_count columns wide, which is a multiple of NarrowPack. V is the pack of the main loop, and
// f takes a Position. RowKernel has the same interface.
struct ColumnKernel : SeparatePassKernel {
  // destination = f. V is a NarrowPack.
  template <IsPack V, class S, class F>
  ACTFN_KERNEL_INLINE static void map(const BlockShape& shape, Matrix<S> destination, const F& f) {
    for (std::size_t i = 0; i < shape.length; ++i) {
      for (ColumnPosition<V> position{i, 0}; position.minor < shape.row_count; position.minor += V::lane_count) {
        position.store(destination, f(position));
      }
    }
  }

  // Reduces f along each row into the RowState arrays `results`, and stores f to `destination`.
  template <IsPack V, class Reduction, class Destination, class F>
  ACTFN_KERNEL_INLINE static void reduce(const BlockShape& shape, typename V::Value* const* results,
                                         Destination destination, const F& f) {
    // A wider pack would not have enough registers for its per-row values and totals.
    using RowPack = NarrowPack<typename V::Backend, typename V::Value, V::precision>;
    for (std::size_t row = 0; row < shape.row_count; row += RowPack::lane_count) {
      const auto total = reduce_in_groups<Reduction>(shape.length, [&](std::size_t i) ACTFN_KERNEL_LAMBDA {
        const ColumnPosition<RowPack> position{i, row};
        const auto term = f(position);
        store_if_requested(position, destination, term);
        return term;
      });
      store_terms(results, row, Reduction::finish_total(total));
    }
  }
};

}  // namespace actfn::detail
