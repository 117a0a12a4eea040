#include <actfn/binary_cross_entropy.hpp>
#include <actfn/cross_entropy.hpp>

#include "operators/cases.hpp"
#include "operators/padded_array.hpp"

namespace test::library {
namespace {

template <class T>
CaseResult run_cross_entropy(const LossCase& call, const auto& targets, const auto&... weights) {
  actfn::CrossEntropyOptions options{.reduction = call.is_mean ? actfn::Reduction::mean : actfn::Reduction::sum,
                                     .label_smoothing = call.label_smoothing};
  if (call.ignore_index) options.ignore_index = *call.ignore_index;
  const actfn::CrossEntropy loss{options};
  const actfn::Axis axis{call.shape, 1};
  PaddedArray<T> logits(call.logits, call.shape[3], call.padding);
  PaddedArray<T> separate_output(call.output, call.shape[3], 2 * call.padding);
  PaddedArray<T>& output = call.is_in_place ? logits : separate_output;
  std::vector<T> row_values = convert<T>(call.dlosses);
  double result = 0;
  const auto x = logits.get_rows();
  const auto dx = output.get_rows();
  CallUsage usage;
  if (call.call == LossCall::gradient) {
    usage = monitor_call([&] { result = loss(x, targets, dx, axis, weights...); });
  } else if constexpr (sizeof(T) == 4) {
    if (call.call == LossCall::row_losses) {
      usage = monitor_call([&] { result = loss.compute_row_losses(x, targets, row_values, weights..., axis); });
    } else if (call.call == LossCall::backward) {
      usage = monitor_call([&] { result = loss.backward(x, targets, row_values, dx, axis, weights...); });
    } else {
      usage = monitor_call([&] { result = loss.backward_add(x, targets, row_values, dx, axis, weights...); });
    }
  }
  return {output.get_values(), {row_values.begin(), row_values.end()}, result, usage};
}

template <class T>
CaseResult run_with_targets(const LossCase& call, const auto& targets) {
  if (call.weights.empty()) return run_cross_entropy<T>(call, targets);
  return run_cross_entropy<T>(call, targets, actfn::ClassWeights{convert<T>(call.weights)});
}

template <class T>
CaseResult run_binary(const std::vector<T>& logits, const std::vector<T>& targets) {
  std::vector<T> gradient(logits.size());
  std::vector<T> losses(logits.size());
  double loss = 0;
  const CallUsage usage = monitor_call([&] {
    actfn::binary_cross_entropy.compute_losses(logits, targets, losses);
    loss = actfn::BinaryCrossEntropy{actfn::Reduction::sum}(logits, targets, gradient);
  });
  return {{gradient.begin(), gradient.end()}, {losses.begin(), losses.end()}, loss, usage};
}

}  // namespace

CaseResult run_case(const LossCase& call) {
  if (call.type == Type::float64) return run_with_targets<double>(call, call.indices);
  if (!call.indices.empty()) return run_with_targets<float>(call, call.indices);
  PaddedArray<float> targets(call.soft_targets, call.shape[3], 3 * call.padding);
  return run_with_targets<float>(call, targets.get_rows());
}

CaseResult run_binary_loss(const std::vector<double>& logits, const std::vector<double>& targets, Type type) {
  return type == Type::float64 ? run_binary(logits, targets)
                               : run_binary(convert<float>(logits), convert<float>(targets));
}

}  // namespace test::library
