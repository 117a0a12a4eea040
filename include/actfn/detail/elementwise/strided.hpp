// Traverses views, strided or not, as contiguous runs of elements.
#pragma once

#include "../base/tuning.hpp"
#include "../simd/dispatch.hpp"
#include "../simd/strided_copy.hpp"
#include "../tensor/slicing.hpp"

namespace actfn::detail {

// Calls work(offset, size, pointers...) on each contiguous run of the elements [begin, end) of matching views. `offset`
// is the run's first element, relative to `begin`.
template <class Work, class... S>
ACTFN_HOST_INLINE void for_each_run(std::size_t begin, std::size_t end, const Work& work, const View<S>&... views) {
  if ((views.is_contiguous() && ...)) return work(std::size_t{0}, end - begin, (views.data + begin)...);
  if (begin == end) return;
  const std::size_t column_count = get_column_count(0, views...);
  std::size_t row = begin / column_count;
  for (std::size_t index = begin, column = begin % column_count; index < end; ++row, column = 0) {
    const std::size_t size = min_size(column_count - column, end - index);
    work(index - begin, size, (views.data + row * views.get_row_stride(column_count) + column)...);
    index += size;
  }
}

// A contiguous copy of some strided rows, for rows so short that a kernel call for each would dominate the time.
template <class S>
class PackedRows {
 public:
  static constexpr std::size_t capacity = tuning::packed_rows_buffer_bytes / sizeof(ComputeType<S>);

  ACTFN_HOST_INLINE explicit PackedRows(const View<S>& view) : view_(view) {}

  // Returns the rows without padding. Copies them if the view is a strided input.
  ACTFN_HOST_INLINE S* pack(std::size_t first_row, std::size_t row_count, std::size_t column_count) {
    S* const rows = view_.data + first_row * view_.get_row_stride(column_count);
    if (view_.is_contiguous()) return rows;
    if constexpr (std::is_const_v<S>) copy_rows(rows, view_.stride, buffer_, column_count, row_count, column_count);
    return buffer_;
  }

  // Copies the rows back if the view is a strided output.
  ACTFN_HOST_INLINE void unpack(std::size_t first_row, std::size_t row_count, std::size_t column_count) const {
    if constexpr (!std::is_const_v<S>) {
      if (view_.is_contiguous()) return;
      copy_rows(buffer_, column_count, view_.data + first_row * view_.stride, view_.stride, row_count, column_count);
    }
  }

 private:
  alignas(cache_line_bytes) std::remove_const_t<S> buffer_[capacity];
  View<S> view_;
};

// Calls work(size, pointers...) on the rows [begin, end), one buffer at a time.
template <class Work, class First, class... Rest>
ACTFN_HOST_INLINE void for_each_packed_run(std::size_t begin, std::size_t end, std::size_t column_count,
                                           const Work& work, PackedRows<First>&& first, PackedRows<Rest>&&... rest) {
  const std::size_t max_row_count = PackedRows<First>::capacity / column_count;
  for (std::size_t row = begin; row < end; row += max_row_count) {
    const std::size_t row_count = min_size(end - row, max_row_count);
    work(row_count * column_count, first.pack(row, row_count, column_count),
         rest.pack(row, row_count, column_count)...);
    (rest.unpack(row, row_count, column_count), ...);
  }
}

// A type-erased reference to work(size, pointers...). Strided traversal is then compiled once for each list of operand
// types, and not for each formula.
template <class... S>
class RunFunction {
 public:
  template <class Work>
  ACTFN_HOST_INLINE explicit RunFunction(const Work& work) : work_(&work), invoke_(&invoke<Work>) {}

  ACTFN_HOST_INLINE void operator()(std::size_t size, S*... pointers) const { invoke_(work_, size, pointers...); }

 private:
  // The back end argument gives this function internal linkage.
  template <class Work, class Backend = Portable>
  static void invoke(const void* work, std::size_t size, S*... pointers) {
    (*static_cast<const Work*>(work))(size, pointers...);
  }

  const void* work_;
  void (*invoke_)(const void*, std::size_t, S*...);
};

namespace {

template <class Executor, class First, class... Rest>
ACTFN_NOINLINE void traverse_strided(const Executor& executor, RunFunction<First, Rest...> work, View<First> first,
                                     View<Rest>... rest) {
  const std::size_t column_count = get_column_count(0, first, rest...);
  if (column_count <= tuning::max_packed_row_elements) {
    return executor.parallel_for(
        first.size() / column_count, column_count, [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
          call_noinline([&]() ACTFN_LAMBDA {
            for_each_packed_run(begin, end, column_count, work, PackedRows<First>(first), PackedRows<Rest>(rest)...);
          });
        });
  }
  const auto run_work = [&](std::size_t /*offset*/, auto... size_and_pointers)
                            ACTFN_LAMBDA { work(size_and_pointers...); };
  executor.parallel_for(first.size(), 1, [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
    for_each_run(begin, end, run_work, first, rest...);
  });
}

}  // namespace

// Calls work(size, pointers...) on runs that cover the validated views. The first view is an input.
template <class Executor, class Work, class First, class... Rest>
ACTFN_HOST_INLINE void traverse_views(const Executor& executor, const Work& work, const View<First>& first,
                                      const View<Rest>&... rest) {
  if (!(first.is_contiguous() && ... && rest.is_contiguous())) {
    const Work addressed_work = work;  // a copy, so that `work` stays in registers on the other path
    return traverse_strided(executor, RunFunction<First, Rest...>(addressed_work), first, rest...);
  }
  executor.parallel_for(first.size(), 1, [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
    work(end - begin, first.data + begin, (rest.data + begin)...);
  });
}

// The same for views that are not yet validated, mdspans among them.
template <class Executor, class Work, class... Views>
ACTFN_HOST_INLINE void validate_and_traverse(CallName call, const Executor& executor, const Work& work,
                                             const Views&... views) {
  if constexpr ((HasLayout<Views> || ...)) {
    if (needs_slicing(views...)) {
      const auto traverse_slice = [&](const Extents& /*extents*/, const auto&... slices)
                                      ACTFN_LAMBDA { traverse_views(executor, work, slices...); };
      return for_each_slice(call, find_mdspan(views...).layout.rank, traverse_slice, views...);
    }
  }
  require_matching(call, views...);
  traverse_views(executor, work, views...);
}

}  // namespace actfn::detail
