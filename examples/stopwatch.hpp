#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <limits>

/// Returns the minimum time of `run_count` calls, in seconds: other processes can only make a run slower.
double measure_min_seconds(int run_count, std::invocable auto function) {
  double min_seconds = std::numeric_limits<double>::infinity();
  for (int run = 0; run < run_count; ++run) {
    const auto start = std::chrono::steady_clock::now();
    function();
    min_seconds =
        std::min(min_seconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return min_seconds;
}
