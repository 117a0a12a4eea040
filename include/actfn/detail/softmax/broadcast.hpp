// Operands that are broadcast over the rows of a call, and the keys that each row of causal attention sees.
#pragma once

#include "../tensor/axis.hpp"

namespace actfn::detail {

// Maps a row's index to its offset in an operand. The dimensions are listed from the innermost, and one that is
// broadcast has a stride of 0. The rows beyond their product repeat.
class BroadcastIndex {
 public:
  // Adds the next outer dimension, which is merged with the previous one if their strides allow.
  ACTFN_HOST_INLINE void add_dimension(std::size_t extent, std::size_t stride) {
    if (extent == 1) return;
    if (rank_ != 0 && strides_[rank_ - 1] * extents_[rank_ - 1] == stride) {
      extents_[rank_ - 1] *= extent;
    } else {
      extents_[rank_] = extent;
      strides_[rank_++] = stride;
    }
  }

  // A run is a sequence of rows whose offsets are a constant stride apart.
  struct Run {
    std::size_t offset;
    std::size_t stride;
    std::size_t row_count;
  };

  // Returns the run that starts at `row`.
  ACTFN_HOST_INLINE Run get_run(std::size_t row) const {
    Run run{0, rank_ == 0 ? 0 : strides_[0], max_element_count};
    for (std::size_t i = 0; i < rank_; ++i) {
      const std::size_t quotient = row < extents_[i] ? 0 : row / extents_[i];
      const std::size_t index = row - quotient * extents_[i];
      if (i == 0 && (rank_ > 1 || run.stride != 0)) run.row_count = extents_[0] - index;
      run.offset += index * strides_[i];
      row = quotient;
    }
    return run;
  }

 private:
  std::size_t rank_ = 0;
  std::size_t extents_[Axis::stored_extent_count];
  std::size_t strides_[Axis::stored_extent_count];
};

// Row i of each matrix of `query_count` rows sees the keys [first_limit + i - window, first_limit + i).
struct KeyRange {
  std::size_t key_count = 0;
  std::size_t query_count = 1;
  std::ptrdiff_t first_limit = 0;
  std::size_t window = max_element_count;

  ACTFN_HOST_INLINE std::ptrdiff_t get_limit(std::size_t query) const {
    return first_limit + static_cast<std::ptrdiff_t>(query);
  }
  ACTFN_HOST_INLINE std::size_t get_end(std::size_t query) const { return clamp_key(get_limit(query)); }
  ACTFN_HOST_INLINE std::size_t get_begin(std::size_t query) const {
    return clamp_key(get_limit(query) - static_cast<std::ptrdiff_t>(window));
  }

  // The most keys that a row sees, or a bound on that.
  ACTFN_HOST_INLINE std::size_t get_max_length() const {
    return query_count == 1 ? get_end(0) - get_begin(0) : min_size(window, key_count);
  }

 private:
  ACTFN_HOST_INLINE std::size_t clamp_key(std::ptrdiff_t key) const {
    return key < 0 ? 0 : min_size(static_cast<std::size_t>(key), key_count);
  }
};

}  // namespace actfn::detail
