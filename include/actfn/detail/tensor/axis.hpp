// The definition of actfn::Axis.
#pragma once

#include <concepts>
#include <span>  // declares std::begin, and compiles faster than <iterator>

#include "../base/checked_integer.hpp"

namespace actfn {
namespace detail {

// A shape collapsed to outer x length x inner, with the axis in the middle. A row is the `length` elements along the
// axis that have one outer and one inner index.
struct Extents {
  std::size_t outer;
  std::size_t length;
  std::size_t inner;
  std::size_t last;  // the last extent of the original shape

  ACTFN_HOST_INLINE std::size_t get_row_count() const { return outer * inner; }
};

template <class Shape>
concept IntegerRange = std::integral<std::remove_cvref_t<decltype(*std::begin(std::declval<const Shape&>()))>>;

}  // namespace detail

// Axis{{n, c, h, w}, 1} is the second axis of that row-major shape. A negative axis counts from the end, and the
// default is the last. The shape may also be any range of integers, to which Axis keeps no reference.
class Axis {
 public:
  template <std::size_t rank>
  ACTFN_HOST_INLINE Axis(const detail::CheckedInteger (&shape)[rank], detail::CheckedInteger axis = -1) {
    collapse_shape(shape, axis.to_signed("Axis", "axis"));
  }
  template <detail::IntegerRange Shape>
  ACTFN_HOST_INLINE explicit Axis(const Shape& shape, detail::CheckedInteger axis = -1) {
    collapse_shape(shape, axis.to_signed("Axis", "axis"));
  }

  // From the extents() of a std::mdspan.
  template <class Shape>
    requires requires(const Shape shape) { shape.extent(Shape::rank()); }
  ACTFN_HOST_INLINE explicit Axis(const Shape& shape, detail::CheckedInteger axis = -1) {
    typename Shape::index_type extents[detail::max_size(Shape::rank(), 1)] = {1};
    for (std::size_t i = 0; i != Shape::rank(); ++i) extents[i] = shape.extent(i);
    collapse_shape(extents, axis.to_signed("Axis", "axis"));
  }

  static constexpr std::size_t stored_extent_count = 8;

  ACTFN_HOST_INLINE detail::Extents get_extents() const { return extents_; }
  ACTFN_HOST_INLINE std::size_t get_size() const { return extents_.get_row_count() * extents_.length; }
  ACTFN_HOST_INLINE std::size_t get_axis() const { return axis_; }

  // Returns the extent of the dimension that is `distance` < stored_extent_count before the last, or 1 if there is
  // none.
  ACTFN_HOST_INLINE std::size_t get_trailing_extent(std::size_t distance) const {
    return distance < rank_ ? trailing_extents_[(rank_ - 1 - distance) % stored_extent_count] : 1;
  }

  // Whether `size` is the product of the last k extents, for some k. Extents before the last 8 are not checked.
  ACTFN_HOST_INLINE bool matches_trailing_extents(std::size_t size) const {
    std::size_t product = 1;
    for (std::size_t i = 0; i < stored_extent_count && product < size; ++i) product *= get_trailing_extent(i);
    if (rank_ <= stored_extent_count) return product == size;
    return product <= size;
  }

  ACTFN_HOST_INLINE std::size_t get_rank() const { return rank_; }

 private:
  static constexpr std::size_t overflow_size = detail::max_element_count + 1;

  ACTFN_HOST_INLINE static std::size_t multiply_saturating(std::size_t a, std::size_t b) {
    constexpr std::size_t max_safe_factor = std::size_t{1} << (4 * sizeof(std::size_t) - 1);
    return (a | b) < max_safe_factor || b == 0 || a <= overflow_size / b ? a * b : overflow_size;
  }

  template <class Shape>
  ACTFN_HOST_INLINE void collapse_shape(const Shape& shape, long long axis) {
    long long rank = 0;
    for ([[maybe_unused]] const auto& extent : shape) ++rank;
    if (axis < -rank || axis >= rank) {
      detail::throw_invalid_argument({"Axis"}, "axis is %lld, which is out of range for rank %lld", axis, rank);
    }
    long long offset_from_axis = axis < 0 ? -(axis + rank) : -axis;
    axis_ = static_cast<std::size_t>(-offset_from_axis);
    ACTFN_UNROLL
    for (const detail::CheckedInteger extent : shape) {
      extents_.last = extent.to_size("Axis", "an extent of shape");
      if (offset_from_axis < 0) extents_.outer = multiply_saturating(extents_.outer, extents_.last);
      if (offset_from_axis == 0) extents_.length = extents_.last;
      if (offset_from_axis > 0) extents_.inner = multiply_saturating(extents_.inner, extents_.last);
      ++offset_from_axis;
      trailing_extents_[rank_++ % stored_extent_count] = extents_.last;
    }
    const std::size_t row_count = multiply_saturating(extents_.outer, extents_.inner);
    if (multiply_saturating(row_count, extents_.length) == overflow_size) {
      detail::throw_invalid_argument({"Axis"}, "shape overflows: it has more than %zu elements",
                                     detail::max_element_count);
    }
    // The array is empty, but get_row_count() must not wrap around.
    if (row_count == overflow_size) extents_ = {overflow_size, 0, 1, extents_.last};
  }

  detail::Extents extents_{1, 1, 1, 1};
  std::size_t rank_ = 0;
  std::size_t axis_ = 0;
  std::size_t trailing_extents_[stored_extent_count] = {};  // extent i is at i % stored_extent_count
};

}  // namespace actfn
