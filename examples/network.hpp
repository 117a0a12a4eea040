// A multilayer classifier, shared by the Fashion-MNIST and two-spirals examples.
#pragma once

#include <actfn/by_name.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "matrix.hpp"

struct Dataset {
  Matrix inputs;  // one example a row
  std::vector<std::uint8_t> labels;
};

struct Parameter {
  Matrix value;
  Matrix gradient{value.rows, value.columns};
  Matrix mean = gradient;         // Adam's running averages of the gradient
  Matrix mean_square = gradient;  // and of its square
};

/// A dense layer, which caches its last batch for the backward pass.
struct Layer {
  Parameter weights;
  Parameter bias;
  Matrix input{};
  Matrix pre_activations{};  // input weights + bias
};

class Network {
 public:
  /// `widths` runs from the inputs to the classes. Every layer but the last ends in the activation, which is a name
  /// such as "gelu", or a name and its first parameter, such as "leaky_relu:0.1".
  Network(const std::vector<std::size_t>& widths, const std::string& activation);

  /// One row of logits for each row of inputs.
  const Matrix& forward(const Matrix& inputs);

  /// One step of Adam. Returns the batch's mean loss before the step.
  double train(const Dataset& batch, double learning_rate);

  /// The percentage of examples whose largest logit is their label's.
  double compute_accuracy(const Dataset& data);

  std::span<const Layer> layers() const { return layers_; }

 private:
  void backward(Matrix gradient);
  void update(Parameter& parameter, double learning_rate) const;

  actfn::AnyActivation activation_;
  std::vector<Layer> layers_;
  int step_count_ = 0;
};
