#include <actfn/actfn.hpp>
#include <actfn/by_name.hpp>
#include <string>

#include "api/common.hpp"

namespace test {
namespace {

static_assert(std::invocable<actfn::Relu<>, float> && std::invocable<actfn::Relu<>, const Floats&, Floats&>);
static_assert(!std::invocable<actfn::Relu<>, std::string, int> && !std::invocable<actfn::Softmax<>, std::string, int>);
static_assert(!std::invocable<actfn::Relu<>, Floats&> && !std::invocable<actfn::Relu<>, long double>);
static_assert(!std::invocable<actfn::Relu<>, Floats&, const Floats&>);
static_assert(!std::invocable<actfn::Relu<double>, Floats&, Floats&>);
static_assert(!std::invocable<actfn::AnyActivation, Floats&, std::vector<double>&>);
static_assert(std::is_empty_v<actfn::Sigmoid<>> && std::is_empty_v<actfn::fast::Gelu<float>>);
static_assert(noexcept(actfn::tanh(1.0f)) && noexcept(actfn::tanh.derivative(1.0f)));

TEST_CASE("Parameters can be read back", "[function objects]") {
  CHECK(actfn::LeakyRelu{0.25}.slope() == 0.25);
  CHECK(actfn::Step{2}.threshold() == 2);
  CHECK(actfn::Elu{3}.alpha() == 3);
  CHECK(actfn::Celu{3}.alpha() == 3);
  CHECK(actfn::Selu{2, 3}.alpha() == 2);
  CHECK(actfn::Selu{2, 3}.gamma() == 3);
  CHECK(actfn::Silu{2}.beta() == 2);
  CHECK(actfn::Softplus{2}.beta() == 2);
  CHECK(actfn::HardSigmoid{0.25, 0.75}.alpha() == 0.25);
  CHECK(actfn::HardSigmoid{0.25, 0.75}.beta() == 0.75);
  CHECK(actfn::HardTanh{-2, 3}.min() == -2);
  CHECK(actfn::HardTanh{-2, 3}.max() == 3);
  CHECK(actfn::Threshold{2, -1}.threshold() == 2);
  CHECK(actfn::Threshold{2, -1}.value() == -1);
  CHECK(actfn::SoftShrink{2}.lambda() == 2);
  CHECK(actfn::HardShrink{2}.lambda() == 2);
  CHECK(actfn::SoftCap{30}.cap() == 30);
  CHECK(actfn::Softmax{0.5}.temperature() == 0.5);
}

TEST_CASE("backward and derivative_from_output take scalars", "[function objects]") {
  static_assert(actfn::sigmoid.backward(0.0, 8.0) == 2);
  CHECK(actfn::LeakyRelu{0.5}.backward(-1.0f, 3.0f) == 1.5f);
  CHECK(actfn::tanh.derivative_from_output(0.5f) == 0.75f);
  CHECK(actfn::by_name("sigmoid").backward(0.0f, 8.0f) == 2);
  CHECK(actfn::by_name("tanh").derivative_from_output(0.5) == 0.75);
  CHECK(throws_invalid_argument([] { (void)actfn::by_name("gelu").derivative_from_output(1.0f); }, "call backward"));
}

TEST_CASE("make_derivative works with algorithms and on spans", "[function objects]") {
  const Floats x{-2, 3};
  Floats d(2);
  std::ranges::transform(x, d.begin(), actfn::make_derivative(actfn::LeakyRelu{0.5}));
  CHECK(d == Floats{0.5f, 1});
  CHECK(compute_output(actfn::make_derivative(actfn::relu), x) == Floats{0, 1});
}

TEST_CASE("A typed functor takes whatever converts to a span", "[function objects]") {
  const float x[]{-2, 3};
  Floats y(2);
  const actfn::Relu<float> f;
  f({x, 2}, {y.data(), 2});
  CHECK(y == Floats{0, 3});
  f.backward({x, 2}, {x, 2}, {y.data(), 2});
  CHECK(y == Floats{0, 3});
  f.derivative({x, 2}, {y.data(), 2});
  CHECK(y == Floats{0, 1});
}

TEST_CASE("AnyActivation is linear by default, and converts from a functor", "[function objects]") {
  actfn::AnyActivation f;
  CHECK(f.name() == "linear");
  f = actfn::HardTanh{-2, 3};
  CHECK(f(-5.0) == -2);
  CHECK(f(5.0) == 3);
  f = actfn::Softplus{2};
  CHECK(f(0.5) == actfn::Softplus{2}(0.5));
  f = actfn::fast::gelu;
  CHECK(f(0.7f) == actfn::fast::gelu(0.7f));
  f = actfn::Softmax{2};
  CHECK(f.name() == "softmax");
}

TEST_CASE("by_name takes ONNX's parameters, and an Axis", "[function objects]") {
  CHECK(actfn::by_name("Clip", {.alpha = 0})(1e300) == 1e300);
  CHECK(actfn::by_name("Clip", {.beta = 6})(-1e300) == -1e300);
  CHECK(actfn::by_name("ThresholdedRelu")(1.0) == 0);
  CHECK(actfn::by_name("ThresholdedRelu", {.alpha = 0.5})(1.0) == 1);
  CHECK(actfn::by_name("Selu", {.alpha = 2, .beta = 3})(1.0) == 3);
  CHECK(actfn::by_name("Softshrink")(2.0) == 1.5);
  CHECK(actfn::by_name("Hardshrink")(0.25) == 0);
  CHECK(actfn::by_name("Tanhshrink")(1e-3) == actfn::tanh_shrink(1e-3));
  CHECK(actfn::by_name("CELU", {.alpha = 2})(-1e3) == -2);
  CHECK(actfn::by_name("exponential")(0.0) == 1);
  const Floats x = make_ordinary_floats(6);
  const actfn::Axis axis{{2, 3}, 0};
  CHECK(compute_output(actfn::by_name("softmax"), x, axis) == compute_output(actfn::softmax, x, axis));
}

TEST_CASE("Formulas can use expm1 and log1p", "[function objects]") {
  for (const float x : {-0.999f, -0.3f, -1e-10f, 1e-30f, 1e-3f, 0.7f, 50.0f}) {
    INFO(x);
    Floats expm1(1);
    Floats log1p(1);
    actfn::transform(Floats{x}, expm1, log1p, [](auto t) { return std::pair{actfn::expm1(t), actfn::log1p(t)}; });
    CHECK(are_close(expm1, {std::expm1(x)}));
    CHECK(are_close(log1p, {std::log1p(x)}));
  }
}

TEST_CASE("Biased gives a gradient of 0 for a dy of 0 where the derivative overflows", "[functor]") {
  const Floats zero(1);
  Floats dx(1, 77);
  Floats dbias(1, 77);
  actfn::Biased{actfn::exponential}.backward(Floats{100}, zero, zero, dx, dbias);
  CHECK(dx == zero);
  CHECK(dbias == zero);
}

}  // namespace
}  // namespace test
