// Reporting of invalid arguments. A message names the call, the parameter and its value.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "float_traits.hpp"

namespace actfn::detail {

// The prefix of an error message, such as "sigmoid" and ".backward".
struct CallName {
  const char* function;
  const char* method = "";
};

namespace {

#ifdef __CUDA_ARCH__
template <class... Args>
[[noreturn]] ACTFN_INLINE void throw_invalid_argument(CallName /*call*/, const char* /*format*/, Args... /*args*/) {
  __trap();
  __builtin_unreachable();
}
#else
// Throws std::invalid_argument with a printf-style message. If exceptions are disabled, prints it and aborts.
[[noreturn, maybe_unused]] ACTFN_COLD void throw_invalid_argument(CallName call, const char* format, ...) {
  char message[1280];
  const auto prefix_size = static_cast<std::size_t>(
      std::snprintf(message, sizeof message, "actfn: %.64s%.64s: ", call.function, call.method));
  std::va_list args;
  va_start(args, format);
  std::vsnprintf(message + prefix_size, sizeof message - prefix_size, format, args);
  va_end(args);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw std::invalid_argument(message);
#else
  std::fprintf(stderr, "%s\n", message);
  std::abort();
#endif
}
#endif

}  // namespace

inline constexpr double min_float_overflow = 0x1.ffffffp127;

// Requires that `value` is finite after rounding to T.
template <class T>
ACTFN_INLINE constexpr void require_finite(const char* function, const char* parameter, double value) {
  if (to_abs_bits(value) >= (sizeof(T) == 4 ? to_bits(min_float_overflow) : FloatTraits<double>::infinity_bits)) {
    throw_invalid_argument({function}, "%s is %g, expected a finite %s", parameter, value, FloatTraits<T>::name);
  }
}

struct NamedParameter {
  const char* name;
  double value;
};

// Returns whether `value` is finite, but not after rounding to float.
ACTFN_INLINE constexpr bool overflows_float(double value) {
  return to_abs_bits(value) - to_bits(min_float_overflow) <
         FloatTraits<double>::infinity_bits - to_bits(min_float_overflow);
}

// Requires that neither parameter overflows float. It has one branch, because GCC moves only one out of a loop of
// scalar calls.
ACTFN_INLINE constexpr void require_float_range(const char* function, NamedParameter first,
                                                NamedParameter second = {}) {
  if ((int{overflows_float(first.value)} | int{overflows_float(second.value)}) != 0) {
    const NamedParameter parameter = overflows_float(first.value) ? first : second;
    throw_invalid_argument({function}, "%s is %g, expected a finite float", parameter.name, parameter.value);
  }
}

// Requires that `value` is finite and positive after rounding to T.
template <class T>
ACTFN_INLINE constexpr void require_positive(const char* function, const char* parameter, double value) {
  require_finite<T>(function, parameter, value);
  if (static_cast<T>(value) <= 0) {
    throw_invalid_argument({function}, "%s is %g, expected a positive %s", parameter, value, FloatTraits<T>::name);
  }
}

// Requires a `value` so close to 1 in its exponent that products and quotients of two such parameters are normal.
ACTFN_INLINE constexpr void require_scale_factor(const char* function, const char* parameter, double value) {
  if (!is_finite(value) || value < 0x1p-60 || value > 0x1p60) {
    throw_invalid_argument({function}, "%s is %g, expected a value in [2^-60, 2^60]", parameter, value);
  }
}

// Requires that `value` is finite and not negative.
ACTFN_INLINE constexpr void require_nonnegative(const char* function, const char* parameter, double value) {
  require_finite<double>(function, parameter, value);
  if (value < 0) throw_invalid_argument({function}, "%s is %g, expected >= 0", parameter, value);
}

// backward_from_output cannot recover the sign of x if the factor of the negative branch is negative.
ACTFN_INLINE constexpr void require_sign_preserved(const char* function, const char* parameter, double value) {
  if (value < 0) {
    throw_invalid_argument({function, ".backward_from_output"},
                           "%s is %g, expected >= 0: y does not determine the sign of x", parameter, value);
  }
}

}  // namespace actfn::detail
