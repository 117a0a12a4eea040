#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace bench {

constexpr std::size_t mebi = 1 << 20;
using Sizes = std::initializer_list<std::size_t>;

/// Every benchmark works in the same four page-aligned buffers.
enum class Buffer { x, w, y, z };
void* get_buffer_storage(Buffer buffer, std::size_t bytes);

/// A fixed sample of N(0, 1). Long buffers repeat it, since drawing 320 Mi numbers takes longer than timing them.
std::span<const double> get_normal_samples();

/// A class for each row, for cross-entropy.
std::vector<std::int64_t> make_class_targets(std::size_t rows, std::size_t classes);

/// Inputs are N(mean, deviation^2), and every buffer starts `offset` elements into its page.
struct Inputs {
  double mean = 0;
  double deviation = 3;
  std::size_t offset = 0;
};

template <class T>
std::span<T> get_uninitialized_buffer(Buffer buffer, std::size_t size, std::size_t offset = 0) {
  return {static_cast<T*>(get_buffer_storage(buffer, (size + offset) * sizeof(T))) + offset, size};
}

template <class T>
std::span<T> make_random_buffer(Buffer buffer, std::size_t size, Inputs inputs = {}) {
  const std::span<T> values = get_uninitialized_buffer<T>(buffer, size, inputs.offset);
  const auto sample = get_normal_samples().subspan(static_cast<std::size_t>(buffer));  // x and w differ
  const std::size_t period = std::min(size, sample.size());
  for (std::size_t i = 0; i < period; ++i) values[i] = static_cast<T>(inputs.mean + inputs.deviation * sample[i]);
  for (std::size_t i = period; i < size; i += period)
    std::copy_n(values.data(), std::min(period, size - i), &values[i]);
  return values;
}

/// Two inputs and two outputs of one size. `w` serves as the upstream gradient, or as a gate's second half.
template <class T = float>
struct Operands {
  explicit Operands(std::size_t size, Inputs inputs = {})
      : x(make_random_buffer<T>(Buffer::x, size, inputs)),
        w(make_random_buffer<T>(Buffer::w, size, {.offset = inputs.offset})),
        y(get_uninitialized_buffer<T>(Buffer::y, size, inputs.offset)),
        z(get_uninitialized_buffer<T>(Buffer::z, size, inputs.offset)) {}

  std::span<T> x, w, y, z;
};

}  // namespace bench
