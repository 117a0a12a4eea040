// Every function along an axis through every call. This is built once for each element type.
#include <actfn/actfn.hpp>
#include <array>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

using T = ACTFN_BENCH_ELEMENT;

template <bool logarithm = false>
void add_softmax(const char* name, auto f, std::size_t rows, std::size_t columns) {
  const BenchmarkCase<T> benchmark_case{format_shape(rows, columns) + "/" + name, rows * columns};
  benchmark_case.add_all_calls(f, actfn::Axis{{rows, columns}});
  benchmark_case.add_cmath_softmax<logarithm>(rows);
  benchmark_case.add_memcpy();
}

void add_logsumexp(std::size_t rows, std::size_t columns) {
  using actfn::logsumexp;
  const BenchmarkCase<T> benchmark_case{format_shape(rows, columns) + "/logsumexp", rows * columns};
  const actfn::Axis axis{{rows, columns}};
  benchmark_case.add("forward", [=](const auto& o) { logsumexp(o.x, o.y.first(rows), axis); });
  benchmark_case.add("backward", [=](const auto& o) { logsumexp.backward(o.x, o.w.first(rows), o.y, axis); });
  benchmark_case.add("backward_add", [=](const auto& o) { logsumexp.backward_add(o.x, o.w.first(rows), o.y, axis); });
}

void add_jacobians(std::size_t size) {
  const BenchmarkCase<T> benchmark_case{"Jacobians/" + format_shape(size, size), size * size};
  benchmark_case.add("softmax", [=](const auto& o) { actfn::softmax.derivative(o.x.first(size), o.y); });
  benchmark_case.add("log_softmax", [=](const auto& o) { actfn::log_softmax.derivative(o.x.first(size), o.y); });
  benchmark_case.add_memcpy();
}

}  // namespace

void register_benchmarks() {
  for (const auto& [rows, columns] :
       {std::array<std::size_t, 2>{1, 8}, {700, 7}, {50, 300}, {3, 32'000}, {400, 50'257}}) {
    add_softmax("softmax", actfn::softmax, rows, columns);
    add_softmax("Softmax{0.7}", actfn::Softmax<>{0.7}, rows, columns);
    if constexpr (std::same_as<T, float>) add_softmax("fast::softmax", actfn::fast::softmax, rows, columns);
    add_softmax<true>("log_softmax", actfn::log_softmax, rows, columns);
    add_logsumexp(rows, columns);
  }
  for (const std::size_t size : Sizes{8, 100, 1'000}) add_jacobians(size);
}

}  // namespace bench
