// Runs a call on mdspans that have padding in several dimensions, one matrix at a time.
#pragma once

#include "axis_resolution.hpp"

namespace actfn::detail {

// Returns the strides of a view that has the extents of `reference`. A span or Rows is row-major.
template <class V, std::size_t rank>
ACTFN_HOST_INLINE ArrayLayout<rank> get_layout_of(const V& view, ArrayLayout<rank> reference) {
  if constexpr (requires { reference = view.layout; }) {
    return view.layout;
  } else {
    std::size_t stride = 1;
    for (std::size_t i = rank; i-- > 0;) {
      reference.strides[i] = stride;
      stride = i == rank - 1 ? view.get_row_stride(reference.extents[i]) : stride * reference.extents[i];
    }
    return reference;
  }
}

// Returns the offset of element `index` of an array, in the order of memory.
template <std::size_t rank>
ACTFN_HOST_INLINE std::size_t get_sorted_offset(const ArrayLayout<rank>& layout, std::size_t index) {
  std::size_t offset = 0;
  for (std::size_t i = layout.find_row_dimension(0); i < rank; i = layout.find_row_dimension(layout.strides[i])) {
    offset += index % layout.extents[i] * layout.strides[i];
    index /= layout.extents[i];
  }
  return offset;
}

// The equivalent of require_matching, after which all slices are valid. `run_length` elements at a time are adjacent.
template <std::size_t rank, class First, class... Rest>
ACTFN_HOST_INLINE void require_matching_slices([[maybe_unused]] CallName call,
                                               [[maybe_unused]] const ArrayLayout<rank>& reference,
                                               [[maybe_unused]] std::size_t run_length,
                                               [[maybe_unused]] const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) > 0) {
    const auto require_pair = [&]<class A, class B>(const View<A>& a, ArrayLayout<rank> a_layout, const View<B>& b,
                                                    ArrayLayout<rank> b_layout) ACTFN_LAMBDA {
      bool is_in_place = std::is_const_v<A> != std::is_const_v<B> && a.data == b.data;
      for (std::size_t i = 0; i < rank; ++i)
        is_in_place &= a_layout.extents[i] == 1 || a_layout.strides[i] == b_layout.strides[i];
      if (is_in_place || (std::is_const_v<A> && std::is_const_v<B>)) return;
      const auto get_run = [&]<class S>(const View<S>& view, const ArrayLayout<rank>& layout,
                                        std::size_t index) ACTFN_LAMBDA {
        return View<S>{view.data + get_sorted_offset(layout, index), 1, run_length, run_length, false, view.name};
      };
      if (MemoryRegion(get_run(a, a_layout, a.size() - run_length)).get_end() <= MemoryRegion(b).begin ||
          MemoryRegion(get_run(b, b_layout, b.size() - run_length)).get_end() <= MemoryRegion(a).begin)
        return;
      for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        const auto a_run = get_run(a, a_layout, i);
        const auto b_run = get_run(b, b_layout, j);
        require_disjoint(call, a_run, b_run);
        (MemoryRegion(a_run).begin < MemoryRegion(b_run).begin ? i : j) += run_length;
      }
    };
    (require_same_layout(call, first, rest), ...);
    ((require_same_last_extent(call, first, rest), require_same_last_extent(call, rest, first)), ...);
    (require_same_size(call, first, rest), ...);
    require_matching_slices(call, reference, run_length, rest...);
    (require_pair(first, get_layout_of(first, reference), rest, get_layout_of(rest, reference)), ...);
  }
}

// Whether mdspans among the views need for_each_slice. They do unless one row stride describes each, for common rows.
template <class... V>
ACTFN_HOST_INLINE bool needs_slicing(const V&... views) {
  const std::size_t column_count = get_column_count(0, views...);
  const auto is_irregular = [&]<class One>(const One& view) ACTFN_LAMBDA {
    if constexpr (HasLayout<One>) return !view.is_collapsible || (view.has_shape && view.column_count != column_count);
    return false;
  };
  return (is_irregular(views) || ...);
}

// Validates the views, and calls work(extents, slices...) for matrices that cover them. The rows of `extents` are along
// `dimension`, which may be the rank for an elementwise call.
template <class Work, class... V>
ACTFN_HOST_INLINE void for_each_slice(CallName call, std::size_t dimension, const Work& work, const V&... views) {
  const auto reference = find_mdspan(views...).layout;
  constexpr std::size_t rank = reference.rank;
  std::size_t column_dimension = reference.find_unit_dimension();
  if (column_dimension < rank && ((get_layout_of(views, reference).strides[column_dimension] != 1) || ...))
    column_dimension = rank;
  const std::size_t column_count = reference.get_extent(column_dimension);
  require_matching_slices(call, reference, column_count, views...);

  const bool has_outer_axis = dimension < rank && dimension != column_dimension;
  const std::size_t row_dimension =
      has_outer_axis ? dimension : reference.find_row_dimension(column_dimension < rank ? 1 : 0);
  const std::size_t row_count = reference.get_extent(row_dimension);
  const Extents extents = has_outer_axis ? Extents{1, row_count, column_count, column_count}
                                         : Extents{row_count, column_count, 1, column_count};
  const auto make_slice = [&]<class S>(const View<S>& view, const ArrayLayout<rank>& layout,
                                       std::size_t index) ACTFN_LAMBDA {
    S* data = view.data;
    for (std::size_t i = rank; i-- > 0;) {
      if (i == row_dimension || i == column_dimension) continue;
      data += index % layout.extents[i] * layout.strides[i];
      index /= layout.extents[i];
    }
    return View<S>{data, row_count, column_count, row_count > 1 ? layout.strides[row_dimension] : column_count,
                   true, view.name};
  };
  for (std::size_t i = 0; i < reference.get_size() / row_count / column_count; ++i) {
    work(extents, make_slice(views, get_layout_of(views, reference), i)...);
  }
}

}  // namespace actfn::detail
