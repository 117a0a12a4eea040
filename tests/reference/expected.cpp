#include "reference/expected.hpp"

#include <algorithm>

namespace test {
namespace {

// The derivative at x, with the error that the rounding of y = f(x) adds.
ExpectedValue compute_derivative_from_output(const Reference& reference, const Precision& precision, double x,
                                             double y) {
  ExpectedValue derivative = reference.derivative(x);
  if (derivative.is_nan || std::isinf(y)) return derivative;
  // A derivative hardly depends on a large y.
  if (derivative.error != 0)
    derivative.error =
        derivative.error + reference.traits().output_slope * precision.storage_format().ulp(std::min(std::abs(y), 4.0));
  return derivative;
}

// Whether rounding y has carried it onto a kink, to zero or to infinity, so that it no longer determines f'(x).
bool is_output_ambiguous(const Reference& reference, const Precision& precision, double x, double y) {
  if (!std::isfinite(x)) return false;
  if (std::isinf(y)) return true;
  const Real exact = reference.exact(Kind::value, x);
  if (exact != 0 && std::abs(y) < precision.storage_format().smallest_normal()) return true;
  const bool is_ramp = reference.traits().value_unit != 0;
  const bool is_narrowed = precision.storage_format().is_16_bit() && reference.traits().exact;
  return (is_ramp && y == 1 && exact != 1) || (is_narrowed && !reference.traits().parameters[0].empty() && exact != y);
}

}  // namespace

Expectation compute_expected_elementwise(const OperatorInfo& op, const TestInput& test_input) {
  const Precision precision(op);
  const Reference reference(op.function, test_input.parameters, precision);
  Expectation expectation(op.operand_count + 1);
  for (std::size_t i = 0; i < test_input.x.size(); ++i) {
    const double x = test_input.x[i];
    ExpectedValue expected_value;
    if (op.kind == Kind::value || op.kind == Kind::derivative) {
      expected_value = reference.compute_expected_value(op.kind, x);
    } else if (op.kind != Kind::backward_from_output) {
      expected_value = precision.product(make_exact_value(test_input.data[1][i]), reference.derivative(x));
    } else if (const double y = test_input.data[0][i]; is_output_ambiguous(reference, precision, x, y)) {
      expected_value = {0, to_real(infinity)};
    } else {
      expected_value = precision.product(make_exact_value(test_input.data[1][i]),
                                         compute_derivative_from_output(reference, precision, x, y));
    }
    expectation[op.operand_count - 1].push_back(expected_value);
  }
  return expectation;
}

Expectation compute_expected(const OperatorInfo& op, const TestInput& test_input) {
  Expectation expectation = is_elementwise(op)      ? compute_expected_elementwise(op, test_input)
                            : is_softmax_family(op) ? compute_expected_rows(op, test_input)
                                                    : compute_expected_fused(op, test_input);
  const Precision precision(op);
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    if (op.roles[i].access != Access::add) continue;
    std::ranges::transform(
        expectation[i], test_input.data[i], expectation[i].begin(),
        [&](const ExpectedValue& term, double old) { return precision.sum(make_exact_value(old), term); });
  }
  return expectation;
}

Values compute_rounded_outputs(const OperatorInfo& op, const TestInput& test_input) {
  OperatorInfo forward = op;
  forward.kind = Kind::value;
  forward.operand_count = 2;
  forward.roles[1].access = Access::write;
  if (is_named(op, "masked_softmax")) forward.function = "softmax";
  const Expectation expectation = compute_expected(forward, test_input);
  Values outputs;
  for (const ExpectedValue& y : expectation[1]) {
    outputs.push_back(y.is_nan ? not_a_number : get_format(op.type).round(static_cast<double>(y.value)));
  }
  return outputs;
}

}  // namespace test
