// Contract 8 and 9: rounding modes and floating-point exceptions.
#include <algorithm>
#include <cfenv>

#include "reference/expected.hpp"
#include "support/check.hpp"

namespace test {
namespace {

#ifdef __wasm__
TEST_CASE("Rounding modes and floating-point exceptions", "[fenv]") { SKIP("WebAssembly has neither"); }
#else
bool is_library_function(const OperatorInfo& op) { return op.route != Route::formula; }

// Every 1/8 in [-125, 125] for float, which covers each threshold of the exponential, and magnitudes up to `limit`.
Values make_grid(const Format& format, double limit) {
  const double scale = format.bytes == 8 ? 6.25 : 1;
  Values x;
  for (std::size_t i = 0; i <= 2000; i += get_sample_divisor() | 1)
    x.push_back(format.round((static_cast<double>(i) / 8 - 125) * scale));
  for (const double value : {88.4, -106.1}) x.push_back(format.round(value));
  for (double magnitude = limit; magnitude > 1e-3; magnitude /= 7)
    x.insert(x.end(), {format.round(magnitude), -format.round(magnitude)});
  return x;
}

std::vector<TestInput> make_test_inputs(const OperatorInfo& op, const Values& grid, Random& random) {
  if (!is_softmax_family(op)) {
    return {make_test_input(op, {1, grid.size()}, grid, random),
            make_test_input(op, {1, 3}, {grid.end() - 3, grid.end()}, random)};
  }
  std::vector<TestInput> test_inputs;
  const bool has_masked_logits = supports_infinities() && !is_named(op, "cross_entropy");
  for (const Shape& shape : {make_row_shape(op, 1, 5), make_row_shape(op, 37, 7), make_row_shape(op, 3, 67)}) {
    for (const Logits kind : {Logits::ordinary, Logits::spread, Logits::masked, Logits::all_masked}) {
      if (!has_masked_logits && (kind == Logits::masked || kind == Logits::all_masked)) continue;
      test_inputs.push_back(make_test_input(
          op, shape, make_logits(get_format(op.type), kind, shape.rows(), shape.length, random), random));
    }
  }
  return test_inputs;
}

template <class Call>
int get_raised_exceptions(const Call& call) {
  std::feclearexcept(FE_ALL_EXCEPT);
  call();
  return std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}

TEST_CASE("A call on inputs up to 1e6 or on masked logits raises no invalid, divide-by-zero or overflow exception",
          "[fenv]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_library_function)) {
    // float16 itself overflows for the square of a larger input.
    Values grid = make_grid(get_format(op.type), op.type == Type::float16 ? 100 : 1e6);
    if (is_named(op, "exponential")) std::erase_if(grid, [](double x) { return x > 7; });  // the result is infinite
    for (const TestInput& test_input : make_test_inputs(op, grid, random)) {
      OperatorTester tester(op, test_input);
      check_on_all_backends(op, [&]() -> Failure {
        int exceptions = get_raised_exceptions([&] { tester.run(); });
        if (op.scalar != nullptr) {
          exceptions |= get_raised_exceptions([&] {
            for (const double x : test_input.data[0]) op.scalar(tester.arguments, x);
          });
        }
        return exceptions == 0 ? "" : describe(test_input) + " raises the exceptions " + std::to_string(exceptions);
      });
    }
  }
}

// Returns the first output that is not within `tolerance` max(1, |expected|), or is outside its range.
Failure find_inaccurate_output(const OperatorInfo& op, const TestInput& test_input, const ExpectedValues& expectation,
                               const Values& actual, double tolerance) {
  const Format& format = get_format(op.type);
  for (std::size_t i = 0; i < expectation.size(); ++i) {
    ExpectedValue expected_value = expectation[i];
    const bool is_masked = is_softmax_family(op) && expected_value.error == 0;
    if (!is_masked)
      expected_value.error = tolerance * max(1, abs(expected_value.value)) + 2 * format.ulp(expected_value.value);
    // Rounding away from 0 may take a result one subnormal number, or one rounding of a parameter, past an asymptote.
    expected_value.range.low -=
        2 * static_cast<double>(format.ulp(std::isfinite(expected_value.range.low) ? expected_value.range.low : 0));
    expected_value.range.high +=
        2 * static_cast<double>(format.ulp(std::isfinite(expected_value.range.high) ? expected_value.range.high : 0));
    if (!Precision(op).bound(expected_value).contains(actual[i])) {
      return describe(test_input) + ": output " + std::to_string(i) + " is " + std::to_string(actual[i]) +
             " for x = " + std::to_string(test_input.x[i % test_input.x.size()]) + ", expected " +
             std::to_string(static_cast<double>(expected_value.value));
    }
  }
  return {};
}

TEST_CASE("Values and derivatives stay close to exact in the directed rounding modes", "[fenv]") {
  Random random(2);
  const auto has_one_input = [](const OperatorInfo& op) {
    return is_library_function(op) && op.operand_count == 2 && op.roles[1].access == Access::write;
  };
  for (const OperatorInfo& op : select_operators(has_one_input)) {
    Values grid = make_grid(get_format(op.type), op.type == Type::float16 ? 100 : 1e15);
    if (supports_infinities()) grid.insert(grid.end(), {infinity, -infinity});
    // The result is infinite, or the largest finite number in some modes.
    if (is_named(op, "exponential")) std::erase_if(grid, [](double x) { return x > 7; });
    // hard_sigmoid's kinks are quotients of its parameters, so the rounding mode moves them by one ULP.
    if (is_named(op, "hard_sigmoid"))
      std::erase_if(grid, [](double x) { return std::abs(x) < 8 && x * 4 == std::round(x * 4); });
    const bool has_short_polynomials = op.tier == Tier::fast || get_format(op.type).bytes == 2;
    const double tolerance = has_short_polynomials ? 2e-2 : 1e-4;
    for (const TestInput& test_input : make_test_inputs(op, grid, random)) {
      const ExpectedValues expectation = compute_expected(op, test_input)[1];
      OperatorTester tester(op, test_input);
      for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        check_on_all_backends(op, [&] {
          Values scalar_outputs(op.scalar != nullptr ? test_input.x.size() : 0);
          std::fesetround(mode);
          tester.run();
          for (std::size_t i = 0; i < scalar_outputs.size(); ++i)
            scalar_outputs[i] = op.scalar(tester.arguments, test_input.x[i]);
          std::fesetround(FE_TONEAREST);
          Failure failure = find_inaccurate_output(op, test_input, expectation, tester.read_outputs()[1], tolerance);
          if (failure.empty() && !scalar_outputs.empty()) {
            failure = add_context(find_inaccurate_output(op, test_input, expectation, scalar_outputs, tolerance),
                                  "as a scalar");
          }
          return add_context(failure, "rounding mode " + std::to_string(mode));
        });
      }
    }
  }
}

#endif

}  // namespace
}  // namespace test
