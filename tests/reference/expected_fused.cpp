// Expectations of the fused elementwise calls: each activation keeps its bound, and each operation rounds once.
#include <algorithm>

#include "reference/expected.hpp"

namespace test {
namespace {

struct Gate {
  std::string_view name;
  std::string_view first;
  std::string_view second;
};

constexpr Gate gates[] = {{"swiglu", "silu", "linear"},
                          {"geglu", "gelu", "linear"},
                          {"reglu", "relu", "linear"},
                          {"glu", "sigmoid", "linear"},
                          {"tanh_sigmoid_gate", "tanh", "sigmoid"}};

// A sum of many terms, added in any order.
ExpectedValue sum_terms(const ExpectedValues& terms, const Precision& precision) {
  ExpectedValue sum;
  const double roundings = static_cast<double>(terms.size()) * precision.compute_format().epsilon() / 2;
  for (const ExpectedValue& term : terms) {
    sum.value = sum.value + term.value;
    sum.error = sum.error + term.error + roundings * abs(term.value);
  }
  return sum;
}

void expect_gate(const OperatorInfo& op, const TestInput& test_input, Expectation& expectation) {
  const Precision precision(op);
  const Gate& gate = *std::ranges::find(gates, op.function, &Gate::name);
  const Reference f(gate.first, {}, precision);
  const Reference g(gate.second, {}, precision);
  const auto multiply_three = [&](double dy, const ExpectedValue& p, const ExpectedValue& q) {
    // Which pair is multiplied first decides what underflows.
    ExpectedValue product = precision.product(make_exact_value(dy), precision.product(p, q));
    product.error = product.error + precision.compute_format().smallest_normal();
    return product;
  };
  for (std::size_t i = 0; i < test_input.shape.size(); ++i) {
    const double a = test_input.data[0][i];
    const double b = test_input.data[1][i];
    if (op.kind == Kind::value) {
      expectation[2].push_back(precision.product(f.value(a), g.value(b)));
    } else {
      expectation[3].push_back(multiply_three(test_input.data[2][i], f.derivative(a), g.value(b)));
      expectation[4].push_back(multiply_three(test_input.data[2][i], f.value(a), g.derivative(b)));
    }
  }
}

// (input gate, forget gate, candidate, cell) -> (next cell, tanh of it)
void expect_lstm_cell(const OperatorInfo& op, const TestInput& test_input, Expectation& expectation) {
  const Precision precision(op);
  const Reference sigmoid("sigmoid", {}, precision);
  const Reference tanh("tanh", {}, precision);
  for (std::size_t i = 0; i < test_input.shape.size(); ++i) {
    const ExpectedValue written =
        precision.product(sigmoid.value(test_input.data[0][i]), tanh.value(test_input.data[2][i]));
    const ExpectedValue retained =
        precision.product(sigmoid.value(test_input.data[1][i]), make_exact_value(test_input.data[3][i]));
    const ExpectedValue cell = precision.sum(written, retained);
    const Real tanh_of_cell = tanh.exact(Kind::value, cell.value);
    expectation[4].push_back(cell);
    expectation[5].push_back({tanh_of_cell, cell.error + precision.ulps(4, abs(tanh_of_cell) + cell.error)});
  }
}

// Biased{f} and prelu: (x, a number for each column) -> y, and (x, those numbers, dy) -> (dx, their gradient).
void expect_per_column(const OperatorInfo& op, const TestInput& test_input, Expectation& expectation) {
  const Precision precision(op);
  const Shape& shape = test_input.shape;
  const bool is_prelu = is_named(op, "prelu");
  const std::string_view function = is_prelu ? "leaky_relu" : std::string_view(op.function).substr(sizeof "biased");
  expectation[op.kind == Kind::value ? 2 : 3].resize(shape.size());
  for (std::size_t column = 0; column < shape.length; ++column) {
    const double column_parameter = test_input.data[1][column];
    const Reference f(function, is_prelu ? Parameters{column_parameter} : Parameters{}, precision);
    ExpectedValues terms;
    for (std::size_t row = 0; row < shape.rows(); ++row) {
      const std::size_t i = shape.index(row, column);
      const double x =
          is_prelu ? test_input.data[0][i] : precision.compute_format().round(test_input.data[0][i] + column_parameter);
      if (op.kind == Kind::value) {
        expectation[2][i] = f.value(x);
        continue;
      }
      const ExpectedValue dy = make_exact_value(test_input.data[2][i]);
      expectation[3][i] = precision.product(dy, f.derivative(x));
      terms.push_back(is_prelu ? precision.product(dy, make_exact_value(std::min(x, 0.0))) : expectation[3][i]);
    }
    if (op.kind != Kind::value) expectation[4].push_back(sum_terms(terms, precision));
  }
}

}  // namespace

Expectation compute_expected_fused(const OperatorInfo& op, const TestInput& test_input) {
  Expectation expectation(op.operand_count + 1);
  if (op.roles[1].extent == Extent::per_column) {
    expect_per_column(op, test_input, expectation);
  } else if (is_named(op, "lstm_cell")) {
    expect_lstm_cell(op, test_input, expectation);
  } else {
    expect_gate(op, test_input, expectation);
  }
  return expectation;
}

}  // namespace test
