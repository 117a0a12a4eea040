#include "support/check.hpp"

#include <algorithm>
#include <bit>
#include <iomanip>
#include <sstream>
#include <utility>

#include "reference/expected.hpp"

namespace test {
namespace {

std::string format_double(double x) {
  std::ostringstream stream;
  stream << std::setprecision(17) << x;
  return stream.str();
}

class ToleranceChecker {
 public:
  ToleranceChecker(const OperatorInfo& op, const TestInput& test_input)
      : test_input_(test_input), expectation_(compute_expected(op, test_input)) {
    for (std::size_t i = 0; i < expectation_.size(); ++i) {
      // What a call returns is a double, whatever its elements are.
      const Precision precision(i < op.operand_count ? op.type : Type::float64, op.tier);
      bounds_.emplace_back().reserve(expectation_[i].size());
      for (const ExpectedValue& expected_value : expectation_[i])
        bounds_.back().push_back(precision.bound(expected_value));
    }
  }

  Failure find_failure(const OperatorOutputs& outputs) const {
    for (std::size_t operand = 0; operand < bounds_.size(); ++operand) {
      for (std::size_t i = 0; i < bounds_[operand].size(); ++i) {
        if (!bounds_[operand][i].contains(outputs[operand][i]))
          return describe_failure(operand, i, outputs[operand][i]);
      }
    }
    return {};
  }

 private:
  Failure describe_failure(std::size_t operand, std::size_t i, double actual) const {
    Failure failure = describe(test_input_) + ": operand " + std::to_string(operand) + "[" + std::to_string(i) +
                      "] is " + format_double(actual);
    const Bound& bound = bounds_[operand][i];
    failure += bound.constraint == Bound::Constraint::nan
                   ? ", expected NaN"
                   : ", expected " + format_double(static_cast<double>(expectation_[operand][i].value)) + " within [" +
                         format_double(bound.interval.low) + ", " + format_double(bound.interval.high) + "]";
    if (bounds_[operand].size() == test_input_.x.size()) failure += ", for x = " + format_double(test_input_.x[i]);
    return failure;
  }

  const TestInput& test_input_;
  Expectation expectation_;
  std::vector<std::vector<Bound>> bounds_;
};

}  // namespace

std::vector<OperatorInfo> select_operators(const std::function<bool(const OperatorInfo&)>& predicate) {
  std::vector<OperatorInfo> operators;
  std::ranges::copy_if(get_all_operators(), std::back_inserter(operators), predicate);
  REQUIRE_FALSE(operators.empty());
  return operators;
}

bool check_on_all_backends(const OperatorInfo& op, const std::function<Failure()>& check) {
  std::string failures;
  for (const std::string& isa : get_backends()) {
    library::limit_isa(isa.c_str());
    if (const Failure failure = check(); !failure.empty())
      failures += describe(op) + " on " + isa + ": " + failure + "\n";
  }
  if (!failures.empty()) UNSCOPED_INFO(failures);
  CHECK(failures.empty());
  return failures.empty();
}

bool check_error_bounds(const OperatorInfo& op, const TestInput& test_input, const MemoryLayout& memory_layout) {
#ifdef ACTFN_TEST_SKIP_16_BIT_BOUNDS
  if (op.type == Type::float16 || op.type == Type::bfloat16) {
    static bool has_reported = false;
    if (!std::exchange(has_reported, true)) WARN("SKIPPED: the error bounds of 16-bit operators");
    return true;
  }
#endif
  const ToleranceChecker checker(op, test_input);
  const bool have_spans_passed =
      check_on_all_backends(op, [&] { return checker.find_failure(run(op, test_input, memory_layout)); });
  if (op.scalar == nullptr) return have_spans_passed;
  const Failure failure = checker.find_failure(run_scalars(op, test_input));
  INFO(describe(op) << " as a scalar: " << failure);
  CHECK(failure.empty());
  return have_spans_passed && failure.empty();
}

Failure find_difference(const Values& actual, const Values& expected) {
  const auto [actual_it, expected_it] = std::ranges::mismatch(actual, expected, [](double a, double b) {
    if (a == 0 && b == 0 && library::uses_fast_math()) return true;
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) || (std::isnan(a) && std::isnan(b));
  });
  if (actual_it == actual.end() || expected_it == expected.end())
    return actual.size() == expected.size() ? "" : "the sizes differ";
  return "element " + std::to_string(actual_it - actual.begin()) + " is " + format_double(*actual_it) + ", expected " +
         format_double(*expected_it);
}

Failure find_difference(const OperatorOutputs& actual, const OperatorOutputs& expected) {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (const Failure failure = find_difference(actual[i], expected[i]); !failure.empty())
      return add_context(failure, "operand " + std::to_string(i));
  }
  return {};
}

Failure add_context(const Failure& failure, const std::string& context) {
  return failure.empty() ? failure : context + ": " + failure;
}

}  // namespace test
