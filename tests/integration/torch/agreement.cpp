// Values and autograd gradients against libtorch, and the cases where actfn differs from it by design.
#include <torch/torch.h>

// libtorch's logging has a CHECK of its own.
#undef CHECK

#include <actfn/relu.hpp>
#include <map>

#include "support/check.hpp"

namespace test {
namespace {

using torch::Tensor;
using TorchFunction = std::function<Tensor(const Tensor&)>;

// step, linear and squared_relu have no counterpart.
const std::map<std::string, TorchFunction> counterparts{
    {"sigmoid", [](const Tensor& x) { return torch::sigmoid(x); }},
    {"tanh", [](const Tensor& x) { return torch::tanh(x); }},
    {"relu", [](const Tensor& x) { return torch::relu(x); }},
    {"leaky_relu", [](const Tensor& x) { return torch::leaky_relu(x); }},
    {"elu", [](const Tensor& x) { return torch::elu(x); }},
    {"selu", [](const Tensor& x) { return torch::selu(x); }},
    {"silu", [](const Tensor& x) { return torch::silu(x); }},
    {"gelu", [](const Tensor& x) { return torch::gelu(x); }},
    {"gelu_tanh", [](const Tensor& x) { return torch::gelu(x, "tanh"); }},
    {"mish", [](const Tensor& x) { return torch::mish(x); }},
    {"softplus", [](const Tensor& x) { return torch::softplus(x); }},
    {"log_sigmoid", [](const Tensor& x) { return torch::log_sigmoid(x); }},
    {"softsign", [](const Tensor& x) { return torch::nn::functional::softsign(x); }},
    {"hard_sigmoid", [](const Tensor& x) { return torch::hardsigmoid(x); }},
    {"hard_swish", [](const Tensor& x) { return torch::hardswish(x); }},
    {"hard_tanh", [](const Tensor& x) { return torch::hardtanh(x); }},
    {"relu6", [](const Tensor& x) { return torch::relu6(x); }},
    {"celu", [](const Tensor& x) { return torch::celu(x); }},
    {"threshold", [](const Tensor& x) { return torch::threshold(x, 1, 0); }},
    {"soft_shrink", [](const Tensor& x) { return torch::softshrink(x); }},
    {"hard_shrink", [](const Tensor& x) { return torch::hardshrink(x); }},
    {"tanh_shrink", [](const Tensor& x) { return torch::nn::functional::tanhshrink(x); }},
    {"exponential", [](const Tensor& x) { return torch::exp(x); }},
    {"soft_cap", [](const Tensor& x) { return 50 * torch::tanh(x / 50); }},
    {"softmax", [](const Tensor& x) { return torch::softmax(x, 1); }},
    {"log_softmax", [](const Tensor& x) { return torch::log_softmax(x, 1); }},
    {"logsumexp", [](const Tensor& x) { return torch::logsumexp(x, 1); }},
};

// What libtorch gives for the last operand of the call.
Tensor compute_torch_result(const OperatorInfo& op, const TestInput& test_input) {
  const auto convert_to_tensor = [&](const Values& values) {
    return torch::tensor(values, torch::kDouble).to(op.type == Type::float32 ? torch::kFloat : torch::kDouble);
  };
  const auto outer = static_cast<std::int64_t>(test_input.shape.outer);
  const auto inner = static_cast<std::int64_t>(test_input.shape.inner);
  const Tensor x = convert_to_tensor(test_input.x).reshape({outer, -1, inner}).requires_grad_();
  const Tensor y = counterparts.at(op.function)(x);
  if (op.kind == Kind::value) return y.detach().flatten().to(torch::kDouble);
  y.backward(op.kind == Kind::derivative ? torch::ones_like(y)
                                         : convert_to_tensor(test_input.data[1]).reshape(y.sizes()));
  return x.grad().flatten().to(torch::kDouble);
}

Tensor compute_actfn_result(const OperatorInfo& op, const TestInput& test_input) {
  return torch::tensor(run(op, test_input)[op.operand_count - 1], torch::kDouble);
}

TEST_CASE("Values and gradients agree with libtorch, at the kinks too", "[torch]") {
  Random random(1);
  for (const auto& [function, counterpart] : counterparts) {
    for (const Type type : {Type::float32, Type::float64}) {
      const bool has_derivative = is_elementwise(*find_operator({function.c_str()}, type, Kind::value));
      for (const Kind kind : {Kind::value, has_derivative ? Kind::derivative : Kind::backward}) {
        const OperatorInfo& op = *find_operator({function.c_str()}, type, kind);
        for (const Shape& shape : {Shape{40, 33}, Shape{4, 9, 21, 3}}) {
          Values x = make_ordinary_values(get_format(type), shape.size(), random);
          std::ranges::copy(Values{-3, -1, -0.5, 0, 0.5, 1, 3, 6}, x.begin());
          const TestInput test_input = make_test_input(op, shape, x, random);
          // libtorch has only absolute accuracy in the tails, and holds hard sigmoid's 1/6 as a float.
          const double tolerance = type == Type::float32 ? 2e-5 : function == "hard_sigmoid" ? 1e-7 : 1e-13;
          const Tensor torch_result = compute_torch_result(op, test_input);
          check_on_all_backends(op, [&] {
            return torch::allclose(compute_actfn_result(op, test_input), torch_result, tolerance, tolerance)
                       ? ""
                       : "disagrees";
          });
        }
      }
    }
  }
}

TEST_CASE("actfn differs from libtorch where the documentation says so", "[torch]") {
  const struct {
    const char* function;
    Kind kind;
    Values x;
    double actfn_value;
    double torch_value;
  } differences[] = {
      {"sigmoid", Kind::derivative, {17}, 4.13993738e-8, 0},
      {"tanh", Kind::derivative, {10}, 8.24461e-9, 0},
      {"sigmoid", Kind::value, {-90}, 8.19401262e-40, 0},
      {"gelu", Kind::value, {-6}, -5.91953e-9, 0},
      {"gelu_tanh", Kind::value, {-6}, -8.43965e-11, 0},
      {"log_softmax", Kind::value, {20, 0}, -2.06115362e-9, 0},
      {"silu", Kind::value, {-infinity}, 0, not_a_number},
      {"gelu", Kind::value, {-infinity}, 0, not_a_number},
      {"mish", Kind::value, {-infinity}, 0, not_a_number},
      {"hard_swish", Kind::value, {-infinity}, 0, not_a_number},
      {"softsign", Kind::value, {infinity}, 1, not_a_number},
      {"relu", Kind::derivative, {not_a_number}, not_a_number, 1},
      {"softmax", Kind::value, {-infinity, -infinity}, 0, not_a_number},
      {"log_softmax", Kind::value, {-infinity, -infinity}, -infinity, not_a_number},
      {"logsumexp", Kind::backward, {-infinity, -infinity}, 0, not_a_number},
      {"softmax", Kind::value, {infinity, infinity}, 0.5, not_a_number},
  };
  const auto starts_with = [](const Tensor& results, double expected) {
    return torch::allclose(results[0], torch::tensor(expected, torch::kDouble), 1e-4, 0, true);
  };
  Random random(2);
  for (const auto& difference : differences) {
    const OperatorInfo& op = *find_operator({difference.function}, Type::float32, difference.kind);
    TestInput test_input = make_test_input(op, {1, difference.x.size()}, difference.x, random);
    if (difference.kind == Kind::backward) std::ranges::fill(test_input.data[1], 1);
    const Tensor torch_result = compute_torch_result(op, test_input);
    INFO(describe(op) << " at " << difference.x[0] << ", where libtorch gives " << torch_result[0].item<double>());
    CHECK(starts_with(compute_actfn_result(op, test_input), difference.actfn_value));
    CHECK(starts_with(torch_result, difference.torch_value));
  }
}

TEST_CASE("A contiguous tensor is accepted through std::span", "[containers]") {
  const Tensor x = torch::randn({3, 17});
  const Tensor y = torch::empty_like(x);
  const auto size = static_cast<std::size_t>(x.numel());
  actfn::relu(std::span(x.const_data_ptr<float>(), size), std::span(y.mutable_data_ptr<float>(), size));
  CHECK(y.equal(torch::relu(x)));
}

}  // namespace
}  // namespace test
