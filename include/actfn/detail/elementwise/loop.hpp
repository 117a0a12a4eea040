// The elementwise loop: it applies a function of packs to N inputs and M outputs.
#pragma once

#include <utility>

#include "../base/parameter_pack.hpp"
#include "formula_adapters.hpp"
#include "lane_access.hpp"
#include "strided.hpp"

namespace actfn::detail {

template <class P>
inline constexpr bool is_output = std::is_pointer_v<P> && !std::is_const_v<std::remove_pointer_t<P>>;

// Returns one result of a function: a pack or a number, alone or in a pair, tuple or array.
template <IsPack V, std::size_t index, std::size_t output_count, class Results>
ACTFN_KERNEL_INLINE V get_result(const Results& results) {
  if constexpr (requires { std::tuple_size<Results>::value; }) {
    using std::get;
    return V(get<index>(results));
  } else if constexpr (IsPack<Results> || Number<Results>) {
    return V(results);
  } else if constexpr (output_count == 2) {
    return get_nth<index>(results.first, results.second);
  } else {
    return get_nth<index>(results.first, results.second, results.third);
  }
}

template <class F, class T, Precision precision, class Inputs, class Outputs>
struct ElementwiseLoop;

// The operands are the inputs followed by the outputs. All inputs at an index are loaded before its outputs are stored.
template <class F, class T, Precision precision, std::size_t... In, std::size_t... Out>
struct ElementwiseLoop<F, T, precision, std::index_sequence<In...>, std::index_sequence<Out...>> {
  static constexpr std::size_t first_output = sizeof...(In);

  F f;

  // One register per iteration, with minimal setup. For short spans, the ends of long ones, and back ends that do not
  // unroll.
  template <class B, class... P>
  ACTFN_KERNEL_INLINE void run(std::size_t size, P... operands) const {
    using V = SinglePack<B, T, precision>;
    using Access = RegisterAccess<V, P...>;
    const ElementwiseLoop loop = *this;  // a copy that the stores cannot alias
    if (size == 0) return;
    // The last register overlaps the previous one, so each is loaded before the previous one is stored.
    const std::size_t last = size - min_size(size, V::lane_count);
    V inputs[] = {Access::load_register(get_nth<In>(operands...), size)...};
    for (std::size_t i = 0;;) {
      const auto results = loop.apply(inputs[In]...);
      const V outputs[] = {get_result<V, Out, sizeof...(Out)>(results)...};
      if (i == last) {
        (Access::store_register(get_nth<first_output + Out>(operands...) + i, outputs[Out], size), ...);
        return;
      }
      const std::size_t next = min_size(i + V::lane_count, last);
      ((inputs[In] = load<V>(get_nth<In>(operands...) + next)), ...);
      (store(get_nth<first_output + Out>(operands...) + i, outputs[Out]), ...);
      i = next;
    }
  }

  template <class... V>
  ACTFN_KERNEL_INLINE auto apply(const V&... x) const {
    ACTFN_INLINE_CALLS return f(x...);
  }

  // The caller selects this kernel for long spans. The plain loop cannot call it, because GCC does not flatten kernels
  // that call each other recursively.
  struct Unrolled {
    ElementwiseLoop loop;

    // `total_size` is the size of the call that this span is a part of.
    template <class B, class... P>
    ACTFN_KERNEL_INLINE void run(std::size_t size, std::size_t total_size, P... operands) const {
      // With few registers, a wide pack of a formula that keeps many values would spill them.
      constexpr bool is_narrow = !B::has_32_registers && (sizeof...(In) > 2 || PrefersNarrowPack<F>);
      using V = std::conditional_t<is_narrow, NarrowPack<B, T, precision>, WidePack<B, T, precision>>;
      using Access = PackAccess<V, P...>;
      constexpr std::size_t min_aligned_size = tuning::min_aligned_span_packs * V::lane_count;
      static_assert(V::lane_count * sizeof(T) <= tuning::min_unrolled_span_bytes &&
                    min_aligned_size <= tuning::min_nontemporal_run_elements);
      const ElementwiseLoop local_loop = loop;  // a copy that the stores cannot alias
      auto* const output = get_nth<first_output>(operands...);
      const std::size_t begin = size >= min_aligned_size ? get_distance_to_alignment<V>(output) : 0;
      if (begin != 0) call_kernel<B>(loop, begin, operands...);
      // In place, the output's cache lines are already loaded, and non-temporal stores would only evict them.
      const bool is_nontemporal = B::has_nontemporal_stores && sizeof...(Out) == 1 && sizeof(*output) > 2 &&
                                  total_size >= tuning::min_nontemporal_output_bytes / sizeof(*output) &&
                                  size >= tuning::min_nontemporal_run_elements &&
                                  reinterpret_cast<std::uintptr_t>(output) % sizeof(*output) == 0 &&
                                  !(has_same_address(get_nth<In>(operands...), output) || ...);
      const std::size_t end = begin + (size - begin) / V::lane_count * V::lane_count;
      std::size_t i = begin;
      do {
        const auto results = local_loop.apply(Access::load_pack(get_nth<In>(operands...) + i)...);
        if (is_nontemporal) [[unlikely]]
          (prefetch<V>(get_nth<In>(operands...) + i, tuning::prefetch_distance_bytes), ...);
        (Access::store_pack(get_nth<first_output + Out>(operands...) + i, get_result<V, Out, sizeof...(Out)>(results),
                            is_nontemporal),
         ...);
      } while ((i += V::lane_count) < end);
      if (is_nontemporal) fence_nontemporal_stores<B>();
      if (end != size) call_kernel<B>(loop, size - end, (operands + end)...);
    }

    ACTFN_HOST_INLINE static bool has_same_address(const void* input, const void* output) { return input == output; }
    ACTFN_HOST_INLINE static bool has_same_address(ConstantInput<T> /*input*/, const void* /*output*/) { return false; }
  };
};

// Applies f to `size` elements of validated operands, computing in T. They are a part of a call on `total_size`
// elements, which determines whether the output fits in the cache.
template <class T, Precision precision, class F, class... P>
ACTFN_HOST_INLINE void map_run(const F& f, std::size_t size, std::size_t total_size, P... operands) {
  constexpr std::size_t output_count = (std::size_t{is_output<P>} + ...);
  using Loop =
      ElementwiseLoop<F, T, sizeof(T) == 8 ? Precision::full : precision,
                      std::make_index_sequence<sizeof...(P) - output_count>, std::make_index_sequence<output_count>>;
  const std::size_t index = Backends::load_index();
  if (size >= tuning::min_unrolled_span_bytes / sizeof(T) && index >= Backends::first_unrolled_index) {
    return Backends::run_unrolled_on(index, typename Loop::Unrolled{{f}}, size, total_size, operands...);
  }
  Backends::run_on(index, Loop{f}, size, operands...);
}

// The same, at full precision, for an output that stays in the cache.
template <class T, class F, class... P>
ACTFN_HOST_INLINE void map_block(const F& f, std::size_t size, P... operands) {
  map_run<T, Precision::full>(f, size, size, operands...);
}

// Validates the views, and applies f to all their elements.
template <Precision precision, class Executor, class F, class First, class... Rest>
ACTFN_HOST_INLINE void map_views(CallName call, const Executor& executor, const F& f, const First& first,
                                 const Rest&... rest) {
  using T = ComputeType<decltype(*first.data)>;
  // Capturing by reference would make GCC keep f and the view in memory, which is measurable on short spans.
  const auto work = [f, total_size = first.size()](std::size_t size, auto... pointers)
                        ACTFN_LAMBDA { map_run<T, precision>(f, size, total_size, pointers...); };
  validate_and_traverse(call, executor, work, first, rest...);
}

}  // namespace actfn::detail
