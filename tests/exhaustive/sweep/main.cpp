// Prints the maximum error of every function as Markdown tables, and fails if a bound is exceeded.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <format>
#include <print>
#include <thread>

#include "exhaustive/sweep/measure.hpp"
#include "reference/exact_row.hpp"
#include "support/settings.hpp"

namespace test::sweep {
namespace {

constexpr const char* usage =
    "usage: actfn_sweep [--table NAME] [--function NAME] [--isa NAME]... [--stride N] [--threads N]\n"
    "  --table NAME   only float, double, fast or rows\n"
    "  --stride N   try every Nth float, and about 1/N of the samples (1 to 65536)\n";

constexpr const char* tables[] = {"float", "double", "fast", "rows"};

[[noreturn]] void exit_with_usage() {
  std::fputs(usage, stderr);
  std::exit(2);
}

Options parse_options(const std::vector<std::string>& arguments) {
  Options options{.threads = std::max(1U, std::thread::hardware_concurrency())};
  if (arguments.size() % 2 != 0) exit_with_usage();
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    const std::string& option_value = arguments[i + 1];
    const auto number = std::strtoul(option_value.c_str(), nullptr, 10);
    const bool is_count = number >= 1 && number <= 65536;
    if (arguments[i] == "--table" && std::ranges::contains(tables, option_value)) {
      options.table = option_value;
    } else if (arguments[i] == "--function" &&
               find_operator({option_value.c_str()}, Type::float32, Kind::value) != nullptr) {
      options.function = option_value;
    } else if (arguments[i] == "--isa" && std::ranges::contains(get_backends(), option_value)) {
      options.backends.push_back(option_value);
    } else if (arguments[i] == "--stride" && is_count) {
      options.stride = static_cast<std::uint32_t>(number);
    } else if (arguments[i] == "--threads" && is_count) {
      options.threads = number;
    } else {
      exit_with_usage();
    }
  }
  if (options.backends.empty()) options.backends = get_backends();
  return options;
}

class Report {
 public:
  explicit Report(const Options& options) : options_(options) {}

  bool have_all_passed() const { return have_all_passed_; }

  void print_elementwise(const char* title, Type type, Tier tier) {
    std::println("\n### {}\n\n| Function | Value | at x | on | Derivative | at x | on |\n|---|--:|--:|---|--:|--:|---|",
                 title);
    for (const OperatorInfo& op : get_all_operators()) {
      if (!is_selected(op) || !is_built_in(op) || op.scalar == nullptr) continue;
      if (op.type != type || op.tier != tier || op.kind != Kind::value) continue;
      const std::string value = measure_table_cells(op);
      const std::string derivative = measure_table_cells(*find_operator(op, type, Kind::derivative));
      std::println("| `{}` |{}{}", op.function, value, derivative);
      std::fflush(stdout);
    }
  }

  void print_rows() {
    std::println("\n### Rows\n\n| Call | Worst | Bound | at length | on |\n|---|--:|---|--:|---|");
    for (const OperatorInfo& op : get_all_operators()) {
      const bool is_gradient = op.kind == Kind::backward && has_temperature(op) && op.tier != Tier::fast;
      if (!is_selected(op) || op.family != Family::softmax || get_format(op.type).is_16_bit() ||
          (op.kind != Kind::value && !is_gradient) || op.call != find_operator(op, op.type, op.kind)->call)
        continue;
      const double bound = op.tier == Tier::fast ? Precision::fast_error
                           : is_gradient         ? ExactRow::gradient_epsilons
                                                 : ExactRow::output_ulps;
      const char* unit = op.tier == Tier::fast ? "relative" : is_gradient ? "epsilon" : "ULP";
      const MaxError max_error = find_max_error_over_rows(op, options_);
      std::println("| {} | {:.3g}{} | {:g} {} | {:.0f} | {} |", describe(op), max_error.error * bound,
                   record_status(max_error.error <= 1), bound, unit, max_error.x, max_error.backend);
    }
  }

 private:
  bool is_selected(const OperatorInfo& op) const {
    return op.route == Route::direct && (options_.function.empty() || is_named(op, options_.function));
  }

  const char* record_status(bool has_passed) {
    have_all_passed_ = have_all_passed_ && has_passed;
    return has_passed ? "" : " EXCEEDED";
  }

  std::string measure_table_cells(const OperatorInfo& op) {
    const ErrorMeter meter(op);
    std::vector<MaxError> by_backend = find_max_error_over_samples(meter, options_);
    for (std::size_t i = 0; i < options_.backends.size() && op.type == Type::float32; ++i) {
      library::limit_isa(options_.backends[i].c_str());
      by_backend[i].update(find_max_error_over_floats(meter, options_));
    }
    MaxError max_error;
    std::print(stderr, "{}:", describe(op));
    for (const MaxError& candidate : by_backend) {
      std::print(stderr, "  {} {:.3g}", candidate.backend, candidate.error);
      max_error.update(candidate);
    }
    std::println(stderr);

    if (max_error.error == 0) return " 0 | | |";
    const std::string error =
        op.tier == Tier::fast ? std::format("{:.2e}", max_error.error) : std::format("{:.2f}", max_error.error);
    return std::format(" {}{} | {:.{}g} | {} |", error, record_status(max_error.error <= meter.get_error_bound()),
                       max_error.x, op.type == Type::float32 ? 9 : 17, max_error.backend);
  }

  const Options& options_;
  bool have_all_passed_ = true;
};

}  // namespace
}  // namespace test::sweep

int main(int argc, char** argv) {
  using namespace test;
  const sweep::Options options = sweep::parse_options({argv + 1, argv + argc});
  sweep::Report report(options);
  const auto is_requested = [&](const char* table) { return options.table.empty() || options.table == table; };
  if (is_requested("float")) report.print_elementwise("float, in ULP", Type::float32, Tier::accurate);
  if (is_requested("double")) report.print_elementwise("double, in ULP", Type::float64, Tier::accurate);
  if (is_requested("fast"))
    report.print_elementwise("The fast tier, as a fraction of max(1, |exact|)", Type::float32, Tier::fast);
  if (is_requested("rows")) report.print_rows();
  std::puts(report.have_all_passed() ? "\nEvery bound held." : "\nA bound is EXCEEDED.");
  return report.have_all_passed() ? 0 : 1;
}
