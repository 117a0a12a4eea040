// A floating-point format described at run time, so that one checker serves all four. Checkers hold every number as
// a double. The 16-bit conversions here are written from IEEE 754 and share nothing with the library's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "operators/operator_info.hpp"
#include "reference/real.hpp"

namespace test {

using Values = std::vector<double>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Format {
  const char* name;
  std::size_t bytes;
  int digits;
  int max_exponent;  // of the largest finite number; the smallest normal one has 1 - max_exponent

  bool is_16_bit() const { return bytes == 2; }
  const Format& get_compute_format() const;

  double epsilon() const { return std::ldexp(1.0, 1 - digits); }
  double smallest_normal() const { return std::ldexp(1.0, 1 - max_exponent); }
  double largest() const { return std::ldexp(2 - epsilon(), max_exponent); }

  // The spacing of this format's numbers around x.
  Real ulp(const Real& x) const;

  // To nearest, ties to even.
  double round(double x) const;

  double decode(std::uint64_t bits) const;
  std::uint64_t encode(double x) const;

  void store(const double* values, std::size_t count, std::byte* destination) const;
  void load(const std::byte* source, std::size_t count, double* values) const;
};

const Format& get_format(Type type);

}  // namespace test
