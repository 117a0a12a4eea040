// The activations as someone would write them without actfn, over <cmath> or over a SIMD library that mimics it.
// Each takes the cheapest usual form, with no care for the tails.
//
// The unnamed namespace keeps the linker from sharing one copy between units that are built with different flags.
#pragma once

#include <cmath>
#include <concepts>
#include <numbers>

namespace bench::textbook {
namespace {

using std::abs, std::erf, std::exp, std::expm1, std::log, std::log1p, std::tanh;

template <std::floating_point T>
T select(bool condition, T a, T b) {
  return condition ? a : b;
}
template <std::floating_point T>
T max(T a, T b) {
  return a > b ? a : b;
}
template <std::floating_point T>
T min(T a, T b) {
  return a < b ? a : b;
}

template <class V>
V constant(double value) {
  if constexpr (std::floating_point<V>) {
    return static_cast<V>(value);
  } else {
    return V(static_cast<typename V::value_type>(value));
  }
}

constexpr auto step = []<class V>(V x) { return select(x >= V(0), V(1), V(0)); };
constexpr auto linear = []<class V>(V x) { return x; };
constexpr auto relu = []<class V>(V x) { return max(x, V(0)); };
constexpr auto leaky_relu = []<class V>(V x) { return max(x, x * constant<V>(0.01)); };
constexpr auto sigmoid = []<class V>(V x) { return V(1) / (V(1) + exp(-x)); };
constexpr auto hyperbolic_tangent = []<class V>(V x) { return tanh(x); };

constexpr auto elu = []<class V>(V x) { return select(x > V(0), x, exp(x) - V(1)); };
constexpr auto selu = []<class V>(V x) {
  return select(x > V(0), x * constant<V>(1.0507009873554805), (exp(x) - V(1)) * constant<V>(1.7580993408473766));
};
constexpr auto silu = []<class V>(V x) { return x / (V(1) + exp(-x)); };
constexpr auto normal_cdf = []<class V>(V x) {
  return constant<V>(0.5) + constant<V>(0.5) * erf(x * constant<V>(std::numbers::sqrt2 / 2));
};
constexpr auto gelu = []<class V>(V x) { return x * normal_cdf(x); };
constexpr double gelu_scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double gelu_cubic = gelu_scale * 0.044715;
constexpr auto gelu_tanh = []<class V>(V x) {
  return x / (V(1) + exp(x * (constant<V>(-2 * gelu_scale) + constant<V>(-2 * gelu_cubic) * x * x)));
};
constexpr auto mish = []<class V>(V x) {
  const V e = exp(x);
  const V n = e * (e + V(2));
  return x * n / (n + V(2));
};
constexpr auto softplus = []<class V>(V x) { return log(V(1) + exp(x)); };
constexpr auto log_sigmoid = []<class V>(V x) { return -softplus(-x); };
constexpr auto softsign = []<class V>(V x) { return x / (V(1) + abs(x)); };
constexpr auto hard_sigmoid = []<class V>(V x) { return min(relu(x * constant<V>(1. / 6) + constant<V>(0.5)), V(1)); };
constexpr auto hard_swish = []<class V>(V x) { return x * hard_sigmoid(x); };
constexpr auto hard_tanh = []<class V>(V x) { return min(max(x, V(-1)), V(1)); };
constexpr auto relu6 = []<class V>(V x) { return min(relu(x), V(6)); };
constexpr auto squared_relu = []<class V>(V x) { return relu(x) * relu(x); };

constexpr auto sigmoid_backward = []<class V>(V x, V dy) {
  const V y = sigmoid(x);
  return dy * y * (V(1) - y);
};
constexpr auto tanh_backward = []<class V>(V x, V dy) {
  const V y = tanh(x);
  return dy * (V(1) - y * y);
};
constexpr auto gelu_backward = []<class V>(V x, V dy) {
  return dy * (normal_cdf(x) + x * constant<V>(gelu_scale / 2) * exp(constant<V>(-0.5) * x * x));
};
constexpr auto swiglu = []<class V>(V gate, V up) { return silu(gate) * up; };

// The formulas under the names of actfn's functions.
struct Formulas {
  static constexpr auto step = textbook::step;
  static constexpr auto sigmoid = textbook::sigmoid;
  static constexpr auto tanh = textbook::hyperbolic_tangent;
  static constexpr auto relu = textbook::relu;
  static constexpr auto leaky_relu = textbook::leaky_relu;
  static constexpr auto linear = textbook::linear;
  static constexpr auto elu = textbook::elu;
  static constexpr auto selu = textbook::selu;
  static constexpr auto silu = textbook::silu;
  static constexpr auto gelu = textbook::gelu;
  static constexpr auto gelu_tanh = textbook::gelu_tanh;
  static constexpr auto mish = textbook::mish;
  static constexpr auto softplus = textbook::softplus;
  static constexpr auto log_sigmoid = textbook::log_sigmoid;
  static constexpr auto softsign = textbook::softsign;
  static constexpr auto hard_sigmoid = textbook::hard_sigmoid;
  static constexpr auto hard_swish = textbook::hard_swish;
  static constexpr auto hard_tanh = textbook::hard_tanh;
  static constexpr auto relu6 = textbook::relu6;
  static constexpr auto squared_relu = textbook::squared_relu;
};

}  // namespace
}  // namespace bench::textbook
