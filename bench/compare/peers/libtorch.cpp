// The at::cpu functions skip the dispatcher and autograd, and their _out forms allocate no result.
#include <ATen/CPUFunctions.h>
#include <ATen/TensorOperators.h>
#include <ATen/Version.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/ones.h>
#include <torch/version.h>

#include <array>

#include "compare/adapter.hpp"

namespace bench {
namespace {

namespace cpu = at::cpu;

/// The four kernels that cross_entropy(logits, targets).backward() runs, with their temporaries made beforehand.
Jobs cross_entropy(const at::Tensor& logits, const at::Tensor& targets, at::Tensor gradient) {
  constexpr std::int64_t mean = at::Reduction::Mean, ignored_class = -100;
  return {make_job([=, log_y = at::empty(logits.sizes()), upstream = at::empty(logits.sizes()), loss = at::empty({}),
                    weight = at::empty({}), one = at::ones({})]() mutable {
    cpu::_log_softmax_out(log_y, logits, 1, false);
    cpu::nll_loss_forward_out(loss, weight, log_y, targets, {}, mean, ignored_class);
    cpu::nll_loss_backward_out(upstream, one, log_y, targets, {}, mean, ignored_class, weight);
    cpu::_log_softmax_backward_data_out(gradient, upstream, log_y, 1, at::kFloat);
  })};
}

Jobs prepare(const Workload& p) {
  const auto rows = static_cast<std::int64_t>(p.rows), columns = static_cast<std::int64_t>(p.columns);
  const auto type = std::array{at::kFloat, at::kDouble, at::kHalf, at::kBFloat16}.at(static_cast<std::size_t>(p.type));
  const auto make_tensor = [&](void* data) { return at::from_blob(data, {rows, columns}, type); };
  const at::Tensor x = make_tensor(p.x), w = make_tensor(p.w);
  const auto make_jobs = [&](auto call) -> Jobs {
    return {make_job([call, y = make_tensor(p.y)]() mutable { call(y); })};
  };

  switch (p.op) {
    case Op::relu:
      return make_jobs([=](auto& y) { cpu::clamp_min_out(y, x, 0); });
    case Op::leaky_relu:
      return make_jobs([=](auto& y) { cpu::leaky_relu_out(y, x); });
    case Op::sigmoid:
      return make_jobs([=](auto& y) { cpu::sigmoid_out(y, x); });
    case Op::tanh:
      return make_jobs([=](auto& y) { cpu::tanh_out(y, x); });
    case Op::silu:
      return make_jobs([=](auto& y) { cpu::silu_out(y, x); });
    case Op::gelu:
      return make_jobs([=](auto& y) { cpu::gelu_out(y, x); });
    case Op::gelu_tanh:
      return make_jobs([=](auto& y) { cpu::gelu_out(y, x, "tanh"); });
    case Op::elu:
      return make_jobs([=](auto& y) { cpu::elu_out(y, x); });
    case Op::softplus:
      return make_jobs([=](auto& y) { cpu::softplus_out(y, x); });
    case Op::mish:
      return make_jobs([=](auto& y) { cpu::mish_out(y, x); });
    case Op::celu:
      return make_jobs([=](auto& y) { cpu::elu_out(y, x, 1, 1, 1); });  // which at::celu calls
    case Op::threshold:
      return make_jobs([=](auto& y) { cpu::threshold_out(y, x, 1, 0); });
    case Op::soft_shrink:
      return make_jobs([=](auto& y) { cpu::softshrink_out(y, x); });
    case Op::hard_shrink:
      return make_jobs([=](auto& y) { cpu::hardshrink_out(y, x); });
    case Op::tanh_shrink:
      return make_jobs([=](auto& y) { cpu::sub_out(y, x, cpu::tanh_out(y, x)); });
    case Op::exponential:
      return make_jobs([=](auto& y) { cpu::exp_out(y, x); });
    case Op::soft_cap:
      return make_jobs([=, cap = at::ones({}) * 50](auto& y) { cpu::mul_(cpu::tanh_(cpu::div_out(y, x, cap)), cap); });
    case Op::softplus_beta:
      return make_jobs([=](auto& y) { cpu::softplus_out(y, x, 2); });
    case Op::binary_cross_entropy:
      // The loss, and the operations of its autograd formula.
      return make_jobs([=, factor = at::ones({}) / x.numel()](auto& y) {
        at::binary_cross_entropy_with_logits(x, w);
        cpu::mul_(cpu::sub_(cpu::sigmoid_out(y, x), w), factor);
      });
    case Op::sigmoid_backward:
      return make_jobs([=](auto& y) { cpu::sigmoid_backward_out(y, w, cpu::sigmoid_out(y, x)); });
    case Op::tanh_backward:
      return make_jobs([=](auto& y) { cpu::tanh_backward_out(y, w, cpu::tanh_out(y, x)); });
    case Op::gelu_backward:
      return make_jobs([=](auto& y) { cpu::gelu_backward_out(y, w, x); });
    case Op::softmax:
      return make_jobs([=](auto& y) { cpu::_softmax_out(y, x, 1, false); });
    case Op::log_softmax:
      return make_jobs([=](auto& y) { cpu::_log_softmax_out(y, x, 1, false); });
    case Op::swiglu:
      return make_jobs([=](auto& y) { cpu::mul_(cpu::silu_out(y, x), w); });
    case Op::cross_entropy:
      return cross_entropy(x, at::from_blob(p.targets, {rows}, at::kLong), make_tensor(p.y));
    default:
      return {};
  }
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  libraries.push_back({"libtorch", Role::peer, TORCH_VERSION ", " + at::get_cpu_capability(), prepare});
}

}  // namespace bench
