// Expectations of the softmax family, and of the fused calls that are made from it.
#include <algorithm>

#include "reference/exact_row.hpp"

namespace test {
namespace {

class RowsReference {
 public:
  RowsReference(const OperatorInfo& op, const TestInput& test_input)
      : op_(op), test_input_(test_input), precision_(op), expectation_(op.operand_count + 1) {
    for (std::size_t i = 1; i < op.operand_count; ++i) {
      const auto [access, extent] = op.roles[i];
      if (access != Access::read) expectation_[i].resize(test_input.shape.get_operand_size(extent));
    }
  }

  Expectation build() {
    for (row_ = 0; row_ < test_input_.shape.rows(); ++row_) {
      if (is_named(op_, "logsumexp")) {
        add_logsumexp();
      } else if (is_named(op_, "cross_entropy")) {
        add_cross_entropy();
      } else {
        add_softmax();
      }
    }
    return expectation_;
  }

 private:
  std::size_t get_last_operand() const { return op_.operand_count - 1; }

  // The part of this row that counts. An operand with fewer rows, as a mask may be, repeats.
  Values read_row(std::size_t operand) const {
    const std::size_t length =
        op_.layout == Layout::causal ? test_input_.count_visible_keys(row_) : test_input_.shape.length;
    const Values& data = test_input_.data[operand];
    Values row(length);
    for (std::size_t i = 0; i < length; ++i) row[i] = data[test_input_.shape.index(row_, i) % data.size()];
    return row;
  }

  void write_row(std::size_t operand, const ExpectedValues& row) {
    for (std::size_t i = 0; i < row.size(); ++i) expectation_[operand][test_input_.shape.index(row_, i)] = row[i];
  }

  ExactRow make_exact_row() const {
    const double temperature = has_temperature(op_) && !test_input_.parameters.empty() ? test_input_.parameters[0] : 1;
    Values first = read_row(0);
    if (op_.kind == Kind::backward_from_output) {
      return ExactRow::from_output(first, is_named(op_, "log_softmax"), temperature, precision_);
    }
    if (is_named(op_, "masked_softmax")) {
      // x / temperature + mask = (x + temperature mask) / temperature, whose numerator the contract allows to round.
      const Format& format = precision_.compute_format();
      std::ranges::transform(first, read_row(1), first.begin(), [&](double x, double mask) {
        return mask == -infinity ? mask : format.round(x + format.round(format.round(temperature) * mask));
      });
    }
    return {first, temperature, precision_};
  }

  void add_softmax() {
    const ExactRow row = make_exact_row();
    const bool is_logarithm = is_named(op_, "log_softmax");
    const auto gradient = [&](const Values& dy) {
      return is_logarithm ? row.log_softmax_gradient(dy) : row.softmax_gradient(dy);
    };
    if (op_.kind == Kind::value) return write_row(get_last_operand(), is_logarithm ? row.log_softmax() : row.softmax());
    if (op_.kind != Kind::derivative) return write_row(get_last_operand(), gradient(read_row(get_last_operand() - 1)));
    // Row i of the Jacobian is the gradient of output i.
    const std::size_t length = test_input_.shape.length;
    for (std::size_t i = 0; i < length; ++i) {
      Values unit(length);
      unit[i] = 1;
      std::ranges::copy(gradient(unit), &expectation_[get_last_operand()][i * length]);
    }
  }

  void add_logsumexp() {
    const ExactRow row = make_exact_row();
    if (op_.kind == Kind::value) {
      expectation_[1][row_] = row.logsumexp();
      return;
    }
    ExpectedValues gradient = row.softmax();
    if (op_.kind != Kind::derivative) {
      for (ExpectedValue& term : gradient) term = precision_.product(make_exact_value(test_input_.data[1][row_]), term);
    }
    write_row(get_last_operand(), gradient);
  }

  // The predefined object takes the mean over the rows; one built with a parameter takes the sum.
  void add_cross_entropy() {
    const ExactRow row = make_exact_row();
    const auto target = static_cast<std::size_t>(test_input_.data[1][row_]);
    const Real row_weight =
        Real(1) / (test_input_.parameters.empty() ? static_cast<double>(test_input_.shape.rows()) : 1);
    const ExpectedValue weight{row_weight, row_weight * precision_.compute_format().epsilon() / 2};

    const ExpectedValue log_likelihood = row.log_softmax()[target];
    expectation_.back().resize(1);
    ExpectedValue& loss = expectation_.back()[0];
    loss.is_nan = loss.is_nan || log_likelihood.is_nan;
    loss.value = loss.value - row_weight * log_likelihood.value;
    loss.error = loss.error + row_weight * (log_likelihood.error +
                                            abs(log_likelihood.value) * precision_.compute_format().epsilon());

    ExpectedValues gradient = row.softmax();
    if (op_.operand_count > 3) write_row(3, gradient);
    gradient[target] = precision_.sum(gradient[target], make_exact_value(-1));
    for (ExpectedValue& term : gradient) term = precision_.product(weight, term);
    if (op_.operand_count > 2) write_row(2, gradient);
  }

  const OperatorInfo& op_;
  const TestInput& test_input_;
  Precision precision_;
  Expectation expectation_;
  std::size_t row_ = 0;
};

}  // namespace

Expectation compute_expected_rows(const OperatorInfo& op, const TestInput& test_input) {
  return RowsReference(op, test_input).build();
}

}  // namespace test
