#include "support/test_input.hpp"

#include <algorithm>
#include <sstream>

#include "reference/expected.hpp"

namespace test {
namespace {

// Fills an output before the call, and is no function's result.
constexpr double output_sentinel = -12288;

TestInput make_test_input_from_operand(const OperatorInfo& op, const Shape& shape, const Values& first,
                                       Random& random) {
  TestInput test_input{
      .shape = shape, .data = {Values(shape.size())}, .queries = std::max<std::size_t>(shape.outer, 1)};
  for (std::size_t row = 0; row < shape.rows(); ++row) {
    for (std::size_t i = 0; i < shape.length; ++i)
      test_input.data[0][shape.index(row, i)] = first[row * shape.length + i];
  }
  for (std::size_t i = 1; i < op.operand_count; ++i) {
    const auto [access, extent] = op.roles[i];
    const std::size_t size = shape.get_operand_size(extent);
    Values& values = test_input.data.emplace_back(size, output_sentinel);
    if (extent == Extent::targets) {
      for (double& target : values) target = static_cast<double>(random() % shape.length);
    } else if (access != Access::write) {
      values = make_ordinary_values(get_format(op.type), size, random);
    }
  }
  return test_input;
}

}  // namespace

std::size_t Shape::get_operand_size(Extent extent) const {
  if (extent == Extent::full) return size();
  if (extent == Extent::square) return length * length;
  return extent == Extent::per_column ? length : rows();
}

std::size_t TestInput::count_visible_keys(std::size_t row) const {
  const std::ptrdiff_t count = static_cast<std::ptrdiff_t>(row % queries) + offset + 1;
  return count < 0 ? 0 : std::min(static_cast<std::size_t>(count), shape.length);
}

Shape make_row_shape(const OperatorInfo& op, std::size_t rows, std::size_t length) {
  return {op.layout == Layout::one_row ? 1 : rows, length};
}

TestInput make_test_input(const OperatorInfo& op, const Shape& shape, const Values& x, Random& random,
                          const Parameters& parameters) {
  TestInput test_input = make_test_input_from_operand(op, shape, x, random);
  test_input.parameters = parameters;
  test_input.x = test_input.data[0];
  if (op.kind == Kind::backward_from_output) test_input.data[0] = compute_rounded_outputs(op, test_input);
  return test_input;
}

// These two serve tests that compare calls with each other, so a y need not be one that the function could give.
TestInput make_ordinary_input(const OperatorInfo& op, const Shape& shape, Random& random) {
  Values first = make_ordinary_values(get_format(op.type), shape.size(), random);
  if (op.kind == Kind::backward_from_output) {
    for (double& y : first) y = get_format(op.type).round(std::abs(y) / 16);
  }
  return make_test_input_from_operand(op, shape, first, random);
}

TestInput make_input_with_special_values(const OperatorInfo& op, const Shape& shape, Random& random) {
  const Format& format = get_format(op.type);
  if (is_softmax_family(op)) {
    return make_test_input_from_operand(op, shape,
                                        make_logits(format, Logits::mixed, shape.rows(), shape.length, random), random);
  }
  TestInput test_input = make_ordinary_input(op, shape, random);
  const Values special = make_special_values(format);
  for (std::size_t i = random() % 8; i < shape.size(); i += static_cast<std::size_t>(random() % 40 + 1)) {
    test_input.data[0][i] = special[static_cast<std::size_t>(random() % special.size())];
  }
  return test_input;
}

std::string describe(const TestInput& test_input) {
  std::ostringstream stream;
  stream << "shape " << test_input.shape.outer << " x " << test_input.shape.length;
  if (test_input.shape.rank == 3) stream << " x " << test_input.shape.inner;
  for (const double parameter : test_input.parameters) stream << ", parameter " << parameter;
  return stream.str();
}

}  // namespace test
