// Two OpenMP threads against one, at sizes on both sides of the threshold for the second.
#include <omp.h>

#include <actfn/actfn.hpp>
#include <actfn/parallel.hpp>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

constexpr std::size_t row_length = 256;

void add_function(const std::string& name, auto f, auto call) {
  for (std::size_t size = row_length; size <= 32 * mebi; size *= 2) {
    const BenchmarkCase<> benchmark_case{name + "/" + format_count(size), size};
    benchmark_case.add("one thread", [=](const auto& o) { call(f, o); });
    benchmark_case.add("two threads", [=, threads = actfn::openmp()](const auto& o) { call(f.on(threads), o); });
  }
}

}  // namespace

void register_benchmarks() {
  omp_set_num_threads(2);
  const auto forward = [](const auto& f, const Operands<>& o) { f(o.x, o.y); };
  add_function("relu", actfn::relu, forward);
  add_function("sigmoid", actfn::sigmoid, forward);
  add_function("gelu backward", actfn::gelu, [](const auto& f, const Operands<>& o) { f.backward(o.x, o.w, o.y); });
  add_function("softmax, rows of 256", actfn::softmax, [](const auto& f, const Operands<>& o) {
    f(o.x, o.y, actfn::Axis{{o.x.size() / row_length, row_length}});
  });
}

}  // namespace bench
