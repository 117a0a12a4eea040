// How softmax's time depends on the length of a row, on the axis, and on the logits.
#include <actfn/softmax.hpp>
#include <limits>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

using actfn::softmax;

std::size_t get_row_count(std::size_t row_size) { return std::max<std::size_t>(1, 30'000 / row_size); }

/// Every short length, then both sides of each power of two, where the algorithm is most likely to change.
void add_row_lengths() {
  std::vector<std::size_t> lengths;
  for (std::size_t length = 2; length < 24; ++length) lengths.push_back(length);
  for (std::size_t power = 32; power <= 262'144; power *= 2)
    lengths.append_range(Sizes{power / 4 * 3, power, power + 1});
  lengths.push_back(300'000);
  for (const std::size_t columns : lengths) {
    const std::size_t rows = get_row_count(columns);
    const BenchmarkCase<> benchmark_case{"Row lengths/" + format_shape(rows, columns), rows * columns};
    benchmark_case.add_all_calls(softmax, actfn::Axis{{rows, columns}});
    benchmark_case.add_forward("fast", actfn::fast::softmax, actfn::Axis{{rows, columns}});
    benchmark_case.add_cmath_softmax(rows);
  }
}

void add_single_rows() {
  for (const std::size_t size : Sizes{2, 3, 8, 10, 16, 17, 40, 64, 100}) {
    const BenchmarkCase<> benchmark_case{"One short row/" + format_count(size), size};
    benchmark_case.add_forward("forward", softmax);
    benchmark_case.add_cmath_softmax(1);
  }
}

void add_outer_axes() {
  for (const std::size_t length : Sizes{2, 3, 10, 21, 150, 1'000, 30'000, 300'000}) {
    for (const std::size_t inner : Sizes{2, 3, 7, 16, 49, 1'024, 65'536}) {
      if (length * inner > 16 * mebi) continue;
      const std::size_t outer = get_row_count(length * inner);
      const actfn::Axis axis{{outer, length, inner}, 1};
      const BenchmarkCase<> benchmark_case{
          "The middle axis of three/" + format_count(outer) + " x " + format_shape(length, inner),
          outer * length * inner};
      benchmark_case.add_all_calls(softmax, axis);
      benchmark_case.add_forward("fast", actfn::fast::softmax, axis);
      benchmark_case.add_forward("last axis", softmax, actfn::Axis{{outer * inner, length}});
    }
  }
}

/// transform_logit(logit, column, column_count) returns the logit to use.
void add_logits(const std::string& variant, float (*transform_logit)(float, std::size_t, std::size_t)) {
  for (const std::size_t columns : Sizes{4, 10, 64, 197, 1'000, 50'257}) {
    const std::size_t rows = get_row_count(columns);
    const actfn::Axis axis{{rows, columns}};
    const auto prepare = [=](const Operands<>& o) {
      for (std::size_t i = 0; i < o.x.size(); ++i) o.x[i] = transform_logit(o.x[i], i % columns, columns);
    };
    BenchmarkCase<>{"Unusual logits, forward/" + format_shape(rows, columns), rows * columns}.add(
        variant, prepare, [=](const auto& o) { softmax(o.x, o.y, axis); });
    BenchmarkCase<>{"Unusual logits, backward/" + format_shape(rows, columns), rows * columns}.add(
        variant, prepare, [=](const auto& o) { softmax.backward(o.x, o.w, o.y, axis); });
  }
}

}  // namespace

void register_benchmarks() {
  static constexpr float masked = -std::numeric_limits<float>::infinity();
  add_row_lengths();
  add_single_rows();
  add_outer_axes();
  add_logits("usual", [](float x, std::size_t, std::size_t) { return x; });
  add_logits("half -inf", [](float x, std::size_t i, std::size_t n) { return 2 * i < n ? x : masked; });
  add_logits("half -1e9", [](float x, std::size_t i, std::size_t) { return i % 2 ? x : -1e9F; });
  add_logits("saturated", [](float x, std::size_t i, std::size_t n) { return i == n / 2 ? x + 200 : x; });
  add_logits("x 30", [](float x, std::size_t, std::size_t) { return x * 30; });
  add_logits("+ 1000", [](float x, std::size_t, std::size_t) { return x + 1000; });
}

}  // namespace bench
