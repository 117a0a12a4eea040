// The definition of actfn::Rows.
#pragma once

#include <span>
#include <type_traits>

#include "../base/checked_integer.hpp"

namespace actfn {
namespace detail {

// Uses std::span's own constraint, which rejects a strided view even though it has data() and size().
template <class R>
concept Contiguous = requires(R& range) { std::span(range); };

template <Contiguous R>
using ElementOf = typename decltype(std::span(std::declval<R&>()))::element_type;

// Excludes a C array, whose size is known and can be checked.
template <class P, class S>
concept PointerTo = std::is_pointer_v<P> && std::is_convertible_v<P, S*>;

}  // namespace detail

// `rows` runs of `columns` elements, whose starts are `stride` elements apart. The padding between them is neither read
// nor written.
template <class S>
class Rows {
 public:
  template <detail::PointerTo<S> P>
  ACTFN_HOST_INLINE Rows(const P& data, detail::CheckedInteger rows, detail::CheckedInteger columns,
                         detail::CheckedInteger stride)
      : data_(data),
        rows_(rows.to_size("Rows", "rows")),
        columns_(columns.to_size("Rows", "columns")),
        stride_(stride.to_size("Rows", "stride")) {
    if (stride_ < columns_) {
      detail::throw_invalid_argument({"Rows"}, "stride is %zu, expected >= columns = %zu", stride_, columns_);
    }
    if (stride_ != 0 && rows_ > detail::max_element_count / stride_) {
      detail::throw_invalid_argument({"Rows"}, "rows is %lld and stride is %lld, whose product overflows",
                                     rows.to_signed("Rows", "rows"), stride.to_signed("Rows", "stride"));
    }
  }

  template <detail::Contiguous R>
  ACTFN_HOST_INLINE Rows(R&& buffer, detail::CheckedInteger rows, detail::CheckedInteger columns,
                         detail::CheckedInteger stride)
      : Rows(std::span(buffer).data(), rows, columns, stride) {
    const std::size_t size = std::span(buffer).size();
    if (rows_ != 0 && columns_ != 0 && (rows_ - 1) * stride_ + columns_ > size) {
      detail::throw_invalid_argument(
          {"Rows"}, "buffer.size() is %zu, expected >= %zu for rows = %zu, columns = %zu, stride = %zu", size,
          (rows_ - 1) * stride_ + columns_, rows_, columns_, stride_);
    }
  }

  template <class R>
  ACTFN_HOST_INLINE Rows(R&& buffer, detail::CheckedInteger rows, detail::CheckedInteger columns)
      : Rows(buffer, rows, columns, columns) {}

  ACTFN_HOST_INLINE S* data() const { return data_; }
  ACTFN_HOST_INLINE std::size_t rows() const { return rows_; }
  ACTFN_HOST_INLINE std::size_t columns() const { return columns_; }
  ACTFN_HOST_INLINE std::size_t stride() const { return stride_; }

 private:
  S* data_;
  std::size_t rows_;
  std::size_t columns_;
  std::size_t stride_;
};

template <detail::Contiguous R, class... Sizes>
Rows(R&&, Sizes...) -> Rows<detail::ElementOf<R>>;
template <class P, class... Sizes>
  requires std::is_pointer_v<P>
Rows(const P&, Sizes...) -> Rows<std::remove_pointer_t<P>>;

}  // namespace actfn
