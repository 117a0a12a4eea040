// The extents and strides of an mdspan.
#pragma once

#include "../base/checked_integer.hpp"

namespace actfn::detail {

// A dimension of extent 1 has an arbitrary stride, which every member ignores. Those that find a dimension return
// `rank` if there is none.
template <std::size_t dimension_count>
struct ArrayLayout {
  static constexpr std::size_t rank = dimension_count;

  std::size_t extents[rank];
  std::size_t strides[rank];

  ACTFN_HOST_INLINE std::size_t get_extent(std::size_t dimension) const {
    return dimension < rank ? extents[dimension] : 1;
  }

  ACTFN_HOST_INLINE std::size_t get_size() const {
    std::size_t size = 1;
    ACTFN_UNROLL
    for (const std::size_t extent : extents) size *= extent;
    return size;
  }

  // The distance from the first element to the end of the last, for an array that is not empty.
  ACTFN_HOST_INLINE std::size_t get_span_size() const {
    std::size_t size = 1;
    for (std::size_t i = 0; i < rank; ++i) size += (extents[i] - 1) * strides[i];
    return size;
  }

  ACTFN_HOST_INLINE std::size_t find_unit_dimension() const {
    std::size_t i = 0;
    while (i < rank && (extents[i] == 1 || strides[i] != 1)) ++i;
    return i;
  }

  // Returns the dimension with the least stride above `stride`.
  ACTFN_HOST_INLINE std::size_t find_row_dimension(std::size_t stride = 1) const {
    std::size_t found = rank;
    for (std::size_t i = 0; i < rank; ++i) {
      if (extents[i] != 1 && strides[i] > stride && (found == rank || strides[i] < strides[found])) found = i;
    }
    return found;
  }

  // Whether the strides decrease with the dimension, apart from that of `ignored_dimension`.
  ACTFN_HOST_INLINE bool is_row_major(std::size_t ignored_dimension = rank) const {
    std::size_t previous_stride = SIZE_MAX;
    ACTFN_UNROLL
    for (std::size_t i = 0; i < rank; ++i) {
      if (extents[i] == 1 || i == ignored_dimension) continue;
      if (strides[i] > previous_stride) return get_size() == 0;
      previous_stride = strides[i];
    }
    return true;
  }

  // Whether two arrays of the same extents store their elements in the same order.
  ACTFN_HOST_INLINE bool has_same_order(const ArrayLayout& other) const {
    bool has_same_strides = true;
    ACTFN_UNROLL
    for (std::size_t i = 0; i < rank; ++i) has_same_strides &= strides[i] == other.strides[i];
    if (has_same_strides || get_size() == 0) [[likely]]
      return true;
    for (std::size_t i = 0; i < rank; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const bool differs = (strides[j] > strides[i]) != (other.strides[j] > other.strides[i]);
        if (differs && extents[i] != 1 && extents[j] != 1) return false;
      }
    }
    return true;
  }
};

// An mdspan of rank 0 counts as rank 1.
template <class M>
ACTFN_HOST_INLINE auto make_array_layout([[maybe_unused]] const M& array) {
  ArrayLayout<max_size(M::rank(), 1)> layout{{1}, {1}};
  if constexpr (M::rank() != 0) {
    ACTFN_UNROLL
    for (std::size_t i = 0; i < M::rank(); ++i) {
      layout.extents[i] = static_cast<std::size_t>(array.extent(i));
      layout.strides[i] = static_cast<std::size_t>(array.stride(i));
    }
  }
  return layout;
}

}  // namespace actfn::detail
