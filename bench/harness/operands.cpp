#include "harness/operands.hpp"

#include <array>
#include <memory>
#include <random>
#include <stdexcept>

namespace bench {

void* get_buffer_storage(Buffer buffer, std::size_t bytes) {
  struct alignas(4096) Page {
    std::array<std::byte, 4096> bytes;
  };
  // The system commits only the pages that get used.
  constexpr std::size_t capacity = 1300 * mebi;
  if (bytes > capacity) throw std::length_error("a benchmark's buffer is larger than the harness allows");
  static std::array<std::unique_ptr<Page[]>, 4> buffers;
  auto& pages = buffers.at(static_cast<std::size_t>(buffer));
  if (!pages) pages = std::make_unique_for_overwrite<Page[]>(capacity / sizeof(Page));
  return pages.get();
}

std::span<const double> get_normal_samples() {
  static const std::vector<double> sample = [] {
    std::mt19937_64 generator;
    std::normal_distribution<double> normal;
    std::vector<double> values(300'007);
    std::ranges::generate(values, [&] { return normal(generator); });
    return values;
  }();
  return sample;
}

std::vector<std::int64_t> make_class_targets(std::size_t rows, std::size_t classes) {
  std::mt19937_64 generator;
  std::vector<std::int64_t> targets(rows);
  std::ranges::generate(targets, [&] { return static_cast<std::int64_t>(generator() % classes); });
  return targets;
}

}  // namespace bench
