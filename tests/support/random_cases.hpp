// Attention and loss cases with random shapes and options, for the tests and the fuzzer.
#pragma once

#include <functional>

#include "reference/cases.hpp"
#include "support/samples.hpp"

namespace test {

// Returns a number under its argument. It decides the shape and the options, and `random` the data.
using IndexGenerator = std::function<std::size_t(std::size_t count)>;

AttentionCase make_attention_case(const IndexGenerator& generate_index, Random& random);
LossCase make_loss_case(const IndexGenerator& generate_index, Random& random);

// These describe the first wrong value of the result, if any.
std::string check_case(const AttentionCase& call, const ExpectedCase& expected, const CaseResult& result);
std::string check_case(const LossCase& call, const ExpectedCase& expected, const CaseResult& result);

}  // namespace test
