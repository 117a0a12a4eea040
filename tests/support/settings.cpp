#include "support/settings.hpp"

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <limits>

#include "operators/operator_info.hpp"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace test {
namespace {

void flush_subnormals_to_zero() {
#if defined(__SSE2__)
  _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
  asm volatile("msr fpcr, %0" : : "r"(get_floating_point_mode() | 1U << 24));
#endif
}

bool flushes_subnormals() {
  const volatile float smallest = std::numeric_limits<float>::min();
  const volatile float half = smallest / 2;
  return half == 0;
}

}  // namespace

void apply_settings() {
  get_initial_isa();
  if (get_environment_variable("ACTFN_TEST_FLUSH_TO_ZERO") == "1") flush_subnormals_to_zero();
}

std::string get_environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

const std::string& get_initial_isa() {
  static const std::string name = library::isa();
  return name;
}

const std::vector<std::string>& get_backends() {
  static const std::vector<std::string> names = [] {
    const std::string only = get_environment_variable("ACTFN_TEST_ONLY_ISA");
    if (!only.empty()) return std::vector{only};
    std::vector<std::string> all;
    while (const char* name = library::get_supported_isa(all.size())) all.emplace_back(name);
    return all;
  }();
  return names;
}

std::size_t get_sample_divisor() {
  static const auto factor =
      std::max(1UL, std::strtoul(get_environment_variable("ACTFN_TEST_SAMPLE_DIVISOR").c_str(), nullptr, 10));
  return factor;
}

std::vector<std::size_t> make_sizes_between(std::size_t first, std::size_t last) {
  // An odd step meets many remainders modulo the vector widths.
  const std::size_t step = get_sample_divisor() | 1;
  std::vector<std::size_t> sizes{first};
  for (std::size_t size = first + std::min<std::size_t>(step, 3); size < last; size += step) sizes.push_back(size);
  sizes.push_back(last);
  return sizes;
}

std::uint64_t get_floating_point_mode() {
#if defined(__SSE2__)
  return _mm_getcsr() & ~0x3FU;
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
#else
  return static_cast<std::uint64_t>(std::fegetround());
#endif
}

bool supports_subnormals() {
  static const bool is_supported = !library::uses_fast_math() && !flushes_subnormals();
  return is_supported;
}

bool supports_infinities() { return !library::uses_fast_math(); }

}  // namespace test
