// The shape, parameters and data of one call.
#pragma once

#include "support/registry.hpp"
#include "support/samples.hpp"

namespace test {

// Rows of `length` elements, `inner` apart. Rank 2 is {outer, length}; rank 3 is {outer, length, inner} along axis 1.
struct Shape {
  std::size_t outer;
  std::size_t length;
  std::size_t inner = 1;
  std::size_t rank = 2;

  std::size_t rows() const { return outer * inner; }
  std::size_t size() const { return rows() * length; }
  std::size_t index(std::size_t row, std::size_t column) const {
    return (row / inner * length + column) * inner + row % inner;
  }
  std::size_t get_operand_size(Extent extent) const;
};

struct TestInput {
  Shape shape;
  std::vector<Values> data;    // what each operand holds before the call
  Parameters parameters = {};  // empty for the predefined object
  Values x = {};               // the first operand, or the input behind it where it is an output y
  std::size_t queries = 1;     // for causal softmax
  std::ptrdiff_t offset = 0;

  std::size_t count_visible_keys(std::size_t row) const;
};

// That many rows, or one if the operator takes no more.
Shape make_row_shape(const OperatorInfo& op, std::size_t rows, std::size_t length);

// The first operand comes from x, which is given row by row; the others are ordinary.
TestInput make_test_input(const OperatorInfo& op, const Shape& shape, const Values& x, Random& random,
                          const Parameters& parameters = {});

// Ordinary data throughout.
TestInput make_ordinary_input(const OperatorInfo& op, const Shape& shape, Random& random);

// Ordinary values with special ones among them, so that the unlikely branches run too.
TestInput make_input_with_special_values(const OperatorInfo& op, const Shape& shape, Random& random);

std::string describe(const TestInput& test_input);

}  // namespace test
