// The seven classic activations, their derivatives, and their speed beside the loops that they replace.
#include <actfn/actfn.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <print>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "stopwatch.hpp"

namespace {

using Row = std::array<float, 5>;
constexpr Row inputs{-2, -0.5f, 0, 0.5f, 2};

void print_row(const char* label, const Row& row) {
  std::print("{:14}", label);
  for (const float value : row) std::print("{:10.4f}", value);
  std::println();
}

void print_activation(const char* name, const auto& activation) {
  Row y;
  activation(inputs, y);
  print_row(name, y);
  activation.derivative(inputs, y);
  print_row("  derivative", y);
}

// Each output of softmax depends on every input, so its derivative is a matrix.
void print_softmax() {
  Row y;
  actfn::softmax(inputs, y);
  print_row("softmax", y);

  std::array<float, inputs.size() * inputs.size()> jacobian;
  actfn::softmax.derivative(inputs, jacobian);
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = jacobian[i * y.size() + i];
  print_row("  dy[i]/dx[i]", y);
}

void plain_sigmoid(std::span<const float> x, std::span<float> y) {
  std::ranges::transform(x, y.begin(), [](float value) { return 1 / (1 + std::exp(-value)); });
}

void plain_tanh(std::span<const float> x, std::span<float> y) {
  std::ranges::transform(x, y.begin(), [](float value) { return std::tanh(value); });
}

void plain_softmax(std::span<const float> x, std::span<float> y) {
  const float max_logit = std::ranges::max(x);
  float sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += y[i] = std::exp(x[i] - max_logit);
  for (float& value : y) value /= sum;
}

void print_timings(const char* name, const auto& activation, const auto& plain, std::span<const float> x) {
  std::vector<float> actfn_y(x.size());
  std::vector<float> plain_y(x.size());
  const double seconds_to_ns_per_element = 1e9 / static_cast<double>(x.size());
  const double actfn_time = measure_min_seconds(500, [&] { activation(x, actfn_y); }) * seconds_to_ns_per_element;
  const double plain_time = measure_min_seconds(500, [&] { plain(x, plain_y); }) * seconds_to_ns_per_element;

  float difference = 0;
  for (std::size_t i = 0; i < x.size(); ++i) difference = std::max(difference, std::abs(actfn_y[i] - plain_y[i]));
  std::println("{:14}{:10.3f}{:12.3f}{:9.1f}x{:20.1e}", name, actfn_time, plain_time, plain_time / actfn_time,
               difference);
}

}  // namespace

int main() {
  print_row("x", inputs);
  print_activation("step", actfn::step);
  print_activation("sigmoid", actfn::sigmoid);
  print_activation("tanh", actfn::tanh);
  print_activation("relu", actfn::relu);
  print_activation("leaky_relu", actfn::leaky_relu);
  print_activation("linear", actfn::linear);
  print_softmax();

  std::vector<float> x(4096);
  std::mt19937 random;
  std::normal_distribution<float> normal(0, 3);
  std::ranges::generate(x, [&] { return normal(random); });

  std::println("\nBack end: {}. Nanoseconds an element, on {} floats:", actfn::isa(), x.size());
  std::println("{:>24}{:>12}{:>10}{:>20}", "actfn", "plain loop", "speed-up", "largest difference");
  print_timings("sigmoid", actfn::sigmoid, plain_sigmoid, x);
  print_timings("tanh", actfn::tanh, plain_tanh, x);
  print_timings("softmax", actfn::softmax, plain_softmax, x);
}
