// Registers Google Benchmarks named TABLE/ROW/VARIANT, which tools/report_benchmarks.py arranges in tables.
#pragma once

#include <benchmark/benchmark.h>

#include <cstring>
#include <string>
#include <utility>

#include "harness/loops.hpp"
#include "harness/markdown.hpp"
#include "harness/operands.hpp"

namespace bench {

/// Each program defines this.
void register_benchmarks();

namespace {

/// Copies x to y. A call in place starts with this, or its input would converge to the function's fixed point.
template <class T>
std::span<T> copy_input(const Operands<T>& o) {
  std::memcpy(o.y.data(), o.x.data(), o.x.size_bytes());
  return o.y;
}

/// The variants of one workload. `prepare` may change the operands, and is not timed.
template <class T = float>
struct BenchmarkCase {
  std::string name;
  std::size_t size;
  Inputs inputs = {};

  void add(const std::string& variant, auto prepare, auto call) const {
    benchmark::RegisterBenchmark((name + "/" + variant).c_str(), [=, *this](benchmark::State& state) {
      Operands<T> operands{size, inputs};
      prepare(operands);
      for ([[maybe_unused]] auto iteration : state) {
        call(std::as_const(operands));
        benchmark::ClobberMemory();
      }
      using benchmark::Counter;
      state.counters["seconds_per_element"] =
          Counter(static_cast<double>(size), Counter::kIsIterationInvariantRate | Counter::kInvert);
    })->UseRealTime();
  }
  void add(const std::string& variant, auto call) const {
    add(variant, [](const Operands<T>& /*operands*/) {}, call);
  }

  /// f(x, y, axis...)
  void add_forward(const std::string& variant, auto f, auto... axis) const {
    add(variant, [=](const auto& o) { f(o.x, o.y, axis...); });
  }
  void add_backward(const std::string& variant, auto f, auto... axis) const {
    add(variant, [=](const auto& o) { f.backward(o.x, o.w, o.y, axis...); });
  }

  /// Adds each span call that `f` has.
  void add_all_calls(auto f, auto... axis) const {
    add_forward("forward", f, axis...);
    add("copy, in place", [=](const auto& o) { f(copy_input(o), o.y, axis...); });
    add_backward("backward", f, axis...);
    add("backward_add", [=](const auto& o) { f.backward_add(o.x, o.w, o.y, axis...); });
    if constexpr (requires(std::span<T> x) { f.backward_from_output(x, x, x, axis...); }) {
      add(
          "backward_from_output", [=](const auto& o) { f(o.x, o.z, axis...); },
          [=](const auto& o) { f.backward_from_output(o.z, o.w, o.y, axis...); });
    }
  }

  void add_memcpy() const {
    add("memcpy", [](const auto& o) { copy_input(o); });
  }
  void add_scalar_loop(const std::string& variant, auto f) const {
    add(variant, [=](const auto& o) {
      for (std::size_t i = 0; i < o.x.size(); ++i)
        o.y[i] = static_cast<T>(f(static_cast<textbook::ComputeType<T>>(o.x[i])));
    });
  }
  template <bool logarithm = false>
  void add_cmath_softmax(std::size_t row_count) const {
    add("cmath", [row_count, column_count = size / row_count](const auto& o) {
      textbook::softmax<textbook::Scalars<T>, logarithm>(row_count, column_count, o.y.data(), o.x.data());
    });
  }
};

}  // namespace
}  // namespace bench
