#pragma once

#include <string_view>

namespace test {

// Looks a name up, with a parameter or without. Returns the canonical name, or propagates the exception.
std::string_view find_canonical_name(std::string_view name, const double* alpha);

}  // namespace test
