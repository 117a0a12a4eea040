#include <actfn/actfn.hpp>

#include "api/common.hpp"

namespace test {
namespace {

TEST_CASE("A scalar keeps its type, and an integer works as a double", "[functors]") {
  STATIC_REQUIRE(std::is_same_v<decltype(actfn::LeakyRelu{0.2}(1.0f)), float>);
  STATIC_REQUIRE(std::is_same_v<decltype(actfn::sigmoid.derivative(1.0)), double>);
  STATIC_REQUIRE(std::is_same_v<decltype(actfn::sigmoid(1)), double>);
  CHECK(actfn::sigmoid(1) == actfn::sigmoid(1.0));
  CHECK(actfn::tanh.derivative(2L) == actfn::tanh.derivative(2.0));
}

TEST_CASE("A functor may fix its type, as std::plus does, and works in the standard algorithms", "[functors]") {
  STATIC_REQUIRE(std::is_same_v<decltype(actfn::Sigmoid<float>()(1.0)), float>);
  const Floats inputs{-2, 0, 6};
  const Floats rectified{0, 0, 6};
  Floats y(3);
  std::ranges::transform(inputs, y.begin(), actfn::Relu<float>());
  CHECK(y == rectified);
  CHECK(compute_output(actfn::Relu<float>(), inputs) == rectified);
}

TEST_CASE("The fast tier computes doubles as the default tier does", "[functors]") {
  const Values x{-20, -0.3, 0.7, 5};
  Values fast(4);
  Values accurate(4);
  actfn::fast::tanh(x, fast);
  actfn::tanh(x, accurate);
  CHECK(fast == accurate);
  CHECK(actfn::fast::gelu(-5.0) == actfn::gelu(-5.0));
}

// The references round alpha to float first, which would put this kink at -9.9999996.
TEST_CASE("Hard sigmoid's kinks are where its parameters put them before they are rounded", "[functors]") {
  const actfn::HardSigmoid f{0.3, 4};
  CHECK(f.derivative(-10.0f) == 0);
  CHECK(f.derivative(std::nextafter(-10.0f, -11.0f)) == 0.3f);
}

constexpr auto has_backward_from_output = [](const auto& f) {
  return requires(Floats& v) { f.backward_from_output(v, v, v); };
};

TEST_CASE("backward_from_output exists just where the output determines the derivative", "[functors]") {
  std::vector<std::string> missing;
#define FUNCTION(name, ...) \
  if (!has_backward_from_output(actfn::name)) missing.emplace_back(#name);
#define FAST(name, ...) CHECK(has_backward_from_output(actfn::fast::name) == has_backward_from_output(actfn::name));
#define FORMULA(...)
#include "reference/functions.inc"
  for (const char* name : {"silu", "gelu", "gelu_tanh", "mish", "hard_swish"})
    CHECK(std::ranges::count(missing, name) == 1);
  for (const char* name : {"step", "sigmoid", "tanh", "relu", "leaky_relu", "linear", "elu", "selu", "softplus",
                           "log_sigmoid", "softsign", "hard_sigmoid", "hard_tanh", "relu6", "squared_relu"}) {
    CHECK(std::ranges::count(missing, name) == 0);
  }
}

}  // namespace
}  // namespace test
