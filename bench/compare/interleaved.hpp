// An interleaved benchmark is one Google Benchmark that samples several implementations alternately, on the same
// buffers. They all see the same clock speed and background load, so the ratios of their minimum times are stable.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compare/job.hpp"

namespace bench {

/// Implementations that share a name belong to one library, whose result is the fastest of them.
struct Implementation {
  std::string name;
  Job job;
  std::optional<double> ulp = {};
};
using Implementations = std::vector<Implementation>;

struct Measurement {
  double nanoseconds;  // per element
  std::optional<double> ulp;
};

struct Result {
  std::string table;
  std::string row;
  std::vector<std::string> names;  // in order of entry
  std::map<std::string, Measurement> measurements;
};

/// Registers the benchmark "table/row". `prepare` runs just before it is timed, and never if it is filtered out.
void add_interleaved_benchmark(std::string table, std::string row, std::size_t elements,
                               std::function<Implementations()> prepare);

/// Runs the benchmarks that Google Benchmark's flags select. Its output file gets each measurement as a counter.
std::vector<Result> run_interleaved_benchmarks(int argc, char** argv);

}  // namespace bench
