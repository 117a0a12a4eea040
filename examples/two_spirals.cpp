// Learns two intertwined spirals with each of the seven activations, and measures four textbook effects.
//
//   two_spirals [CSV]     also writes the curves and maps that tools/plot_spirals.py draws
#include <actfn/sigmoid.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numbers>
#include <numeric>
#include <ostream>
#include <print>
#include <sstream>
#include <vector>

#include "network.hpp"

namespace {

constexpr int step_count = 1000;
constexpr double learning_rate = 0.01;
const std::vector<std::size_t> widths{2, 32, 32, 2};

Dataset make_two_spirals() {
  constexpr std::size_t point_count = 200;
  Dataset data{Matrix(point_count, 2), {}};
  for (std::size_t i = 0; i < point_count; ++i) {
    const bool second_arm = i % 2 == 1;
    const double radius = 0.3 + 2.5 * static_cast<double>(i - i % 2) / point_count;
    const double angle = std::numbers::pi * (1.25 * radius + second_arm);
    data.inputs[i][0] = static_cast<float>(radius * std::cos(angle));
    data.inputs[i][1] = static_cast<float>(radius * std::sin(angle));
    data.labels.push_back(second_arm);
  }
  return data;
}

const Dataset spirals = make_two_spirals();

void write_csv_row(std::ostream& csv, const char* series, const char* activation, auto x, auto y, auto value) {
  csv << series << ',' << activation << ',' << x << ',' << y << ',' << value << '\n';
}

/// The log of the odds that the network gives the second arm at (x, y).
float compute_log_odds(Network& network, float x, float y) {
  Matrix point(1, 2);
  point.values = {x, y};
  const auto logits = network.forward(point)[0];
  return logits[1] - logits[0];
}

void for_each_grid_point(auto visit) {
  for (int y = -30; y <= 30; ++y) {
    for (int x = -30; x <= 30; ++x) visit(static_cast<float>(x) / 10, static_cast<float>(y) / 10);
  }
}

/// A single layer's log odds are a plane, determined by three points. Returns the maximum distance from that plane.
double measure_nonlinearity(Network& network) {
  const float origin = compute_log_odds(network, 0, 0);
  const float x_derivative = compute_log_odds(network, 1, 0) - origin;
  const float y_derivative = compute_log_odds(network, 0, 1) - origin;
  float distance = 0;
  for_each_grid_point([&](float x, float y) {
    distance =
        std::max(distance, std::abs(compute_log_odds(network, x, y) - (origin + x_derivative * x + y_derivative * y)));
  });
  return static_cast<double>(distance);
}

double compute_gradient_norm(const Layer& layer) {
  const std::vector<float>& gradient = layer.weights.gradient.values;
  return static_cast<double>(std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0f)));
}

struct InactiveUnitCounts {
  int off = 0;   // hidden units that no point of the last batch took above zero
  int dead = 0;  // those of them that got no gradient either
};

InactiveUnitCounts count_inactive_units(const Network& network) {
  InactiveUnitCounts counts;
  for (const Layer& layer : network.layers().first(network.layers().size() - 1)) {
    const Matrix by_unit = transpose(layer.pre_activations);
    for (std::size_t unit = 0; unit < by_unit.rows; ++unit) {
      if (std::ranges::max(by_unit[unit]) > 0) continue;
      ++counts.off;
      if (layer.bias.gradient.values[unit] == 0) ++counts.dead;
    }
  }
  return counts;
}

void compare_activations(std::ostream& csv) {
  std::println("Linear layers collapse into one. Step passes no gradient, so only the last layer learns:");
  std::println("{:>26}{:>10}{:>25}{:>25}", "accuracy", "loss", "distance from one layer", "first layer's gradient");
  for (const char* name : {"step", "sigmoid", "tanh", "relu", "leaky_relu:0.1", "linear", "softmax"}) {
    Network network(widths, name);
    double loss = network.train(spirals, learning_rate);
    const double first_gradient = compute_gradient_norm(network.layers().front());
    for (int step = 1; step < step_count; ++step) {
      loss = network.train(spirals, learning_rate);
      write_csv_row(csv, "loss", name, step, 0, loss);
    }
    std::println("{:16}{:9.1f}%{:10.4f}{:25.1e}{:25.2g}", name, network.compute_accuracy(spirals), loss,
                 measure_nonlinearity(network), first_gradient);
    for_each_grid_point([&](float x, float y) {
      write_csv_row(csv, "map", name, x, y, actfn::sigmoid(compute_log_odds(network, x, y)));
    });
  }
}

void report_vanishing_gradients(std::ostream& csv) {
  std::vector<std::size_t> deep_widths(14, 32);
  deep_widths.front() = deep_widths.back() = 2;
  std::println("\nSigmoid's gradient vanishes with depth. Before training, with {} hidden layers:",
               deep_widths.size() - 2);
  std::println("{:>30}{:>14}", "first layer", "last layer");
  for (const char* name : {"sigmoid", "tanh", "relu"}) {
    Network network(deep_widths, name);
    network.train(spirals, 0);
    const auto layers = network.layers();
    std::println("{:16}{:14.1e}{:14.1e}", name, compute_gradient_norm(layers.front()),
                 compute_gradient_norm(layers.back()));
    for (std::size_t i = 0; i < layers.size(); ++i)
      write_csv_row(csv, "gradient", name, i + 1, 0, compute_gradient_norm(layers[i]));
  }
}

// Steps that are too large push units below zero for every input. Only a slope there keeps them learning.
void report_dead_units(std::ostream& csv) {
  constexpr int unstable_steps = 30;
  std::println("\nReLU units die where leaky ones do not. When the first {} steps are 100 times too large:",
               unstable_steps);
  std::println("{:>26}{:>20}{:>24}", "accuracy", "units always off", "and with no gradient");
  for (const char* name : {"relu", "leaky_relu:0.1"}) {
    Network network(widths, name);
    for (int step = 0; step < step_count; ++step) {
      const double loss = network.train(spirals, step < unstable_steps ? 100 * learning_rate : learning_rate);
      write_csv_row(csv, "unstable_loss", name, step, 0, loss);
      write_csv_row(csv, "dead", name, step, 0, count_inactive_units(network).dead);
    }
    const auto [off, dead] = count_inactive_units(network);
    std::println("{:16}{:9.1f}%{:20}{:24}", name, network.compute_accuracy(spirals), off, dead);
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::ostringstream csv;
  write_csv_row(csv, "series", "activation", "x", "y", "value");
  for (std::size_t i = 0; i < spirals.labels.size(); ++i) {
    write_csv_row(csv, "point", "", spirals.inputs[i][0], spirals.inputs[i][1], int{spirals.labels[i]});
  }
  compare_activations(csv);
  report_vanishing_gradients(csv);
  report_dead_units(csv);

  if (argc > 1 && !(std::ofstream(argv[1]) << csv.str() << std::flush)) {
    std::perror(argv[1]);
    return EXIT_FAILURE;
  }
}
