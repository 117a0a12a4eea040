// Every elementwise function through every call, from 8 elements to beyond the last-level cache.
// This is built once for each element type.
#include <actfn/actfn.hpp>
#include <actfn/detail/base/function_list.hpp>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

using T = ACTFN_BENCH_ELEMENT;

// `baseline` is the function's formula over <cmath>, if there is one.
void add_function(const std::string& name, auto f, auto... baseline) {
  for (const std::size_t size : Sizes{8, 100, 3'000, 70'001, 1'000'003, 20'000'003}) {
    const BenchmarkCase<T> benchmark_case{format_count(size) + " elements/" + name, size};
    benchmark_case.add_all_calls(f);
    benchmark_case.add("derivative", [=](const auto& o) { f.derivative(o.x, o.y); });
    if constexpr (std::floating_point<T>) benchmark_case.add_scalar_loop("scalar", f);
    (benchmark_case.add_scalar_loop("cmath", baseline), ...);
    benchmark_case.add_memcpy();
  }
}

#define ADD_ACCURATE_ONLY(object)                            \
  []<class Formulas>(const Formulas& formulas) {             \
    if constexpr (requires { formulas.object; }) {           \
      add_function(#object, actfn::object, formulas.object); \
    } else {                                                 \
      add_function(#object, actfn::object);                  \
    }                                                        \
  }(textbook::Formulas{});
#define ADD_HAS_FAST_TIER(object) \
  ADD_ACCURATE_ONLY(object)       \
  if constexpr (std::same_as<T, float>) add_function("fast::" #object, actfn::fast::object);
#define ADD_FUNCTION(object, functor, tiers, ...) ADD_##tiers(object)

}  // namespace

void register_benchmarks() { ACTFN_FOR_EACH_FUNCTION(ADD_FUNCTION) }

}  // namespace bench
