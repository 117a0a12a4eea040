// Test settings from environment variables, and the floating-point mode of the process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace test {

// Records the initial back end, and applies ACTFN_TEST_FLUSH_TO_ZERO. Call it first in main.
void apply_settings();

// The value of an environment variable, or "".
std::string get_environment_variable(const char* name);

const std::string& get_initial_isa();

// Every back end that this CPU runs, or the one that ACTFN_TEST_ONLY_ISA names.
const std::vector<std::string>& get_backends();

// ACTFN_TEST_SAMPLE_DIVISOR, or 1.
std::size_t get_sample_divisor();

// A sample count divided by the sample divisor.
inline std::size_t scale_sample_count(std::size_t count) {
  return (count + get_sample_divisor() - 1) / get_sample_divisor();
}

// first, first + 1, ... last; with a sample divisor, both ends and evenly spaced sizes between them.
std::vector<std::size_t> make_sizes_between(std::size_t first, std::size_t last);

// The control bits of the floating-point unit: rounding, flushing and exception masks.
std::uint64_t get_floating_point_mode();

// Under -ffast-math or flush-to-zero the contract covers only normal numbers.
bool supports_subnormals();
bool supports_infinities();

}  // namespace test
