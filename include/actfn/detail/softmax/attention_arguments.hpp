// The definitions of the optional arguments of attention: Mask, Causal, SlidingWindow, Sinks and SinkGradients.
#pragma once

#include "../tensor/axis.hpp"
#include "../tensor/view.hpp"

namespace actfn {
namespace detail {

// An input with a shape. Its dimensions are stored from the last to the first.
template <class E>
class BroadcastArray {
 public:
  using Element = E;
  static constexpr std::size_t max_rank = Axis::stored_extent_count;

  template <Contiguous R, class Shape>
  ACTFN_HOST_INLINE BroadcastArray(const char* type_name, const R& values, const Shape& shape)
      : data_(std::span(values).data()) {
    span_size_ = Axis(shape).get_size();
    for ([[maybe_unused]] const auto& extent : shape) ++rank_;
    require_rank(type_name);
    if (std::span(values).size() != span_size_) {
      throw_invalid_argument({type_name}, "values.size() is %zu, but shape has %zu elements", std::span(values).size(),
                             span_size_);
    }
    std::size_t index = rank_;
    ACTFN_UNROLL
    for (const CheckedInteger extent : shape) extents_[--index] = extent.to_size(type_name, "an extent of shape");
    ACTFN_UNROLL
    for (std::size_t i = 0; i < rank_; ++i) strides_[i] = i == 0 ? 1 : strides_[i - 1] * extents_[i - 1];
  }

  template <Mdspan M>
  ACTFN_HOST_INLINE BroadcastArray(const char* type_name, const M& values) : data_(values.data_handle()) {
    const auto layout = make_array_layout(values);
    rank_ = layout.rank;
    require_rank(type_name);
    span_size_ = layout.get_size() == 0 ? 0 : layout.get_span_size();
    for (std::size_t i = 0; i < min_size(layout.rank, max_rank); ++i) {
      extents_[i] = layout.extents[rank_ - 1 - i];
      strides_[i] = layout.strides[rank_ - 1 - i];
    }
  }

  ACTFN_HOST_INLINE std::size_t get_rank() const { return rank_; }
  // Of the dimension that is `distance` before the last.
  ACTFN_HOST_INLINE std::size_t get_trailing_extent(std::size_t distance) const { return extents_[distance]; }
  ACTFN_HOST_INLINE std::size_t get_trailing_stride(std::size_t distance) const {
    return extents_[distance] == 1 ? 0 : strides_[distance];
  }
  // From the first element to the last.
  ACTFN_HOST_INLINE View<const E> get_memory(const char* name) const {
    return {data_, 1, span_size_, span_size_, false, name};
  }

 private:
  ACTFN_HOST_INLINE void require_rank(const char* type_name) const {
    if (rank_ > max_rank) throw_invalid_argument({type_name}, "the rank is %zu, expected <= %zu", rank_, max_rank);
  }

  const E* data_;
  std::size_t span_size_ = 0;
  std::size_t rank_ = 0;
  std::size_t extents_[max_rank];
  std::size_t strides_[max_rank];
};

}  // namespace detail

// Both refer to an array and its row-major shape, which is a braced list or a range of integers, or to an mdspan.
#define ACTFN_DEFINE_BROADCAST_ARRAY(Name)                                                                      \
  template <class E>                                                                                            \
  struct Name : detail::BroadcastArray<E> {                                                                     \
    template <std::size_t rank>                                                                                 \
    ACTFN_HOST_INLINE Name(const detail::Contiguous auto& values, const detail::CheckedInteger (&shape)[rank])  \
        : Name::BroadcastArray(#Name, values, shape) {}                                                         \
    ACTFN_HOST_INLINE Name(const detail::Contiguous auto& values, const detail::IntegerRange auto& shape)       \
        : Name::BroadcastArray(#Name, values, shape) {}                                                         \
    ACTFN_HOST_INLINE explicit Name(const detail::Mdspan auto& values) : Name::BroadcastArray(#Name, values) {} \
  };                                                                                                            \
  template <class R, std::size_t rank>                                                                          \
  Name(const R&, const detail::CheckedInteger(&)[rank]) -> Name<detail::ArgumentElement<const R>>;              \
  template <class R, class... Shape>                                                                            \
  Name(const R&, const Shape&...)->Name<detail::ArgumentElement<const R>>

// Added to the scaled scores, with NumPy's broadcasting. In a mask of bool, true keeps a score and false hides it.
ACTFN_DEFINE_BROADCAST_ARRAY(Mask);
// One more logit for each row, in the denominator only. It is broadcast over the shape without its last dimension.
ACTFN_DEFINE_BROADCAST_ARRAY(Sinks);
#undef ACTFN_DEFINE_BROADCAST_ARRAY

// An output of a backward call with Sinks: the gradient with respect to the sink of each row.
template <class E>
struct SinkGradients {
  std::span<E> values;
};
template <detail::Contiguous R>
SinkGradients(R&&) -> SinkGradients<detail::ElementOf<R>>;

// A batch of queries x keys matrices, in which query q sees keys 0 to q + offset. By default the last query sees all
// keys, as when the earlier ones come from a cache.
class Causal {
 public:
  ACTFN_HOST_INLINE Causal(detail::CheckedInteger queries, detail::CheckedInteger keys, detail::CheckedInteger offset)
      : Causal(queries, keys) {
    const long long value = offset.to_signed("Causal", "offset");
    const auto min_offset = -static_cast<long long>(queries_);
    const auto max_offset = static_cast<long long>(detail::max_element_count / 2);  // sums with it cannot overflow
    offset_ = static_cast<std::ptrdiff_t>(value < min_offset ? min_offset : value > max_offset ? max_offset : value);
  }
  ACTFN_HOST_INLINE Causal(detail::CheckedInteger queries, detail::CheckedInteger keys)
      : queries_(queries.to_size("Causal", "queries")),
        keys_(keys.to_size("Causal", "keys")),
        offset_(static_cast<std::ptrdiff_t>(keys_) - static_cast<std::ptrdiff_t>(queries_)) {
    if (keys_ != 0 && queries_ > detail::max_element_count / keys_) {
      detail::throw_invalid_argument({"Causal"}, "queries is %lld and keys is %lld, whose product overflows",
                                     queries.to_signed("Causal", "queries"), keys.to_signed("Causal", "keys"));
    }
  }

  ACTFN_HOST_INLINE std::size_t queries() const { return queries_; }
  ACTFN_HOST_INLINE std::size_t keys() const { return keys_; }
  ACTFN_HOST_INLINE std::ptrdiff_t offset() const { return offset_; }

 private:
  std::size_t queries_;
  std::size_t keys_;
  std::ptrdiff_t offset_;
};

// With Causal: a query sees only the last `size` of its visible keys.
class SlidingWindow {
 public:
  ACTFN_HOST_INLINE explicit SlidingWindow(detail::CheckedInteger size) : size_(size.to_size("SlidingWindow", "size")) {
    if (size_ == 0) detail::throw_invalid_argument({"SlidingWindow"}, "size is 0, expected >= 1");
  }

  ACTFN_HOST_INLINE std::size_t size() const { return size_; }

 private:
  std::size_t size_;
};

}  // namespace actfn
