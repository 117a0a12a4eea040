#include <actfn/attention_softmax.hpp>
#include <actfn/online_softmax.hpp>
#include <memory>

#include "operators/cases.hpp"
#include "operators/padded_array.hpp"

namespace test::library {
namespace {

template <class T, bool has_backward, class... Optional>
CaseResult run_attention(const AttentionCase& call, const Optional&... optional) {
  const actfn::AttentionSoftmax attention{{.scale = call.scale, .soft_cap = call.cap}};
  const actfn::Axis axis{call.shape};
  PaddedArray<T> x(call.x, call.shape[3], call.padding);
  PaddedArray<T> dy(call.dy, call.shape[3], 2 * call.padding);
  PaddedArray<T> separate_output(call.output, call.shape[3], 3 * call.padding);
  PaddedArray<T>& output = call.is_in_place ? x : separate_output;
  std::vector<T> sink_gradients(call.kind == Kind::value || sizeof...(Optional) == 0 ? 0
                                                                                     : call.x.size() / call.shape[3]);
  CallUsage usage;
  if (call.kind == Kind::value) {
    usage = monitor_call([&] { attention(x.get_rows(), output.get_rows(), axis, optional...); });
  } else if constexpr (has_backward) {
    const auto run_backward = [&](const auto&... all) {
      if (call.kind == Kind::backward)
        return monitor_call([&] { attention.backward(x.get_rows(), dy.get_rows(), output.get_rows(), axis, all...); });
      return monitor_call(
          [&] { attention.backward_add(x.get_rows(), dy.get_rows(), output.get_rows(), axis, all...); });
    };
    if constexpr (sizeof...(Optional) == 0) {
      usage = run_backward();
    } else {
      usage = run_backward(optional..., actfn::SinkGradients{sink_gradients});
    }
  }
  return {output.get_values(), {sink_gradients.begin(), sink_gradients.end()}, 0, usage};
}

template <class T, bool has_backward>
CaseResult run_attention_with_all_options(const AttentionCase& call, const auto& mask) {
  const auto sinks = convert<T>(call.sinks);
  return run_attention<T, has_backward>(call, actfn::Mask{mask, call.mask_shape},
                                        actfn::Causal{call.shape[2], call.shape[3], call.offset},
                                        actfn::SlidingWindow{call.window}, actfn::Sinks{sinks, call.sink_shape});
}

}  // namespace

CaseResult run_case(const AttentionCase& call) {
  switch (call.form) {
    case AttentionForm::scale_only:
      return run_attention<float, true>(call);
    case AttentionForm::mask_and_sinks:
      return run_attention<float, true>(call, actfn::Mask{convert<float>(call.mask), call.mask_shape},
                                        actfn::Sinks{convert<float>(call.sinks), call.sink_shape});
    case AttentionForm::bool_mask_and_all: {
      const auto bool_mask = std::make_unique<bool[]>(call.mask.size());
      for (std::size_t i = 0; i < call.mask.size(); ++i) bool_mask[i] = call.mask[i] > -1;
      return run_attention_with_all_options<float, true>(call, std::span(bool_mask.get(), call.mask.size()));
    }
    case AttentionForm::half_mask_and_all:
      return run_attention_with_all_options<float, false>(call, convert<actfn::bfloat16>(call.mask));
    case AttentionForm::double_and_all:
      return run_attention_with_all_options<double, false>(call, call.mask);
    default:
      return run_attention<actfn::bfloat16, false>(call, actfn::Causal{call.shape[2], call.shape[3], call.offset},
                                                   actfn::SlidingWindow{call.window});
  }
}

void run_online_softmax(std::vector<float>& tile, OnlineState& state) {
  actfn::online_softmax(actfn::Rows{tile, state.max.size(), tile.size() / state.max.size()}, state.max, state.sum,
                        state.rescale);
}

}  // namespace test::library
