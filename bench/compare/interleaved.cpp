#include "compare/interleaved.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <limits>

namespace bench {
namespace {

using Seconds = std::chrono::duration<double>;

// Long enough to hide the clock's own cost, and short enough that most samples have no interrupt.
constexpr Seconds min_sample_time{200e-6};
// A call that takes longer has flushed the caches by itself, regardless of the previous implementation.
constexpr Seconds max_warm_up_time{20e-3};

/// The samples of one implementation.
class Sampler {
 public:
  explicit Sampler(Implementation adapter) : implementation(std::move(adapter)) {
    measure_time(1);  // triggers page faults and lazy initialisation
    while (measure_time(calls_) < min_sample_time) calls_ *= 2;
  }

  void run_sample() {
    if (min_time < max_warm_up_time) measure_time(1);
    if (measure_time(calls_) < min_sample_time) calls_ *= 2;  // an interrupt made an earlier sample look long enough
  }

  Implementation implementation;
  Seconds min_time{std::numeric_limits<double>::infinity()};  // per call
  Seconds total_time{0};

 private:
  /// Returns min(wall time, CPU time), so that a preempted sample does not consume the implementation's time budget.
  Seconds measure_time(std::size_t calls) {
    const std::clock_t first_tick = std::clock();
    const auto start = std::chrono::steady_clock::now();
    implementation.job(calls);
    const Seconds elapsed = std::chrono::steady_clock::now() - start;
    const Seconds charged_time =
        std::min(elapsed, Seconds{static_cast<double>(std::clock() - first_tick) / CLOCKS_PER_SEC});
    total_time += charged_time;
    if (charged_time >= min_sample_time) min_time = std::min(min_time, elapsed / static_cast<double>(calls));
    return charged_time;
  }

  std::size_t calls_ = 1;
};

// Google Benchmark enters a benchmark several times, so its samplers are global.
std::vector<Sampler> samplers;
std::vector<Result> results;

void start_benchmark(const std::string& table, const std::string& row, Implementations implementations) {
  results.push_back({table, row, {}, {}});
  for (Implementation& implementation : implementations) {
    auto& names = results.back().names;
    if (std::ranges::find(names, implementation.name) == names.end()) names.push_back(implementation.name);
    samplers.emplace_back(std::move(implementation));
  }
}

void record_measurements(std::size_t elements, benchmark::UserCounters& counters) {
  for (const Sampler& sampler : samplers) {
    const std::string& name = sampler.implementation.name;
    const Measurement measurement{sampler.min_time.count() * 1e9 / static_cast<double>(elements),
                                  sampler.implementation.ulp};
    Measurement& best_result = results.back().measurements.try_emplace(name, measurement).first->second;
    if (measurement.nanoseconds < best_result.nanoseconds) best_result = measurement;
    counters[name] = best_result.nanoseconds;
    if (best_result.ulp) counters[name + " ULP"] = *best_result.ulp;
  }
}

/// Shows progress only: the tables are printed once every row is known.
class Progress : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override { GetErrorStream() << '.' << std::flush; }
  void Finalize() override { GetErrorStream() << '\n'; }
};

}  // namespace

void add_interleaved_benchmark(std::string table, std::string row, std::size_t elements,
                               std::function<Implementations()> prepare) {
  benchmark::RegisterBenchmark((table + "/" + row).c_str(), [=](benchmark::State& state) {
    if (results.empty() || results.back().table != table || results.back().row != row) {
      samplers.clear();
      start_benchmark(table, row, prepare());
    }
    // Each implementation gets equal time, not an equal sample count, so a slow one does not delay the others.
    for ([[maybe_unused]] auto iteration : state)
      std::ranges::min_element(samplers, {}, &Sampler::total_time)->run_sample();
    record_measurements(elements, state.counters);
  });
}

std::vector<Result> run_interleaved_benchmarks(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) std::exit(EXIT_FAILURE);
  Progress progress;
  if (benchmark::RunSpecifiedBenchmarks(&progress) == 0) std::exit(EXIT_FAILURE);
  samplers.clear();
  return std::move(results);
}

}  // namespace bench
