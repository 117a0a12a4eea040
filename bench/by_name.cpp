// The cost of selecting an activation at run time.
#include <actfn/actfn.hpp>
#include <actfn/by_name.hpp>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

void add_function(const std::string& name, auto f, std::size_t size) {
  const BenchmarkCase<> benchmark_case{"By name/" + name + " " + format_count(size), size};
  benchmark_case.add_forward("direct", f);
  benchmark_case.add_forward("by name", actfn::by_name(name));
}

void add_gate(std::size_t size) {
  const BenchmarkCase<> benchmark_case{"By name/tanh x sigmoid " + format_count(size), size};
  const actfn::Gated named{actfn::by_name("tanh"), actfn::by_name("sigmoid")};
  benchmark_case.add("direct", [](const auto& o) { actfn::Gated{actfn::tanh, actfn::sigmoid}(o.x, o.w, o.y); });
  benchmark_case.add("by name", [=](const auto& o) { named(o.x, o.w, o.y); });
  benchmark_case.add("separate calls", [](const auto& o) {
    actfn::tanh(o.x, o.y);
    actfn::sigmoid(o.w, o.z);
  });
}

}  // namespace

void register_benchmarks() {
  for (const std::size_t size : Sizes{8, 100, 2'500, 70'001, 20'000'003}) {
    add_function("relu", actfn::relu, size);
    add_function("sigmoid", actfn::sigmoid, size);
    add_function("gelu", actfn::gelu, size);
    add_gate(size);
  }
}

}  // namespace bench
