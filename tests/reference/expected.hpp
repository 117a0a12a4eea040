// What the contract expects of any call.
#pragma once

#include "support/test_input.hpp"

namespace test {

using ExpectedValues = std::vector<ExpectedValue>;

// Laid out as OperatorOutputs: an entry for each operand, empty for inputs, and a last one for the call's result.
using Expectation = std::vector<ExpectedValues>;

Expectation compute_expected(const OperatorInfo& op, const TestInput& test_input);

// The correctly rounded y of test_input.x, as backward_from_output takes it.
Values compute_rounded_outputs(const OperatorInfo& op, const TestInput& test_input);

// One for each family. Where the call adds to an output, these give the term that is added.
Expectation compute_expected_elementwise(const OperatorInfo& op, const TestInput& test_input);
Expectation compute_expected_rows(const OperatorInfo& op, const TestInput& test_input);
Expectation compute_expected_fused(const OperatorInfo& op, const TestInput& test_input);

}  // namespace test
