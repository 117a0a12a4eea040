#include "harness/markdown.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <print>

namespace bench {

void print_table(const std::string& title, const std::vector<TableRow>& lines) {
  std::vector<std::string> text(lines.size(), "|");
  std::string separator_row = "|";
  for (std::size_t column = 0; column < lines.front().size(); ++column) {
    std::size_t width = 0;
    for (std::size_t i = 1; i < lines.size(); ++i) width = std::max(width, lines[i][column].size());
    if (width == 0) continue;
    width = std::max(width, lines.front()[column].size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string& cell = lines[i][column];
      text[i] += column == 0 ? std::format(" {:<{}} |", cell, width) : std::format(" {:>{}} |", cell, width);
    }
    separator_row += std::string(width + 1, '-') + (column == 0 ? "-|" : ":|");
  }
  text.insert(text.begin() + 1, separator_row);
  std::println("### {}\n", title);
  for (const std::string& line : text) std::println("{}", line);
  std::println();
}

std::string format_number(double value) {
  if (value >= 1e5) return std::format("{:.0e}", value);
  return std::format("{:.{}f}", value, value < 0.1 ? 4 : value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0);
}

std::string format_count(std::size_t value) {
  constexpr std::size_t mebi = 1 << 20;
  if (value >= mebi && value % mebi == 0) return std::to_string(value / mebi) + " Mi";
  std::string digits = std::to_string(value);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string format_shape(std::size_t rows, std::size_t columns) {
  return format_count(rows) + " x " + format_count(columns);
}

}  // namespace bench
