// The exact results of attention and loss cases, each with the error that it may have.
#pragma once

#include <string>

#include "operators/cases.hpp"
#include "reference/expected_value.hpp"

namespace test {

struct ExpectedCase {
  std::vector<ExpectedValue> elements;
  std::vector<ExpectedValue> rows;
  ExpectedValue loss;
};

Type get_type(const AttentionCase& call);

// Returns the element of an array of `array_shape` that NumPy's broadcasting pairs with element `index` of `shape`.
std::size_t get_broadcast_index(std::vector<std::size_t> shape, const std::vector<std::size_t>& array_shape,
                                std::size_t index);

// Whether the mask, causality and the window leave element `index` visible.
bool is_visible(const AttentionCase& call, std::size_t index);

ExpectedCase compute_expected(const AttentionCase& call);
ExpectedCase compute_expected(const LossCase& call);

// Describes the first value that is outside its bound, if any.
std::string find_violation(const char* name, Type type, const std::vector<ExpectedValue>& expected,
                           const std::vector<double>& actual);

}  // namespace test
