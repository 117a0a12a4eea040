// Each back end that this CPU runs, beside a plain loop and memcpy.
#include <actfn/actfn.hpp>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

void add_backends(const BenchmarkCase<>& benchmark_case, auto f, auto... axis) {
  for (const std::string_view isa : actfn::supported_isas()) {
    benchmark_case.add(
        std::string{isa}, [=](const auto& /*operands*/) { actfn::limit_isa(isa); },
        [=](const auto& o) { f(o.x, o.y, axis...); });
  }
  benchmark_case.add_memcpy();
}

void add_elementwise(const std::string& name, auto f, auto baseline) {
  const BenchmarkCase<> benchmark_case{"Back ends/" + name + " 4,096", 4096};
  add_backends(benchmark_case, f);
  benchmark_case.add_scalar_loop("cmath", baseline);
}

void add_softmax(std::size_t rows, std::size_t columns) {
  const BenchmarkCase<> benchmark_case{"Back ends/softmax " + format_shape(rows, columns), rows * columns};
  add_backends(benchmark_case, actfn::softmax, actfn::Axis{{rows, columns}});
  benchmark_case.add_cmath_softmax(rows);
}

}  // namespace

void register_benchmarks() {
  add_elementwise("relu", actfn::relu, textbook::relu);
  add_elementwise("sigmoid", actfn::sigmoid, textbook::sigmoid);
  add_elementwise("tanh", actfn::tanh, textbook::hyperbolic_tangent);
  add_elementwise("gelu", actfn::gelu, textbook::gelu);
  add_softmax(4, 1000);
  add_softmax(400, 10);
}

}  // namespace bench
