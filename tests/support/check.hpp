// Runs a check on operators and back ends, and reports failures.
#pragma once

#include "support/catch.hpp"
#include "support/operator_tester.hpp"
#include "support/settings.hpp"

namespace test {

// A failure message; empty on success.
using Failure = std::string;

// Fails the test if the predicate selects no operator.
std::vector<OperatorInfo> select_operators(const std::function<bool(const OperatorInfo&)>& predicate);

// Runs the check on every back end; returns whether all passed.
bool check_on_all_backends(const OperatorInfo& op, const std::function<Failure()>& check);

// Checks the span call on every back end, and the scalar call if there is one, against the contract's bounds.
bool check_error_bounds(const OperatorInfo& op, const TestInput& test_input, const MemoryLayout& memory_layout = {});

// Any NaN counts as the same as any other, and under -ffast-math so do the two zeros.
Failure find_difference(const Values& actual, const Values& expected);
Failure find_difference(const OperatorOutputs& actual, const OperatorOutputs& expected);

// Prefixes a non-empty failure message with `context`.
Failure add_context(const Failure& failure, const std::string& context);

}  // namespace test
