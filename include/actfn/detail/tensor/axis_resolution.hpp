// Divides the arrays of a call into rows, given its optional last argument: an Axis, or an axis number for an mdspan.
#pragma once

#include "axis.hpp"
#include "validation.hpp"

namespace actfn::detail {

template <class A, class X>
concept AxisFor =
    std::same_as<A, Axis> || (std::integral<A> && HasLayout<decltype(make_input(std::declval<X&>(), ""))>);

struct NoAxis {};

template <class A>
struct IsAxis : std::bool_constant<std::same_as<A, Axis> || std::integral<A>> {};

ACTFN_HOST_INLINE NoAxis get_optional_axis() { return {}; }
template <class A>
ACTFN_HOST_INLINE const A& get_optional_axis(const A& axis) {
  return axis;
}

// Returns the first of the views that is an mdspan's, or else the last.
template <class First, class... Rest>
ACTFN_HOST_INLINE const auto& find_mdspan([[maybe_unused]] const First& first, [[maybe_unused]] const Rest&... rest) {
  if constexpr (HasLayout<First> || sizeof...(Rest) == 0) {
    return first;
  } else {
    return find_mdspan(rest...);
  }
}

// Returns the dimension of an mdspan that `axis` names, or its rank for an Axis of another shape.
template <class A, std::size_t rank>
ACTFN_HOST_INLINE std::size_t get_dimension([[maybe_unused]] CallName call, [[maybe_unused]] const A& axis,
                                            [[maybe_unused]] const ArrayLayout<rank>& layout) {
  if constexpr (std::same_as<A, NoAxis>) {
    return rank - 1;
  } else if constexpr (std::same_as<A, Axis>) {
    bool has_same_shape = axis.get_rank() == rank && rank <= Axis::stored_extent_count;
    for (std::size_t i = 0; i < rank; ++i)
      has_same_shape &= axis.get_trailing_extent(i) == layout.extents[rank - 1 - i];
    return has_same_shape ? axis.get_axis() : rank;
  } else {
    const long long number = CheckedInteger(axis).to_signed(call.function, "axis");
    constexpr auto signed_rank = static_cast<long long>(rank);
    if (number < -signed_rank || number >= signed_rank) {
      throw_invalid_argument(call, "axis is %lld, which is out of range for rank %zu", number, rank);
    }
    return static_cast<std::size_t>(number < 0 ? number + signed_rank : number);
  }
}

// Returns the extents around one dimension, in the order of memory. `last` is left to the caller.
template <std::size_t rank>
ACTFN_HOST_INLINE Extents collapse_around(const ArrayLayout<rank>& layout, std::size_t dimension) {
  Extents extents{1, layout.extents[dimension], 1, 1};
  ACTFN_UNROLL
  for (std::size_t i = 0; i < rank; ++i) {
    if (i == dimension) continue;
    const bool is_inner = extents.length > 1 && layout.strides[i] < layout.strides[dimension];
    (is_inner ? extents.inner : extents.outer) *= layout.extents[i];
  }
  return extents;
}

// Validates the views that hold a value for each element, and returns their division into rows.
template <class A, class First, class... Rest>
ACTFN_VALIDATION_INLINE Extents get_row_extents(CallName call, [[maybe_unused]] const A& axis, const First& first,
                                                const Rest&... rest) {
  require_matching(call, first, rest...);
  if constexpr ((HasLayout<First> || ... || HasLayout<Rest>)) {
    const auto& array = find_mdspan(first, rest...);
    const std::size_t dimension = get_dimension(call, axis, array.layout);
    if (dimension < array.layout.rank) {
      Extents extents = collapse_around(array.layout, dimension);
      extents.last = get_column_count(extents.inner == 1 ? extents.length : extents.inner, first, rest...);
      // Rows of one element may be padded in groups, as the columns of slabs are.
      if (extents.length == 1 && extents.last != 1) extents = {1, 1, extents.outer, extents.last};
      return extents;
    }
    require_row_major(call, array);
  }
  if constexpr (std::same_as<A, Axis>) {
    const Extents extents = axis.get_extents();
    const std::size_t size = axis.get_size();
    if (size != first.size()) {
      throw_invalid_argument(call, "size mismatch: %s.size() is %zu, but the shape of axis has %zu elements",
                             first.name, first.size(), size);
    }
    require_column_count(call, extents.last, first);
    (require_column_count(call, extents.last, rest), ...);
    return extents;
  } else {
    std::size_t row_count = first.row_count;
    ((row_count = rest.has_shape ? rest.row_count : row_count), ...);
    const std::size_t column_count = get_column_count(first.size(), first, rest...);
    return {row_count, column_count, 1, column_count};
  }
}

// Validates a view that holds a value for each row of x, in row-major order.
template <class V, class A, class X>
ACTFN_VALIDATION_INLINE void require_row_values(CallName call, const V& view, const Extents& extents,
                                                [[maybe_unused]] const A& axis, [[maybe_unused]] const X& x) {
  if (view.size() != extents.get_row_count()) {
    throw_invalid_argument(call, "%s.size() is %zu, expected row_count = %zu", view.name, view.size(),
                           extents.get_row_count());
  }
  require_contiguous(call, view);
  if constexpr (HasLayout<X>) {
    const std::size_t dimension = get_dimension(call, axis, x.layout);
    if (!x.layout.is_row_major(dimension)) {
      throw_invalid_argument(call,
                             "layout mismatch: the dimensions of %s other than the axis are not row-major, as %s is",
                             x.name, view.name);
    }
    if constexpr (HasLayout<V>) {
      // The axis is either dropped or has an extent of 1. A flat array needs only the right size.
      const bool drops_axis = view.layout.rank + 1 == x.layout.rank;
      for (std::size_t i = 0; i < view.layout.rank && view.layout.rank > 1 && dimension < x.layout.rank; ++i) {
        const std::size_t expected = drops_axis       ? x.layout.get_extent(i + (i >= dimension ? 1 : 0))
                                     : i == dimension ? 1
                                                      : x.layout.get_extent(i);
        if (view.layout.extents[i] != expected) {
          throw_invalid_argument(call, "shape mismatch: %s.extent(%zu) is %zu, expected %zu", view.name, i,
                                 view.layout.extents[i], expected);
        }
      }
    }
  }
}

}  // namespace actfn::detail
