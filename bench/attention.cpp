// Each option of AttentionSoftmax, and online_softmax, beside a plain softmax of the same visible elements.
#include <actfn/actfn.hpp>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

void add_shape(std::size_t heads, std::size_t queries, std::size_t keys) {
  using namespace actfn;
  const std::size_t rows = heads * queries;
  const BenchmarkCase<> benchmark_case{"Attention/" + format_count(heads) + " x " + format_shape(queries, keys),
                                       rows * keys};
  const AttentionSoftmax scaled{{.scale = 0.125}};
  const Axis axis{{heads, queries, keys}};
  benchmark_case.add_forward("softmax", softmax, axis);
  benchmark_case.add("mask", [=](const auto& o) { scaled(o.x, o.y, axis, Mask{o.w.first(keys), {keys}}); });
  benchmark_case.add("sinks", [=](const auto& o) { scaled(o.x, o.y, axis, Sinks{o.w.first(heads), {heads, 1}}); });
  benchmark_case.add_forward("soft cap", AttentionSoftmax{{.scale = 0.125, .soft_cap = 50}}, axis);

  // Every query sees `keys` of the keys.
  const std::size_t all_keys = keys + queries - 1;
  benchmark_case.add(
      "window", [=](Operands<>& o) { o = Operands<>{rows * all_keys}; },
      [=](const auto& o) { scaled(o.x, o.y, Causal{queries, all_keys}, SlidingWindow{keys}); });

  // The tile converges to a row of ordinary values, which takes the usual time.
  benchmark_case.add(
      "online_softmax", [](Operands<>& o) { std::ranges::fill(o.z, 0), std::ranges::fill(o.w, 0); },
      [=](const auto& o) { online_softmax(Rows{o.x, rows, keys}, o.z.first(rows), o.w.first(rows), o.y.first(rows)); });
}

}  // namespace

void register_benchmarks() {
  add_shape(1, 1, 64);
  add_shape(32, 1, 64);
  add_shape(1, 64, 64);
  add_shape(8, 256, 256);
  add_shape(32, 1024, 1024);
}

}  // namespace bench
