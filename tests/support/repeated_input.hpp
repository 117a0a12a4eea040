#pragma once

#include "support/check.hpp"

namespace test {

// Tiles a small input over a large array. Every tile must have the small input's results, bit for bit.
void check_repeated_input(const OperatorInfo& op, const TestInput& small, std::size_t repeats, bool in_place);

}  // namespace test
