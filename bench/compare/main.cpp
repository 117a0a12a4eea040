// actfn against other libraries. tools/compare installs them, builds this and runs it.
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <print>
#include <set>

#include "compare/cases.hpp"
#include "compare/reference.hpp"
#include "compare/report.hpp"
#include "harness/operands.hpp"

namespace bench {
namespace {

/// The libraries read these as they load.
void set_environment() {
  setenv("OMP_NUM_THREADS", "1", 1);
  setenv("MKL_NUM_THREADS", "1", 1);
  if (!capped_at_avx2) return;
  setenv("ONEDNN_MAX_CPU_ISA", "AVX2", 1);
  setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);
  setenv("ATEN_CPU_CAPABILITY", "avx2", 1);
}

Jobs make_memcpy_jobs(const Workload& p) {
  const std::size_t bytes = p.size() * get_element_size(p.type);
  return {make_job([=] { std::memcpy(p.y, p.x, bytes); })};
}

std::vector<LibraryAdapter> load_adapters() {
  const std::filesystem::directory_iterator modules{ACTFN_COMPARE_MODULES};
  std::vector<LibraryAdapter> libraries;
  for (const auto& path : std::set<std::filesystem::path>(begin(modules), end(modules))) {
    void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module ? dlsym(module, "register_adapters") : nullptr;
    if (!entry) {
      std::println(stderr, "compare: {}", dlerror());
      std::exit(EXIT_FAILURE);
    }
    reinterpret_cast<decltype(&register_adapters)>(entry)(libraries);
  }
  libraries.push_back({"memcpy", Role::reference_operation, "", make_memcpy_jobs});
  return libraries;
}

Implementations make_implementations(const std::vector<LibraryAdapter>& libraries, Workload workload) {
  static std::vector<std::int64_t> targets;
  targets = make_class_targets(workload.rows, workload.columns);
  workload.targets = targets.data();
  dispatch_on_type(workload.type, [&]<class T>() {
    const std::size_t size = workload.size() * (workload.op == Op::lstm ? 4 : 1);
    workload.x = make_random_buffer<T>(Buffer::x, size).data();
    const Inputs probabilities{.mean = 0.5, .deviation = 0.1};
    workload.w =
        make_random_buffer<T>(Buffer::w, size, workload.op == Op::binary_cross_entropy ? probabilities : Inputs{})
            .data();
    workload.y = get_uninitialized_buffer<T>(Buffer::y, size).data();
  });

  const Reference reference{workload};
  Implementations implementations;
  for (const LibraryAdapter& adapter : libraries) {
    for (const Job& job : adapter.prepare(workload)) {
      implementations.push_back({adapter.name, job});
      if (adapter.role != Role::reference_operation) implementations.back().ulp = reference.measure_max_error(job);
    }
  }
  return implementations;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  set_environment();
  const std::vector<LibraryAdapter> libraries = load_adapters();
  std::set<std::string> added;  // a case is listed once for each baseline, and timed once
  for (const Group& group : get_groups()) {
    for (const BenchmarkCase& benchmark_case : group.cases) {
      if (!added.insert(benchmark_case.name()).second) continue;
      add_interleaved_benchmark(group.title, benchmark_case.name(), benchmark_case.workload.size(),
                                [&] { return make_implementations(libraries, benchmark_case.workload); });
    }
  }
  print_report(libraries, run_interleaved_benchmarks(argc, argv));
}
