// The type in which references are computed: at least 11 bits wider than double, with a far wider exponent.
#pragma once

#include <cfloat>
#include <cmath>

#include "reference/double_double.hpp"

// Other C libraries compute some long double functions in double.
#if LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP > DBL_MAX_EXP && defined(__GLIBC__) && \
    !defined(ACTFN_TEST_DOUBLE_DOUBLE_REFERENCE)
#define ACTFN_TEST_REAL_IS_LONG_DOUBLE
#endif

// Clang counts double to long double as a promotion to warn of, and here it is the purpose.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wdouble-promotion"
#endif

#ifdef __clang__
#pragma clang diagnostic ignored "-Wdouble-promotion"  // the references widen double to long double on purpose
#endif

namespace test {

#ifdef ACTFN_TEST_REAL_IS_LONG_DOUBLE
using Real = long double;
namespace real_maths = std;
#else
using Real = DoubleDouble;
namespace real_maths = double_double;
#endif

inline Real abs(const Real& x) { return x < 0 ? -x : x; }
inline Real max(const Real& a, const Real& b) { return a < b ? b : a; }
inline Real min(const Real& a, const Real& b) { return b < a ? b : a; }
inline Real clamp(const Real& x, const Real& low, const Real& high) { return min(max(x, low), high); }

inline Real power_of_two(int exponent) {
  using std::ldexp;
  return ldexp(Real(1), exponent);
}

// An infinity becomes a number so large that every function has reached its limit there, and that rounds back to
// infinity. So the references never meet inf * 0.
inline Real to_real(double x) { return std::isinf(x) ? std::copysign(1.0, x) * power_of_two(3000) : x; }

}  // namespace test
