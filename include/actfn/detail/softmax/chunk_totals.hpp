// The sums of rows that are longer than a block.
#pragma once

#include "../math/compensated_sum.hpp"
#include "plan.hpp"

namespace actfn::detail {

// The RowState arrays that the passes of an operation set, as a range of indices into the list in for_each_sum.
struct ChunkSums {
  std::size_t begin;
  std::size_t end;
  bool has_exp_sum_error;
};

namespace {

// Accumulates the sums in a RowState over the chunks.
template <class T>
class ChunkTotals {
 public:
  ACTFN_HOST_INLINE ChunkTotals(ChunkSums sums, std::size_t row_count) : sums_(sums), row_count_(row_count) {}

  ACTFN_NOINLINE void add(RowState<T>& rows) {
    using Lane = SinglePack<Portable, T>;
    for_each_sum(rows, [&](T& sum, std::size_t k, std::size_t row) ACTFN_LAMBDA {
      CompensatedSum<Lane> total{sum, k == 0 && sums_.has_exp_sum_error ? rows.exp_sum_error[row] : 0};
      if (!is_empty_) total = total + CompensatedSum<Lane>{high_[k][row], low_[k][row]};
      // Renormalising keeps `low` small enough for its own rounding errors to be negligible.
      total = two_sum(total.high, total.low);
      high_[k][row] = to_scalar(total.high);
      low_[k][row] = to_scalar(total.low);
    });
    is_empty_ = false;
  }

  // Replaces the last chunk's sums with the totals.
  ACTFN_NOINLINE void store(RowState<T>& rows) const {
    for_each_sum(rows, [&](T& sum, std::size_t k, std::size_t row) ACTFN_LAMBDA {
      sum = high_[k][row];
      rows.exp_sum_error[row] = 0;
    });
  }

 private:
  template <class F>
  ACTFN_HOST_INLINE void for_each_sum(RowState<T>& rows, const F& f) const {
    T* const arrays[] = {rows.exp_sum, rows.other_exp_sum, rows.other_dy_sum, rows.max_dy, rows.distance_sum};
    for (std::size_t k = sums_.begin; k < sums_.end; ++k) {
      for (std::size_t row = 0; row < row_count_; ++row) f(arrays[k][row], k, row);
    }
  }

  ChunkSums sums_;
  std::size_t row_count_;
  bool is_empty_ = true;
  T high_[5][max_chunked_row_count<T>];
  T low_[5][max_chunked_row_count<T>];
};

}  // namespace
}  // namespace actfn::detail
