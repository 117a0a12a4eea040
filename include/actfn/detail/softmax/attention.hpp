// Validates the arguments of attention's softmax, and runs it. masked_softmax and causal_softmax are special cases.
#pragma once

#include "attention_arguments.hpp"
#include "attention_operations.hpp"
#include "operator.hpp"

namespace actfn::detail {

// A mask without a shape, whose rows repeat.
template <class MaskView>
struct FlatMask {
  using Element = std::remove_cvref_t<decltype(*std::declval<MaskView>().data)>;
  MaskView view;
};

// Stands for an optional argument that a call does not have.
struct Absent {
  using Element = void;
};

// clang-format off
template <class O> struct IsMask : std::false_type {};
template <class M> struct IsMask<Mask<M>> : std::true_type {};
template <class V> struct IsMask<FlatMask<V>> : std::true_type {};
template <class O> struct IsSinks : std::false_type {};
template <class E> struct IsSinks<Sinks<E>> : std::true_type {};
template <class O> struct IsSinkGradients : std::false_type {};
template <class E> struct IsSinkGradients<SinkGradients<E>> : std::true_type {};
template <class O> struct IsCausal : std::is_same<O, Causal> {};
template <class O> struct IsWindow : std::is_same<O, SlidingWindow> {};
// clang-format on

template <class E, class S>
concept ComputesAs = StorableElement<E> && std::same_as<ComputeType<E>, ComputeType<S>>;
template <class O, class S>
concept MaskFor = IsMask<O>::value && (std::same_as<typename O::Element, bool> || ComputesAs<typename O::Element, S>);

template <class O, class X>
concept AttentionArgument =
    AxisFor<O, X> || MaskFor<O, ArgumentElement<X>> || IsCausal<O>::value || IsWindow<O>::value ||
    IsSinkGradients<O>::value || (IsSinks<O>::value && ComputesAs<typename O::Element, ArgumentElement<X>>);

// Each kind of argument occurs at most once.
template <class X, class... O>
concept AttentionArguments =
    (AttentionArgument<O, X> && ...) && match_count<IsAxis, O...> <= 1 && match_count<IsMask, O...> <= 1 &&
    match_count<IsCausal, O...> <= 1 && match_count<IsSinks, O...> <= 1 &&
    match_count<IsWindow, O...> <= match_count<IsCausal, O...> &&
    match_count<IsSinkGradients, O...> <= match_count<IsSinks, O...>;

// Returns the shape of the scores, against which other arguments are broadcast.
template <class A, class X>
ACTFN_HOST_INLINE std::conditional_t<std::same_as<A, Axis>, const Axis&, Axis> get_scores_shape(
    [[maybe_unused]] const A& axis, [[maybe_unused]] const Extents& extents, [[maybe_unused]] const X& x) {
  if constexpr (std::same_as<A, Axis>) {
    return axis;
  } else if constexpr (HasLayout<X>) {
    return Axis(x.layout.extents);
  } else {
    return Axis({extents.outer, extents.length});
  }
}

// Validates `array` against `shape`, and adds the dimensions that index rows to `index`. The last dimension of `array`
// corresponds to the one of `shape` that is `shift` before the last.
template <class E>
ACTFN_VALIDATION_INLINE void broadcast_over_rows(CallName call, const char* name, const BroadcastArray<E>& array,
                                                 const Axis& shape, std::size_t shift, BroadcastIndex& index) {
  if (shape.get_axis() + 1 != shape.get_rank()) {
    throw_invalid_argument(call, "axis is %zu, but %s needs the last axis, %zu", shape.get_axis(), name,
                           shape.get_rank() - 1);
  }
  const std::size_t rank = array.get_rank();
  ACTFN_UNROLL
  for (std::size_t i = 0; i < rank; ++i) {
    const std::size_t extent = array.get_trailing_extent(i);
    const std::size_t expected = i + shift < Axis::stored_extent_count ? shape.get_trailing_extent(i + shift) : 1;
    if (extent != expected && extent != 1) {
      throw_invalid_argument(call, "%s does not broadcast: its extent %zu is %zu, expected 1 or %zu", name,
                             rank - 1 - i, extent, expected);
    }
    if (i + shift != 0) index.add_dimension(expected, array.get_trailing_stride(i));
  }
}

template <class M, class T, class Output>
ACTFN_VALIDATION_INLINE void bind_mask(CallName call, const Mask<M>& mask, const Axis& shape, const Output& output,
                                       AttentionOperands<T>& attention) {
  broadcast_over_rows(call, "mask", mask, shape, 0, attention.mask_rows);
  const std::size_t length = shape.get_trailing_extent(0);
  if (mask.get_trailing_stride(0) > 1) {
    throw_invalid_argument(call, "the layout of mask is not supported: its last stride is %zu, expected 1",
                           mask.get_trailing_stride(0));
  }
  attention.transform.is_mask_constant = mask.get_trailing_extent(0) != length;
  const View<const M> memory = mask.get_memory("mask");
  attention.mask = memory.data;
  if constexpr (std::same_as<M*, decltype(output.data)>) {
    if (memory.data == output.data && output.size() != 0 && !attention.transform.is_mask_constant) {
      const BroadcastIndex::Run run = attention.mask_rows.get_run(0);
      const bool has_same_stride = output.size() == length || run.stride == output.get_row_stride(length);
      if (has_same_stride && run.row_count >= output.size() / length) return;  // in place
    }
  }
  require_disjoint(call, memory, output);
}

template <class MaskView, class T, class Output>
ACTFN_VALIDATION_INLINE void bind_mask(CallName call, const FlatMask<MaskView>& flat_mask, const Axis& shape,
                                       const Output& output, AttentionOperands<T>& attention) {
  const MaskView& mask = flat_mask.view;
  const std::size_t length = shape.get_extents().length;  // extents of 1 may follow the axis
  if (mask.size() == output.size()) {
    require_matching(call, mask, output);
  } else {
    require_disjoint(call, mask, output);
  }
  if (output.size() == 0) return;
  if (mask.size() == 0 || mask.size() % length != 0 || output.size() % mask.size() != 0) {
    throw_invalid_argument(call, "mask.size() is %zu, which does not repeat to fill %zu rows of %zu", mask.size(),
                           output.size() / length, length);
  }
  // A shape of rank 2 has its batch dimensions flattened, so any period is plausible.
  if (shape.get_rank() >= 3 && !shape.matches_trailing_extents(mask.size())) {
    throw_invalid_argument(call, "mask.size() is %zu, expected a product of the trailing extents of axis", mask.size());
  }
  require_column_count(call, length, mask);
  attention.mask = mask.data;
  if (mask.size() != length) attention.mask_rows.add_dimension(mask.size() / length, mask.get_row_stride(length));
}

// Validates the views, whose last dimension holds the keys, and returns their rows.
template <class A, class C, class X, class... Views>
ACTFN_VALIDATION_INLINE Extents get_attention_extents(CallName call, const A& axis, [[maybe_unused]] const C& causal,
                                                      const X& x, const Views&... others) {
  Extents extents = get_row_extents(call, axis, x, others...);
  require_row_major(call, find_mdspan(x, others...));
  if constexpr (std::integral<A>) {
    const auto& array = find_mdspan(x, others...);
    if (get_dimension(call, axis, array.layout) + 1 != array.layout.rank) {
      throw_invalid_argument(call, "axis is %lld, expected the last", static_cast<long long>(axis));
    }
  }
  if (extents.inner > 1)
    throw_invalid_argument(call, "axis must be the last, but its inner extent is %zu", extents.inner);
  if constexpr (std::same_as<C, Causal>) {
    const std::size_t matrix_size = causal.queries() * causal.keys();
    if (x.size() != matrix_size && (matrix_size == 0 || x.size() % matrix_size != 0)) {
      throw_invalid_argument(call, "%s.size() is %zu, expected a multiple of queries x keys = %zu x %zu", x.name,
                             x.size(), causal.queries(), causal.keys());
    }
    if constexpr (std::same_as<A, NoAxis> && !(HasLayout<X> || ... || HasLayout<Views>)) {
      extents = {x.size() == 0 ? 0 : x.size() / causal.keys(), causal.keys(), 1, causal.keys()};
    } else if (const std::size_t row_count =
                   get_scores_shape(axis, extents, find_mdspan(x, others...)).get_trailing_extent(1);
               extents.length != causal.keys() || (extents.get_row_count() != 0 && row_count != causal.queries() &&
                                                   (causal.queries() == 0 || row_count % causal.queries() != 0))) {
      throw_invalid_argument(call, "causal is %zu queries x %zu keys, but the last two extents of %s are %zu x %zu",
                             causal.queries(), causal.keys(), x.name, row_count, extents.length);
    }
  }
  if (x.size() != 0)
    (require_column_count(call, extents.length, x), ..., require_column_count(call, extents.length, others));
  return extents;
}

enum class Direction { forward, backward, backward_from_output };

// What a functor contributes to a call.
struct AttentionCall {
  CallName name;
  double temperature;
  double cap = 0;  // if the call has_soft_cap
  bool accumulates = false;
};

// `dy` is an empty View in a forward call.
template <Direction direction, bool has_soft_cap, class X, class Dy, class Output, class... O>
ACTFN_HOST_INLINE void run_attention(const AttentionCall& call, const auto& executor, const X& x, const Dy& dy,
                                     const Output& output, const O&... optional) {
  using S = std::remove_pointer_t<decltype(output.data)>;
  using T = ComputeType<S>;
  constexpr NoAxis no_axis;
  constexpr Absent absent;
  const auto& axis = find_argument<IsAxis>(optional..., no_axis);
  const auto& causal = find_argument<IsCausal>(optional..., absent);
  const auto& mask = find_argument<IsMask>(optional..., absent);
  // The output of the forward call already reflects the mask and the sinks.
  constexpr bool reads_scores = direction != Direction::backward_from_output;
  using M = std::conditional_t<reads_scores, typename std::remove_cvref_t<decltype(mask)>::Element, void>;
  constexpr bool is_causal = match_count<IsCausal, O...> != 0;
  constexpr bool allows_transposition = !is_causal && !has_soft_cap && (std::is_void_v<M> || std::same_as<M, S>);
  constexpr bool has_same_precision = std::is_void_v<M> || std::same_as<M, S> || std::same_as<M, bool>;
  constexpr EngineOptions options{
      .precision = direction != Direction::forward                         ? Precision::full
                   : has_same_precision && match_count<IsSinks, O...> == 0 ? tie_free_value_precision<Tier::accurate, S>
                                                                           : value_precision<Tier::accurate, S>,
      .has_columns = allows_transposition && has_many_rows<std::remove_cvref_t<decltype(axis)>, X, Dy, Output>,
      .allows_transposition = allows_transposition,
      .is_causal = is_causal,
      .has_soft_cap = has_soft_cap};

  const Extents extents = direction == Direction::forward
                              ? get_attention_extents(call.name, axis, causal, x, output)
                              : get_attention_extents(call.name, axis, causal, x, dy, output);
  [[maybe_unused]] const Axis& shape = get_scores_shape(axis, extents, find_mdspan(x, dy, output));
  AttentionOperands<T> attention;
  double temperature = call.temperature;
  if constexpr (has_soft_cap) {
    attention.transform.soft_cap_factor = static_cast<T>(1 / (temperature * call.cap));
    temperature = 1 / call.cap;
  }
  if constexpr (!std::is_void_v<M>) bind_mask(call.name, mask, shape, output, attention);
  if constexpr (StorableElement<std::conditional_t<std::is_void_v<M>, bool, M>>) {
    attention.transform.mask_scale = MaskScale<T>(temperature);
    temperature = attention.transform.mask_scale.scaled_temperature;
  }
  SoftmaxProblem<S> problem =
      make_row_problem<S>(extents.outer, extents.length, temperature, {x, output, dy, call.accumulates});
  if constexpr (is_causal) {
    attention.keys = {causal.keys(), causal.queries(), causal.offset() + 1};
    if constexpr (match_count<IsWindow, O...> != 0)
      attention.keys.window = min_size(find_argument<IsWindow>(optional...).size(), max_element_count);
    problem.shape.length = attention.keys.get_max_length();
  }
  if constexpr (is_causal || has_soft_cap || !std::is_void_v<M>) problem.attention = &attention;

  const auto operation = [&]() ACTFN_LAMBDA {
    if constexpr (direction == Direction::forward) {
      return SoftmaxForward{};
    } else {
      return std::conditional_t<has_soft_cap, SoftCapBackward<S>, SoftmaxBackward<S, !reads_scores>>(call.temperature);
    }
  }();
  if constexpr (reads_scores && match_count<IsSinks, O...> != 0) {
    const auto& sinks = find_argument<IsSinks>(optional...);
    using E = typename std::remove_cvref_t<decltype(sinks)>::Element;
    const View<const E> memory = sinks.get_memory("sinks");
    BroadcastIndex sink_rows;
    broadcast_over_rows(call.name, "sinks", sinks, shape, 1, sink_rows);
    require_disjoint(call.name, memory, output);
    E* sink_gradients = nullptr;
    if constexpr (match_count<IsSinkGradients, O...> != 0) {
      const auto gradients = make_output(find_argument<IsSinkGradients>(optional...).values, "sink_gradients");
      require_row_values(call.name, gradients, extents, no_axis, View<const S>{});
      (require_disjoint(call.name, gradients, x), require_disjoint(call.name, gradients, dy));
      (require_disjoint(call.name, gradients, output), require_disjoint(call.name, gradients, memory));
      if constexpr (!std::is_void_v<M>) require_disjoint(call.name, gradients, mask.get_memory("mask"));
      sink_gradients = gradients.data;
    }
    using Operation = WithSinks<std::remove_const_t<decltype(operation)>, E>;
    if (extents.get_row_count() == 0) return;
    run_softmax_engine<options, M>(
        executor, problem,
        Operation{operation, {memory.data, &sink_rows, static_cast<T>(temperature)}, sink_gradients});
  } else if (x.size() != 0) {
    run_softmax_engine<options, M>(executor, problem, operation);
  }
}

// The same, for the arrays of a call.
template <bool has_soft_cap = false, class... O>
ACTFN_HOST_INLINE void run_attention_forward(const AttentionCall& call, auto& x, auto& y, const O&... optional) {
  using S = ArgumentElement<decltype(x)>;
  run_attention<Direction::forward, has_soft_cap>(call, get_executor(x), make_input(x, "x"), View<const S>{},
                                                  make_output(y, "y"), optional...);
}
template <Direction direction, bool has_soft_cap = false, class... O>
ACTFN_HOST_INLINE void run_attention_backward(const AttentionCall& call, auto& x, auto& dy, auto& dx,
                                              const O&... optional) {
  run_attention<direction, has_soft_cap>(call, get_executor(x),
                                         make_input(x, direction == Direction::backward ? "x" : "y"),
                                         make_input(dy, "dy"), make_output(dx, "dx"), optional...);
}

}  // namespace actfn::detail
