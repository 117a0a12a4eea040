// Attention's softmax and the losses against libtorch's autograd in double, over random combinations of options.
#include <torch/torch.h>

// libtorch's logging has a CHECK of its own.
#undef CHECK

#include "support/check.hpp"
#include "support/random_cases.hpp"

namespace test {
namespace {

using torch::Tensor;

Tensor make_tensor(const Values& values, const auto& shape) {
  return torch::tensor(values, torch::kDouble).reshape(std::vector<std::int64_t>(shape.begin(), shape.end()));
}

bool matches_tensor(const Values& actual, const Tensor& expected, double tolerance = 1e-4) {
  return torch::allclose(torch::tensor(actual, torch::kDouble), expected.detach().flatten(), tolerance, tolerance);
}

void for_each_case(const auto& make_case, const auto& check) {
  Random random(3);
  for (int i = 0; i < 500; ++i) {
    INFO("case " << i);
    check(make_case([&](std::size_t count) { return static_cast<std::size_t>(random() % count); }, random));
  }
}

TEST_CASE("Attention's softmax agrees with libtorch", "[torch]") {
  for_each_case(make_attention_case, [](const AttentionCase& call) {
    const Tensor x = make_tensor(call.x, call.shape).nan_to_num().requires_grad_();
    Tensor logits = x * call.scale;
    if (call.cap != 0) logits = call.cap * torch::tanh(logits / call.cap);
    if (!call.mask.empty()) logits = logits + make_tensor(call.mask, call.mask_shape);
    if (call.is_causal) {
      const Tensor visible = torch::ones({x.size(2), x.size(3)}, torch::kBool)
                                 .tril(call.offset)
                                 .triu(call.offset + 1 - static_cast<std::int64_t>(call.window));
      logits = logits.masked_fill(visible.logical_not(), -infinity);
    }
    // A finite sink keeps libtorch from returning NaN for a row with no visible key.
    Tensor sinks = torch::full({x.size(0), x.size(1), x.size(2)}, -1e6, torch::kDouble);
    if (!call.sinks.empty()) sinks = torch::maximum(sinks, make_tensor(call.sinks, call.sink_shape));
    sinks.requires_grad_();
    const Tensor y = torch::softmax(torch::cat({logits, sinks.unsqueeze(-1)}, -1), -1).slice(-1, 0, x.size(3));

    const CaseResult actual = library::run_case(call);
    if (call.kind == Kind::value) {
      CHECK(matches_tensor(actual.elements, y, get_type(call) == Type::bfloat16 ? 1e-2 : 1e-4));
      return;
    }
    y.backward(make_tensor(call.dy, call.shape));
    const Tensor output = make_tensor(call.output, call.shape);
    CHECK(matches_tensor(actual.elements, call.kind == Kind::backward_add ? x.grad() + output : x.grad()));
    if (!call.sinks.empty()) CHECK(matches_tensor(actual.rows, sinks.grad()));
  });
}

TEST_CASE("Cross-entropy agrees with libtorch", "[torch]") {
  for_each_case(make_loss_case, [](const LossCase& call) {
    const Tensor logits = make_tensor(call.logits, call.shape).nan_to_num().requires_grad_();
    const std::array row_shape{call.shape[0], call.shape[2], call.shape[3]};
    const bool has_indices = !call.indices.empty();
    const Tensor targets = has_indices
                               ? make_tensor({call.indices.begin(), call.indices.end()}, row_shape).to(torch::kLong)
                               : make_tensor(call.soft_targets, call.shape);
    const Tensor weights = call.weights.empty() ? Tensor() : torch::tensor(call.weights, torch::kDouble);
    const auto compute_loss = [&](std::int64_t reduction) {
      return torch::cross_entropy_loss(logits, targets, weights, reduction,
                                       has_indices ? call.ignore_index.value_or(-100) : -100, call.label_smoothing);
    };
    const CaseResult actual = library::run_case(call);
    const Tensor loss = compute_loss(call.is_mean ? at::Reduction::Mean : at::Reduction::Sum);
    CHECK(matches_tensor({actual.loss}, loss.nan_to_num()));  // the mean of no rows is NaN in libtorch
    if (call.call == LossCall::row_losses) {
      CHECK(matches_tensor(actual.rows, compute_loss(at::Reduction::None)));
      return;
    }
    if (call.call == LossCall::gradient) {
      loss.backward();
    } else {
      compute_loss(at::Reduction::None).backward(make_tensor(call.dlosses, row_shape));
    }
    const Tensor gradient = logits.grad().nan_to_num();
    const Tensor output = make_tensor(call.output, call.shape);
    CHECK(matches_tensor(actual.elements, call.call == LossCall::backward_add ? gradient + output : gradient));
  });
}

TEST_CASE("Binary cross-entropy agrees with libtorch", "[torch]") {
  Random random(4);
  const Values logits = make_ordinary_values(get_format(Type::float32), 1000, random);
  Values targets(logits.size());
  for (double& target : targets) target = static_cast<double>(random() % 5) / 4;
  const Tensor x = torch::tensor(logits, torch::kDouble).requires_grad_();
  const Tensor losses =
      torch::binary_cross_entropy_with_logits(x, torch::tensor(targets, torch::kDouble), {}, {}, at::Reduction::None);
  losses.sum().backward();
  const CaseResult actual = library::run_binary_loss(logits, targets, Type::float32);
  CHECK(matches_tensor(actual.rows, losses, 1e-6));
  CHECK(matches_tensor(actual.elements, x.grad(), 1e-6));
}

}  // namespace
}  // namespace test
