// The operations that only attention needs. operations.hpp describes their members.
#pragma once

#include "../math/sigmoid.hpp"
#include "broadcast.hpp"
#include "operations.hpp"

namespace actfn::detail {

// The gradient of softmax(cap tanh(x soft_cap_factor) + mask). `temperature` is that of the uncapped scores.
template <class S>
struct SoftCapBackward : SoftmaxBackward<S, false> {
  static constexpr bool rereads_x = true;

  using SoftmaxBackward<S, false>::SoftmaxBackward;

  template <class P>
  ACTFN_KERNEL_INLINE auto compute_output(const auto& block, const P& position) const {
    // A hidden score may be NaN.
    const auto x = (position.load(block.exps) != 0).select_or_zero(position.load(block.x));
    return mul_maybe_subnormal(SoftmaxBackward<S, false>::compute_output(block, position),
                               sigmoid_derivative<2>(x * block.transform.soft_cap_factor));
  }
};

// Reads the sinks of rows, in the units of their logits.
template <class E>
struct SinkReader {
  using T = ComputeType<E>;

  const E* sinks;
  const BroadcastIndex* index;
  T temperature;

  ACTFN_HOST_INLINE void operator()(std::size_t first_row, std::size_t row_count, T* values) const {
    constexpr auto max_finite = static_cast<T>(FloatTraits<T>::max_finite);
    for (std::size_t row = 0; row < row_count;) {
      BroadcastIndex::Run run = index->get_run(first_row + row);
      for (const std::size_t end = row + min_size(run.row_count, row_count - row); row < end;
           ++row, run.offset += run.stride) {
        const T sink = widen(sinks[run.offset]);
        values[row] = sink * temperature;
        if (!is_finite(values[row]) && is_finite(sink)) values[row] = sink < 0 ? -max_finite : max_finite;
      }
    }
  }
};

// Adds a sink to the denominator of `Base`. For a gradient, `sink_gradients` is null or receives that of each row.
template <class Base, class E>
struct WithSinks : Base {
  using OutputOperation = Base;
  static constexpr bool has_extra_logit = true;

  SinkReader<E> read_sinks;
  E* sink_gradients;

  ACTFN_HOST_INLINE void load_row_operands(auto& rows, const auto& copy) const { copy(read_sinks, rows.input); }
  ACTFN_HOST_INLINE void store_row_operands(auto& rows, const auto& copy) const {
    if (Base::reads_dy && sink_gradients != nullptr) copy(rows.input, sink_gradients);
  }

  template <IsPack V, class T>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row, const auto& compute_exp) const {
    const V e = compute_exp(load<V>(rows.input + row));
    store(rows.exp_sum + row, load<V>(rows.exp_sum + row) + e);
    if constexpr (Base::reads_dy) store(rows.other_exp_sum + row, load<V>(rows.other_exp_sum + row) + e);
    Base::template finalize_rows<V>(rows, row);
    if constexpr (Base::reads_dy) store(rows.input + row, -(e * load<V>(rows.scale + row)) * load<V>(rows.bias + row));
  }
};

// One step of flash attention: output = e^(x - new maximum), and the running values are updated.
template <class T>
struct OnlineSoftmaxOperation : SoftmaxForward {
  using OutputOperation = SoftmaxForward;
  static constexpr bool has_extra_logit = true;

  T* running_max;
  T* running_sum;
  T* rescale;

  ACTFN_HOST_INLINE void load_row_operands(auto& rows, const auto& copy) const {
    copy(RowReader<T>{running_max}, rows.input);
    copy(RowReader<T>{running_sum}, rows.weight);
  }
  ACTFN_HOST_INLINE void store_row_operands(auto& rows, const auto& copy) const {
    copy(rows.input, running_max);
    copy(rows.weight, running_sum);
    copy(rows.bias, rescale);
  }

  template <IsPack V>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row, const auto& compute_exp) const {
    const V old_max = load<V>(rows.input + row);
    const V sum = load_exp_sum<V>(rows, row);
    // A NaN does not always reach the maximum, but it reaches the sum.
    const V new_max = propagate_nan(old_max, propagate_nan(sum, load<V>(rows.max + row)));
    const V scale = compute_reciprocal_sum(compute_exp(new_max));
    const V factor =
        select(old_max == new_max, 1, min_propagate_nan(mul_maybe_subnormal(compute_exp(old_max), scale), 1));
    store(rows.scale + row, scale);
    store(rows.input + row, new_max);
    store(rows.weight + row, mul_add(load<V>(rows.weight + row), factor, sum * scale));
    store(rows.bias + row, factor);
  }
};

}  // namespace actfn::detail
