#include "network.hpp"

#include <actfn/actfn.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace {

// Softmax normalises each row, which is one example. The elementwise functions ignore the row boundaries.
auto make_rows(Matrix& matrix) { return actfn::Rows{matrix.values, matrix.rows, matrix.columns}; }

actfn::AnyActivation parse_activation(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return actfn::by_name(text);

  std::istringstream number(text.substr(colon + 1));
  double alpha = 0;
  if (!(number >> alpha) || !number.eof()) throw std::invalid_argument(text + " is not NAME:NUMBER");
  return actfn::by_name(text.substr(0, colon), {.alpha = alpha});
}

}  // namespace

Network::Network(const std::vector<std::size_t>& widths, const std::string& activation)
    : activation_(parse_activation(activation)) {
  std::mt19937 random;
  for (std::size_t i = 0; i + 1 < widths.size(); ++i) {
    const double deviation = std::sqrt(2 / static_cast<double>(widths[i]));
    layers_.push_back({.weights = {make_random_matrix(widths[i], widths[i + 1], deviation, random)},
                       .bias = {make_random_matrix(1, widths[i + 1], deviation / 2, random)}});
  }
}

const Matrix& Network::forward(const Matrix& inputs) {
  layers_.front().input = inputs;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    Layer& layer = layers_[i];
    layer.pre_activations = layer.input * layer.weights.value;
    actfn::Biased{actfn::linear}(layer.pre_activations.values, layer.bias.value.values, layer.pre_activations.values);
    if (i + 1 < layers_.size()) {
      Matrix& output = layers_[i + 1].input = layer.pre_activations;
      activation_(make_rows(output), make_rows(output));
    }
  }
  return layers_.back().pre_activations;
}

double Network::train(const Dataset& batch, double learning_rate) {
  const Matrix& logits = forward(batch.inputs);
  Matrix gradient(logits.rows, logits.columns);
  const double loss = actfn::cross_entropy(logits.values, batch.labels, gradient.values);
  backward(std::move(gradient));

  ++step_count_;
  for (Layer& layer : layers_) {
    update(layer.weights, learning_rate);
    update(layer.bias, learning_rate);
  }
  return loss;
}

double Network::compute_accuracy(const Dataset& data) {
  const Matrix& logits = forward(data.inputs);
  int correct_count = 0;
  for (std::size_t row = 0; row < logits.rows; ++row) {
    if (std::ranges::max_element(logits[row]) - logits[row].begin() == data.labels[row]) ++correct_count;
  }
  return 100.0 * correct_count / static_cast<double>(logits.rows);
}

// Loop invariant: `gradient` is the gradient of the loss with respect to layers_[i].pre_activations.
void Network::backward(Matrix gradient) {
  Matrix ones(1, gradient.rows);
  std::ranges::fill(ones.values, 1.0f);
  for (std::size_t i = layers_.size(); i-- > 0;) {
    Layer& layer = layers_[i];
    layer.weights.gradient = transpose(layer.input) * gradient;
    layer.bias.gradient = ones * gradient;
    if (i > 0) {
      gradient = gradient * transpose(layer.weights.value);
      activation_.backward(make_rows(layers_[i - 1].pre_activations), make_rows(gradient), make_rows(gradient));
    }
  }
}

// actfn::transform vectorises any formula, here Adam's update: four inputs and three outputs in one pass.
void Network::update(Parameter& parameter, double learning_rate) const {
  const double rate = learning_rate * std::sqrt(1 - std::pow(0.999, step_count_)) / (1 - std::pow(0.9, step_count_));
  const auto adam = [rate](auto value, auto gradient, auto mean, auto mean_square) {
    mean = 0.9 * mean + 0.1 * gradient;
    mean_square = 0.999 * mean_square + 0.001 * gradient * gradient;
    return std::tuple{value - rate * mean / (actfn::sqrt(mean_square) + 1e-8), mean, mean_square};
  };
  auto& [value, gradient, mean, mean_square] = parameter;
  actfn::transform(value.values, gradient.values, mean.values, mean_square.values,  // inputs
                   value.values, mean.values, mean_square.values, adam);
}
