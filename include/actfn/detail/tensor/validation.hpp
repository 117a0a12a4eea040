// The checks on a call's views. All of them run before any output is written.
#pragma once

#include "view.hpp"

namespace actfn::detail {

// The bytes of a view: `row_count` runs of `row_bytes`, whose starts are `stride_bytes` apart.
struct MemoryRegion {
  std::uintptr_t begin;
  std::size_t row_count;
  std::size_t row_bytes;
  std::size_t stride_bytes;
  const char* name;

  template <class S>
  ACTFN_HOST_INLINE explicit MemoryRegion(const View<S>& view)
      : begin(reinterpret_cast<std::uintptr_t>(view.data)),
        row_count(view.is_contiguous() ? 1 : view.row_count),
        row_bytes((view.is_contiguous() ? view.size() : view.column_count) * sizeof(S)),
        stride_bytes(view.is_contiguous() ? 0 : view.stride * sizeof(S)),
        name(view.name) {}

  ACTFN_HOST_INLINE std::uintptr_t get_end() const { return begin + (row_count - 1) * stride_bytes + row_bytes; }
};

namespace {

// Merges the rows of both regions in address order. Strided views may interleave without sharing an element.
[[maybe_unused]] ACTFN_COLD void require_disjoint_rows(CallName call, MemoryRegion a, MemoryRegion b) {
  while (a.row_count != 0 && b.row_count != 0 && a.row_bytes != 0 && b.row_bytes != 0) {
    MemoryRegion& lower = a.begin < b.begin ? a : b;
    const MemoryRegion& upper = a.begin < b.begin ? b : a;
    const std::size_t distance = upper.begin - lower.begin;
    if (distance < lower.row_bytes) {
      throw_invalid_argument(call, "%s overlaps %s: a row of %s starts %zu bytes into a %zu-byte row of %s", a.name,
                             b.name, upper.name, distance, lower.row_bytes, lower.name);
    }
    lower.begin += lower.stride_bytes;
    --lower.row_count;
  }
}

}  // namespace

// Two inputs may always overlap.
template <class A, class B>
ACTFN_VALIDATION_INLINE void require_disjoint([[maybe_unused]] CallName call, const View<A>& a, const View<B>& b) {
  if constexpr (!std::is_const_v<A> || !std::is_const_v<B>) {
    if (MemoryRegion(a).begin < MemoryRegion(b).get_end() && MemoryRegion(b).begin < MemoryRegion(a).get_end())
        [[unlikely]] {
      require_disjoint_rows(call, MemoryRegion(a), MemoryRegion(b));
    }
  }
}

// For views of one size. An output may be identical to an input, and otherwise shares no element with any argument.
template <class A, class B>
ACTFN_VALIDATION_INLINE void require_no_partial_overlap(CallName call, const View<A>& a, const View<B>& b) {
  if constexpr (std::is_const_v<A> != std::is_const_v<B>) {
    if (a.data == b.data && MemoryRegion(a).stride_bytes == MemoryRegion(b).stride_bytes) return;
  }
  require_disjoint(call, a, b);
}

template <class A, class B>
ACTFN_HOST_INLINE void require_same_size(CallName call, const View<A>& a, const View<B>& b) {
  if (a.size() != b.size()) {
    throw_invalid_argument(call, "size mismatch: %s.size() is %zu, but %s.size() is %zu", a.name, a.size(), b.name,
                           b.size());
  }
}

template <class A, class B>
ACTFN_HOST_INLINE void require_same_shape(CallName call, const View<A>& a, const View<B>& b) {
  require_same_size(call, a, b);
  if (a.has_shape && b.has_shape && a.column_count != b.column_count) {
    throw_invalid_argument(call, "shape mismatch: %s is %zu x %zu, but %s is %zu x %zu", a.name, a.row_count,
                           a.column_count, b.name, b.row_count, b.column_count);
  }
}

// For a view whose elements are paired with others by their row-major index. Only an mdspan can fail.
template <class V>
ACTFN_HOST_INLINE void require_row_major([[maybe_unused]] CallName call, [[maybe_unused]] const V& view) {
  if constexpr (HasLayout<V>) {
    if (!view.layout.is_row_major()) {
      throw_invalid_argument(call, "layout mismatch: %s is not row-major, which this call and its other arguments need",
                             view.name);
    }
  }
}

template <class V>
ACTFN_HOST_INLINE void require_collapsible([[maybe_unused]] CallName call, [[maybe_unused]] const V& view) {
  if constexpr (HasLayout<V>) {
    if (!view.is_collapsible) {
      throw_invalid_argument(call, "the layout of %s is not supported: it has padding in more than one dimension",
                             view.name);
    }
  }
}

// Requires the same extents and order of dimensions in two mdspans. A span or Rows is row-major.
template <class A, class B>
ACTFN_HOST_INLINE void require_same_layout(CallName call, const A& a, const B& b) {
  if constexpr (!HasLayout<A> || !HasLayout<B>) {
    require_row_major(call, a);
    require_row_major(call, b);
  } else if constexpr (decltype(a.layout)::rank != decltype(b.layout)::rank) {
    throw_invalid_argument(call, "shape mismatch: %s has rank %zu, but %s has rank %zu", a.name, a.layout.rank, b.name,
                           b.layout.rank);
  } else {
    ACTFN_UNROLL
    for (std::size_t i = 0; i < a.layout.rank; ++i) {
      if (a.layout.extents[i] != b.layout.extents[i]) {
        throw_invalid_argument(call, "shape mismatch: %s.extent(%zu) is %zu, but %s.extent(%zu) is %zu", a.name, i,
                               a.layout.extents[i], b.name, i, b.layout.extents[i]);
      }
    }
    if (!a.layout.has_same_order(b.layout)) {
      throw_invalid_argument(call, "layout mismatch: the strides of %s and %s order their dimensions differently",
                             a.name, b.name);
    }
  }
}

template <class S, std::size_t rank, class Other>
ACTFN_HOST_INLINE void require_same_last_extent(CallName call, const MdspanView<S, rank>& array,
                                                const RowsView<Other>& rows) {
  if (array.layout.extents[rank - 1] != rows.column_count) {
    throw_invalid_argument(call, "shape mismatch: the last extent of %s is %zu, but %s.columns() is %zu", array.name,
                           array.layout.extents[rank - 1], rows.name, rows.column_count);
  }
}
ACTFN_HOST_INLINE void require_same_last_extent(CallName /*call*/, const auto& /*a*/, const auto& /*b*/) {}

// For views that hold one value for each element of the first.
template <class First, class... Rest>
ACTFN_VALIDATION_INLINE void require_matching(CallName call, const First& first, const Rest&... rest) {
  if constexpr ((HasLayout<First> || ... || HasLayout<Rest>)) {
    (require_same_layout(call, first, rest), ...);
    ((require_same_last_extent(call, first, rest), require_same_last_extent(call, rest, first)), ...);
    (require_collapsible(call, first), ..., require_collapsible(call, rest));
  }
  if constexpr (sizeof...(Rest) > 0) {
    (require_same_shape(call, first, rest), ...);
    require_matching(call, rest...);
    (require_no_partial_overlap(call, first, rest), ...);
  }
}

// Returns the column count of those matching views that are Rows, or `fallback` if none is.
template <class... S>
ACTFN_HOST_INLINE std::size_t get_column_count(std::size_t fallback, const View<S>&... views) {
  ((fallback = views.has_shape ? views.column_count : fallback), ...);
  return fallback;
}

template <class S>
ACTFN_HOST_INLINE void require_column_count(CallName call, std::size_t expected, const View<S>& view) {
  if (view.has_shape && view.column_count != expected) {
    throw_invalid_argument(call, "%s.columns() is %zu, expected the last extent %zu", view.name, view.column_count,
                           expected);
  }
}

ACTFN_HOST_INLINE void require_contiguous(CallName call, const auto& view) {
  require_row_major(call, view);
  require_collapsible(call, view);
  if (!view.is_contiguous()) {
    throw_invalid_argument(call, "%s must be contiguous, but its stride is %zu and its column count is %zu", view.name,
                           view.stride, view.column_count);
  }
}

}  // namespace actfn::detail
