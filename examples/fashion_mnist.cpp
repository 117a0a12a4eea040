// Trains a network with two hidden layers to classify ten kinds of clothing.
//
//   fashion_mnist [ACTIVATION[:ALPHA] [DIRECTORY]]
//
// The data is Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf (arXiv:1708.07747), copyright 2017
// Zalando SE, under the MIT licence. Debian ships it as dataset-fashion-mnist.
#include <actfn/isa.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <print>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "idx_file.hpp"
#include "network.hpp"

namespace {

constexpr std::size_t image_width = 28;
constexpr std::size_t pixel_count = image_width * image_width;
constexpr std::size_t class_count = 10;
constexpr std::size_t batch_size = 128;
constexpr int epoch_count = 6;

Dataset load_dataset(const std::string& prefix) {
  const std::string labels_path = prefix + "-labels-idx1-ubyte.gz";
  const auto images = read_idx(prefix + "-images-idx3-ubyte.gz", {image_width, image_width});
  Dataset data{Matrix(images.size() / pixel_count, pixel_count), read_idx(labels_path, {})};
  if (data.labels.size() != data.inputs.rows) {
    throw FileError(labels_path, "has " + std::to_string(data.labels.size()) + " labels for " +
                                     std::to_string(data.inputs.rows) + " images");
  }
  if (const std::size_t max_label = std::ranges::max(data.labels); max_label >= class_count) {
    throw FileError(labels_path, "has the label " + std::to_string(max_label) + ", but the classes are 0 to 9");
  }
  std::ranges::transform(images, data.inputs.values.begin(), [](float grey) { return grey / 255; });
  return data;
}

Dataset gather_batch(const Dataset& data, std::span<const std::size_t> rows) {
  Dataset batch{Matrix(rows.size(), pixel_count), {}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(data.inputs[rows[i]], batch.inputs[i].begin());
    batch.labels.push_back(data.labels[rows[i]]);
  }
  return batch;
}

/// One pass over the data in random order. Returns the mean loss.
double train_epoch(Network& network, const Dataset& data, double learning_rate, std::mt19937& random) {
  std::vector<std::size_t> order(data.labels.size());
  std::ranges::iota(order, 0UZ);
  std::ranges::shuffle(order, random);

  double loss = 0;
  for (std::size_t first = 0; first < order.size(); first += batch_size) {
    const auto rows = std::span(order).subspan(first, std::min(batch_size, order.size() - first));
    loss += network.train(gather_batch(data, rows), learning_rate) * static_cast<double>(rows.size());
  }
  return loss / static_cast<double>(order.size());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 3) throw std::invalid_argument("expected two arguments at most");
  const std::string activation = argc > 1 ? argv[1] : "relu";
  const std::string directory = argc > 2 ? argv[2] : "/usr/share/datasets/fashion-mnist";

  Network network({pixel_count, 128, 64, class_count}, activation);
  const Dataset training = load_dataset(directory + "/train");
  const Dataset test = load_dataset(directory + "/t10k");
  std::println("Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017): {} images to learn from, {} to test on",
               training.labels.size(), test.labels.size());
  std::println("Activation: {}. Back end: {}.", activation, actfn::isa());

  std::mt19937 random;
  for (int epoch = 0; epoch < epoch_count; ++epoch) {
    const double learning_rate = 0.003 * (epoch_count - epoch) / epoch_count;
    std::println("epoch {} of {}: loss {:.4f}", epoch + 1, epoch_count,
                 train_epoch(network, training, learning_rate, random));
    std::fflush(stdout);
  }
  std::println("Test accuracy: {:.2f}%", network.compute_accuracy(test));
} catch (const FileError& error) {
  std::println(stderr, "{}\nInstall Debian's dataset-fashion-mnist, or name a directory with its four .gz files.",
               error.what());
  return EXIT_FAILURE;
} catch (const std::invalid_argument& error) {
  std::println(stderr, "{}\nUsage: fashion_mnist [ACTIVATION[:ALPHA] [DIRECTORY]], as in: fashion_mnist leaky_relu:0.1",
               error.what());
  return EXIT_FAILURE;
}
