#pragma once

#include <vector>

#include "compare/adapter.hpp"
#include "compare/interleaved.hpp"

namespace bench {

/// Prints the libraries' builds, all times, all errors, and each group's ratios.
void print_report(const std::vector<LibraryAdapter>& adapters, const std::vector<Result>& results);

}  // namespace bench
