// The concepts of a call's array arguments, and their conversion to views.
#pragma once

#include "../simd/element_types.hpp"
#include "array_layout.hpp"
#include "executor.hpp"
#include "rows.hpp"

namespace actfn::detail {

// S is const for an input. A span is one row, with has_shape false.
template <class S>
struct View {
  S* data;
  std::size_t row_count;
  std::size_t column_count;
  std::size_t stride;
  bool has_shape;
  const char* name;  // of the parameter, for error messages

  ACTFN_HOST_INLINE std::size_t size() const { return row_count * column_count; }
  ACTFN_HOST_INLINE bool is_contiguous() const { return row_count <= 1 || stride == column_count || column_count == 0; }
  ACTFN_HOST_INLINE View<const S> as_input() const { return {data, row_count, column_count, stride, has_shape, name}; }
  // For rows of `length` elements. `length` must equal column_count unless the view is contiguous.
  ACTFN_HOST_INLINE std::size_t get_row_stride(std::size_t length) const { return is_contiguous() ? length : stride; }
};

// The views of Rows and of an mdspan. Their types select the checks and the kernels of a call.
template <class S>
struct RowsView : View<S> {
  ACTFN_HOST_INLINE RowsView<const S> as_input() const { return {View<S>::as_input()}; }
};

// The base class lists the elements in the order of their addresses. It is valid only if `is_collapsible`.
template <class S, std::size_t rank>
struct MdspanView : View<S> {
  ArrayLayout<rank> layout;
  bool is_collapsible;  // one stride describes all padding

  ACTFN_HOST_INLINE MdspanView<const S, rank> as_input() const { return {View<S>::as_input(), layout, is_collapsible}; }
};

template <class V>
concept HasLayout = requires(const V view) { view.layout; };

// std::mdspan with a plain accessor, identified by its members so that the headers need not include <mdspan>.
template <class M>
concept Mdspan = requires(const M& array) {
  { array.data_handle() } -> std::convertible_to<typename M::element_type*>;
  requires M::is_always_strided() && M::is_always_unique();
  requires std::same_as<typename M::reference, typename M::element_type&> && std::is_empty_v<typename M::accessor_type>;
};

template <class R>
struct ArgumentTraits {
  using Element = void;
};
template <Contiguous R>
struct ArgumentTraits<R> {
  using Element = ElementOf<R>;
  template <class S>
  ACTFN_HOST_INLINE static View<S> make_view(R& range, const char* name) {
    const std::span span(range);
    return {span.data(), 1, span.size(), span.size(), false, name};
  }
};
template <class E>
struct ArgumentTraits<const Rows<E>> {
  using Element = E;
  template <class S>
  ACTFN_HOST_INLINE static RowsView<S> make_view(const Rows<E>& rows, const char* name) {
    return {{rows.data(), rows.rows(), rows.columns(), rows.stride(), true, name}};
  }
};
template <class E>
struct ArgumentTraits<Rows<E>> : ArgumentTraits<const Rows<E>> {};
template <Mdspan M>
struct ArgumentTraits<M> {
  using Element = typename M::element_type;
  template <class S>
  ACTFN_HOST_INLINE static auto make_view(const M& array, const char* name) {
    const auto layout = make_array_layout(array);
    const std::size_t size = layout.get_size();
    MdspanView<S, layout.rank> view{{array.data_handle(), 1, size, size, false, name}, layout, true};
    if constexpr (!M::is_always_exhaustive()) {
      if (size != 0 && layout.get_span_size() != size) {
        view.column_count = layout.get_extent(layout.find_unit_dimension());
        view.row_count = size / view.column_count;
        view.stride = layout.strides[layout.find_row_dimension()];
        view.has_shape = true;
        view.is_collapsible = layout.get_span_size() == (view.row_count - 1) * view.stride + view.column_count;
        if (!view.is_collapsible) view.stride = 0;  // so that it does not count as contiguous
      }
    }
    return view;
  }
};
template <class R, class Executor>
struct ArgumentTraits<WithExecutor<R, Executor>> : ArgumentTraits<R> {
  template <class S>
  ACTFN_HOST_INLINE static auto make_view(const WithExecutor<R, Executor>& argument, const char* name) {
    return ArgumentTraits<R>::template make_view<S>(argument.range, name);
  }
};

// The element type of a contiguous range, Rows or an mdspan, without const. It is void for other types.
template <class R>
using ArgumentElement = std::remove_const_t<typename ArgumentTraits<std::remove_reference_t<R>>::Element>;

template <class R, class S>
concept InputOf = std::same_as<ArgumentElement<R>, S>;
template <class R, class S>
concept OutputOf = std::same_as<typename ArgumentTraits<std::remove_reference_t<R>>::Element, S>;

// The element type of a call whose first argument is R. FixedElement is the functor's template argument, or void. As a
// default template argument, it also constrains R.
template <class R, class FixedElement = void>
  requires StorableElement<ArgumentElement<R>> && (std::is_void_v<FixedElement> || InputOf<R, FixedElement>)
using StorageType = ArgumentElement<R>;

template <class S, class R>
ACTFN_HOST_INLINE auto make_view(R& range, const char* name) {
  return ArgumentTraits<R>::template make_view<S>(range, name);
}

template <class R>
ACTFN_HOST_INLINE auto make_input(R& range, const char* name) {
  return make_view<const ArgumentElement<R>>(range, name);
}

template <class R>
ACTFN_HOST_INLINE auto make_output(R& range, const char* name) {
  return make_view<ArgumentElement<R>>(range, name);
}

}  // namespace actfn::detail
