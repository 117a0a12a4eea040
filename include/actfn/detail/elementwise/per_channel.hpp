// Elementwise calls with a parameter for each channel, such as a bias, and the gradients of those parameters.
#pragma once

#include "loop.hpp"

namespace actfn::detail {

// Adds each element's parameter gradient to a Kahan sum for its position in the block. compute_gradients(parameter, x,
// dy) returns the gradients with respect to x and to the parameter.
template <class Gradients>
struct AccumulateParameterGradient {
  Gradients compute_gradients;

  template <IsPack V, class... Accumulated>
  ACTFN_KERNEL_INLINE PackTriple<V> operator()(const V& sum, const V& error, const V& parameter, const V& x,
                                               const V& dy, const Accumulated&... accumulated_gradient) const {
    const PackPair<V> gradients = compute_gradients(parameter, x, dy);
    const V term = gradients.second - error;
    const V next_sum = sum + term;
    return {(gradients.first + ... + accumulated_gradient), next_sum,
            select(abs(next_sum) < make_infinity<V>(), next_sum - sum - term, 0)};
  }
};

// An array of outer x length x inner elements, with one parameter for each of the `length` channels.
//
// It is traversed one block of channels at a time. A block's parameters are expanded into a table with an entry for
// each element, which the elementwise loop reads as an input. A long channel is a block of its own, with no table.
template <class S>
class PerChannelTraversal {
  using T = ComputeType<S>;
  static constexpr std::size_t table_size = tuning::channel_table_elements;
  static constexpr std::size_t min_long_channel = tuning::min_long_channel_elements;

 public:
  ACTFN_HOST_INLINE PerChannelTraversal(const Extents& extents, const S* parameters)
      : extents_(extents), parameters_(parameters) {
    const std::size_t period = extents.length * extents.inner;
    if (period == 0 || period >= min_long_channel) return;
    // Each table is used at least 8 times, and holds a whole number of registers if possible.
    merged_outer_count_ = min_size(table_size / period, extents.outer / 8 + 1);
    if (merged_outer_count_ > 16) merged_outer_count_ -= merged_outer_count_ % 16;
  }

  // y = f(parameter, x)
  template <class Executor, class F>
  ACTFN_HOST_INLINE void run_forward(const Executor& executor, const F& f, const View<const S>& x,
                                     const View<S>& y) const {
    if (x.size() == 0) return;
    const auto map_operands = [&](std::size_t /*offset*/, std::size_t size, auto... operands)
                                  ACTFN_LAMBDA { map_block<T>(f, size, operands...); };
    const bool splits_outer = extents_.outer > extents_.length;
    const std::size_t item_count = splits_outer ? extents_.outer : extents_.length;
    executor.parallel_for(item_count, x.size() / item_count, [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
      const Range outer = splits_outer ? Range{begin, end} : Range{0, extents_.outer};
      // Channels that are columns need no table, so they all form one block, and memory is read sequentially.
      for_each_block(splits_outer ? Range{0, extents_.length} : Range{begin, end}, extents_.length,
                     [&](Range block)
                         ACTFN_LAMBDA { traverse_block(block, outer, max_element_count, map_operands, x, y); });
    });
  }

  // The views are x, dy, the accumulated gradient if `accumulates`, and dx. Each thread takes whole channels, so the
  // order of each sum does not depend on the thread count.
  template <bool accumulates, class Executor, class Gradients, class... Views>
  ACTFN_HOST_INLINE void run_backward(const Executor& executor, const Gradients& gradients, S* parameter_gradient,
                                      const Views&... views) const {
    const std::size_t channels_per_item = merged_outer_count_ > 1 ? extents_.length : 1;
    const auto sum_block = [&](Range block) ACTFN_LAMBDA {
      const std::size_t sums_per_channel = min_size(extents_.inner, table_size / 4);
      const std::size_t sum_count = merged_outer_count_ * block.size() * sums_per_channel;
      alignas(cache_line_bytes) T sums[table_size];
      alignas(cache_line_bytes) T errors[table_size];
      std::memset(sums, 0, sum_count * sizeof(T));
      std::memset(errors, 0, sum_count * sizeof(T));
      const auto map_operands = [&](std::size_t offset, std::size_t size, auto... operands) ACTFN_LAMBDA {
        map_block<T>(AccumulateParameterGradient<Gradients>{gradients}, size, static_cast<const T*>(sums + offset),
                     static_cast<const T*>(errors + offset), operands..., sums + offset, errors + offset);
      };
      traverse_block(block, {0, extents_.outer}, sum_count, map_operands, views...);
      for (std::size_t channel = block.begin; channel < block.end; ++channel) {
        double total = accumulates ? static_cast<double>(widen(parameter_gradient[channel])) : 0;
        for (std::size_t first = (channel - block.begin) * sums_per_channel; first < sum_count;
             first += block.size() * sums_per_channel) {
          for (std::size_t i = first; i < first + sums_per_channel; ++i) {
            total += static_cast<double>(sums[i] - errors[i]);
          }
        }
        parameter_gradient[channel] = narrow<S>(total);
      }
    };
    executor.parallel_for(extents_.length / channels_per_item, extents_.get_row_count() * channels_per_item,
                          [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
                            for_each_block({begin * channels_per_item, end * channels_per_item}, table_size, sum_block);
                          });
  }

 private:
  struct Range {
    std::size_t begin;
    std::size_t end;
    ACTFN_HOST_INLINE std::size_t size() const { return end - begin; }
  };

  // If the channels are columns, a block has up to `max_column_count` of them.
  template <class F>
  ACTFN_HOST_INLINE void for_each_block(Range channels, std::size_t max_column_count, const F& f) const {
    const std::size_t inner = extents_.inner;
    const std::size_t block_size = inner <= 1 ? max_column_count : inner < min_long_channel ? table_size / inner : 1;
    for (std::size_t first = channels.begin; first < channels.end; first += block_size) {
      call_noinline(f, Range{first, min_size(first + block_size, channels.end)});
    }
  }

  // Calls work(offset, size, parameters, pointers...) on all of a block, in segments of up to `max_segment_size`.
  template <class Work, class... Views>
  ACTFN_HOST_INLINE void traverse_block(Range block, Range outer, std::size_t max_segment_size, const Work& work,
                                        const Views&... views) const {
    const std::size_t inner = extents_.inner;
    const std::size_t merged_count = block.size() == extents_.length ? merged_outer_count_ : 1;
    const bool needs_table = inner < min_long_channel && inner * merged_count > 1;
    S table[table_size];
    if (needs_table) {
      const std::size_t period = block.size() * inner;
      for (std::size_t i = 0; i < inner; ++i) {
        for (std::size_t channel = 0; channel < block.size(); ++channel) {
          table[channel * inner + i] = parameters_[block.begin + channel];
        }
      }
      for (std::size_t filled = period; filled < merged_count * period; filled *= 2) {
        std::memcpy(table + filled, table, min_size(filled, merged_count * period - filled) * sizeof(S));
      }
    }
    const S* const element_parameters = needs_table ? table : parameters_ + block.begin;
    const auto process_run = [&](std::size_t offset, std::size_t size, auto... pointers) ACTFN_LAMBDA {
      if (inner >= min_long_channel) {
        work(offset, size, ConstantInput<T>{widen(*element_parameters)}, pointers...);
      } else {
        work(offset, size, element_parameters + offset, pointers...);
      }
    };
    for (std::size_t row = outer.begin; row < outer.end; row += merged_count) {
      const std::size_t begin = (row * extents_.length + block.begin) * inner;
      const std::size_t end = begin + min_size(merged_count, outer.end - row) * block.size() * inner;
      for (std::size_t index = begin; index < end; index += max_segment_size) {
        for_each_run(index, min_size(index + max_segment_size, end), process_run, views...);
      }
    }
  }

  Extents extents_;
  const S* parameters_;
  std::size_t merged_outer_count_ = 1;  // consecutive outer indices that are traversed as one run
};

// Validates the parameters against the other views, which hold a value for each element. Without an axis, the channels
// are the columns.
template <class A, class Parameters, class X, class... Others,
          class S = std::remove_cvref_t<decltype(*std::declval<X>().data)>>
ACTFN_HOST_INLINE PerChannelTraversal<S> make_channel_traversal(CallName call, const A& axis,
                                                                const Parameters& parameters, const X& x,
                                                                const Others&... others) {
  Extents extents = get_row_extents(call, axis, x, others...);
  require_contiguous(call, parameters);
  (require_disjoint(call, parameters, others), ...);
  const std::size_t channel_count = parameters.size();
  if constexpr (std::same_as<A, NoAxis> && !(HasLayout<X> || ... || HasLayout<Others>)) {
    extents = {channel_count == 0 ? 0 : x.size() / channel_count, channel_count, 1, channel_count};
  }
  if (channel_count == 1) return {{1, 1, x.size(), x.size()}, parameters.data};  // one parameter for all elements
  if (extents.length != channel_count) {
    throw_invalid_argument(call, "%s.size() is %zu, expected the extent of axis, %zu", parameters.name, channel_count,
                           extents.length);
  }
  if (extents.outer * channel_count * extents.inner != x.size()) {
    throw_invalid_argument(call, "%s.size() is %zu, expected a multiple of %s.size() = %zu", x.name, x.size(),
                           parameters.name, channel_count);
  }
  require_column_count(call, extents.last, x);
  (require_column_count(call, extents.last, others), ...);
  if (x.size() == 0) extents = {0, channel_count, 1, channel_count};
  return {extents, parameters.data};
}

// The backward call of a function with a parameter for each channel.
template <bool accumulates>
ACTFN_HOST_INLINE void run_channel_backward(const char* function, const auto& executor, const auto& gradients,
                                            const auto& axis, const auto& x, const auto& parameters, const auto& dy,
                                            const auto& dx, const auto& parameter_gradient) {
  const CallName call{function, accumulates ? ".backward_add" : ".backward"};
  const auto traversal = make_channel_traversal(call, axis, parameters, x, dy, dx);
  require_matching(call, parameters, parameter_gradient);
  require_contiguous(call, parameter_gradient);
  require_disjoint(call, parameter_gradient, x);
  require_disjoint(call, parameter_gradient, dy);
  require_disjoint(call, parameter_gradient, dx);
  if constexpr (accumulates) {
    traversal.template run_backward<true>(executor, gradients, parameter_gradient.data, x, dy, dx.as_input(), dx);
  } else {
    traversal.template run_backward<false>(executor, gradients, parameter_gradient.data, x, dy, dx);
  }
}

}  // namespace actfn::detail
