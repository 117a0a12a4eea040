// Prints the nanoseconds per element of whichever `sigmoid` it is linked with: the best of many calls.
#include <algorithm>
#include <chrono>
#include <print>
#include <random>
#include <vector>

void sigmoid(const float* x, float* y, std::size_t count);

int main() {
  constexpr std::size_t count = 4096;
  std::vector<float> x(count);
  std::vector<float> y(count);
  std::mt19937 random;
  std::normal_distribution<float> normal(0, 3);
  for (float& value : x) value = normal(random);

  auto min_time = std::chrono::duration<double, std::nano>::max();
  for (int repetition = 0; repetition < 2000; ++repetition) {
    const auto start = std::chrono::steady_clock::now();
    sigmoid(x.data(), y.data(), count);
    min_time = std::min<decltype(min_time)>(min_time, std::chrono::steady_clock::now() - start);
  }
  std::println("{:.2f}", min_time.count() / count);
}
