// Results are printed as Markdown, so that they read well in a terminal and paste into the documentation unchanged.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

using TableRow = std::vector<std::string>;

/// The first line is the heading. Columns with nothing under their heading are left out.
void print_table(const std::string& title, const std::vector<TableRow>& lines);

std::string format_number(double value);      // three significant digits
std::string format_count(std::size_t value);  // "4,096", "32 Mi"
std::string format_shape(std::size_t rows, std::size_t columns);

}  // namespace bench
