#include "compare/report.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "compare/cases.hpp"
#include "harness/markdown.hpp"

namespace bench {
namespace {

using Adapters = std::vector<LibraryAdapter>;

std::string format_time(const Measurement& measurement) { return format_number(measurement.nanoseconds); }

std::string format_error(const Measurement& measurement) {
  if (!measurement.ulp) return "";
  return *measurement.ulp < 100 ? std::format("{:.1f}", *measurement.ulp) : format_number(*measurement.ulp);
}

void print_builds(const Adapters& libraries) {
  std::vector<TableRow> lines{{"Library", "Build"}};
  for (const LibraryAdapter& adapter : libraries) {
    if (!adapter.build.empty()) lines.push_back({adapter.name, adapter.build});
  }
  print_table("Libraries", lines);
}

void print_measurements(const std::string& title, const Adapters& libraries, const std::vector<Result>& results,
                        auto format_value) {
  std::vector<TableRow> lines{{"Case"}};
  for (const LibraryAdapter& adapter : libraries) lines.back().push_back(adapter.name);
  for (const Result& result : results) {
    lines.push_back({result.row});
    for (const LibraryAdapter& adapter : libraries) {
      lines.back().push_back(
          result.measurements.contains(adapter.name) ? format_value(result.measurements.at(adapter.name)) : "");
    }
  }
  print_table(title, lines);
}

/// Among the peers whose role is `last` or an earlier one.
std::string find_fastest_peer(const Adapters& libraries, const Result& result, Role last) {
  std::string fastest;
  for (const LibraryAdapter& adapter : libraries) {
    if (adapter.role < Role::peer || adapter.role > last || !result.measurements.contains(adapter.name)) continue;
    if (fastest.empty() ||
        result.measurements.at(adapter.name).nanoseconds < result.measurements.at(fastest).nanoseconds) {
      fastest = adapter.name;
    }
  }
  return fastest;
}

/// One tier's ratios over a group of cases.
class RatioSummary {
 public:
  /// Returns the columns: time, error and ratio.
  TableRow add(const Measurement& actfn_measurement, const Measurement& baseline) {
    const double ratio = baseline.nanoseconds / actfn_measurement.nanoseconds;
    log_sum_ += std::log(ratio);
    ++case_count_;
    return {format_time(actfn_measurement), format_error(actfn_measurement), std::format("{:.2f}", ratio)};
  }

  bool empty() const { return case_count_ == 0; }

  TableRow format_summary() const { return {"", "", std::format("{:.2f}", std::exp(log_sum_ / case_count_))}; }

 private:
  double log_sum_ = 0;
  int case_count_ = 0;
};

TableRow operator+(TableRow left, const TableRow& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

void print_ratios(const Group& group, const Adapters& libraries, const std::vector<Result>& results) {
  std::vector<TableRow> lines{{"Case", "Baseline", "ns", "ULP", "actfn ns", "ULP", "Ratio", "fast ns", "ULP", "Ratio"}};
  RatioSummary accurate, fast, without_approximations;
  for (const BenchmarkCase& benchmark_case : group.cases) {
    const auto result = std::ranges::find(results, benchmark_case.name(), &Result::row);
    if (result == results.end()) continue;
    const auto& measurements = result->measurements;
    const std::string name = benchmark_case.baseline.empty()
                                 ? find_fastest_peer(libraries, *result, Role::approximate_peer)
                                 : benchmark_case.baseline;
    if (!measurements.contains(name) || !measurements.contains(default_tier)) continue;
    const Measurement& baseline = measurements.at(name);
    if (benchmark_case.baseline.empty()) {
      without_approximations.add(measurements.at(default_tier),
                                 measurements.at(find_fastest_peer(libraries, *result, Role::peer)));
    }
    // A function with no fast variant counts in the fast tier's mean with its default time.
    const bool has_fast = measurements.contains(fast_tier);
    const TableRow fast_columns = fast.add(measurements.at(has_fast ? fast_tier : default_tier), baseline);
    lines.push_back(TableRow{result->row, name, format_time(baseline), format_error(baseline)} +
                    accurate.add(measurements.at(default_tier), baseline) + (has_fast ? fast_columns : TableRow(3)));
  }
  if (lines.size() == 1) return;
  lines.push_back(TableRow{"Geometric mean", "", "", ""} + accurate.format_summary() + fast.format_summary());
  if (!without_approximations.empty()) {
    lines.push_back(TableRow{"The same without Highway Fast", "", "", ""} + without_approximations.format_summary() +
                    TableRow(3));
  }
  print_table(group.title, lines);
}

}  // namespace

void print_report(const std::vector<LibraryAdapter>& adapters, const std::vector<Result>& results) {
  Adapters libraries;  // each name once, since actfn's adapters come from several modules
  for (const LibraryAdapter& adapter : adapters) {
    if (std::ranges::find(libraries, adapter.name, &LibraryAdapter::name) == libraries.end())
      libraries.push_back(adapter);
  }
  std::ranges::stable_sort(libraries, {}, &LibraryAdapter::role);
  print_builds(libraries);
  print_measurements("Maximum error, ULP", libraries, results, format_error);
  print_measurements("Time, ns per element", libraries, results, format_time);
  for (const Group& group : get_groups()) print_ratios(group, libraries, results);
}

}  // namespace bench
