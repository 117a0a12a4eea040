// Sizes and axis numbers, which callers pass in any integer type.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "error.hpp"

namespace actfn::detail {

// The largest supported array. Its size in bytes cannot overflow.
inline constexpr std::size_t max_element_count = PTRDIFF_MAX / 2;

// Converts implicitly from every integer type, so that a braced list can mix types without narrowing.
class CheckedInteger {
 public:
  template <std::integral N>
  ACTFN_HOST_INLINE CheckedInteger(N n)
      : value_(static_cast<long long>(n)), has_overflowed_(std::is_unsigned_v<N> && value_ < 0) {}

  ACTFN_HOST_INLINE long long to_signed(const char* function, const char* parameter) const {
    if (has_overflowed_) {
      throw_invalid_argument({function}, "%s is %llu, which overflows long long", parameter,
                             static_cast<unsigned long long>(value_));
    }
    return value_;
  }

  // Saturates at max_element_count + 1.
  ACTFN_HOST_INLINE std::size_t to_size(const char* function, const char* parameter) const {
    if (to_signed(function, parameter) < 0) {
      throw_invalid_argument({function}, "%s is %lld, expected >= 0", parameter, value_);
    }
    return static_cast<unsigned long long>(value_) <= max_element_count ? static_cast<std::size_t>(value_)
                                                                        : max_element_count + 1;
  }

 private:
  long long value_;
  bool has_overflowed_;
};

// <algorithm> is slow to compile, and its functions have external linkage.
ACTFN_INLINE constexpr std::size_t min_size(std::size_t a, std::size_t b) { return a < b ? a : b; }
ACTFN_INLINE constexpr std::size_t max_size(std::size_t a, std::size_t b) { return a < b ? b : a; }
ACTFN_INLINE constexpr std::size_t divide_round_up(std::size_t n, std::size_t divisor) {
  return (n + divisor - 1) / divisor;
}

}  // namespace actfn::detail
