// The test support code, checked against the C library.
#include "reference/exact_maths.hpp"
#include "support/check.hpp"

namespace test {
namespace {

TEST_CASE("A bound contains four ULP and no more", "[test support]") {
  const Precision precision(Type::float32, Tier::accurate);
  const Bound bound = precision.bound(Reference("sigmoid", {}, precision).value(0));
  CHECK(bound.contains(0.5 + 4 * 0x1p-24));
  CHECK_FALSE(bound.contains(0.5 + 5 * 0x1p-24));
  CHECK_FALSE(bound.contains(0.5 - 9 * 0x1p-25));
  CHECK_FALSE(bound.contains(not_a_number));
}

TEST_CASE("A bound excludes a wrong sign and values past an asymptote", "[test support]") {
  const Precision precision(Type::float32, Tier::fast);
  CHECK_FALSE(precision.bound(Reference("tanh", {}, precision).value(20)).contains(1 + 0x1p-23));
  CHECK_FALSE(precision.bound(Reference("gelu", {}, precision).value(-20)).contains(1e-30));
}

TEST_CASE("The reference maths agrees with the C library's doubles", "[test support]") {
  Random random(1);
  const auto is_within_tolerance = [](const Real& actual, double expected) {
    return abs(actual / expected - 1) < 1e-13;
  };
  for (const double x : make_ordinary_values(get_format(Type::float64), scale_sample_count(1000), random)) {
    CAPTURE(x);
    CHECK(is_within_tolerance(exact::normal_cdf(x), std::erfc(-x / std::sqrt(2.0)) / 2));
    CHECK(is_within_tolerance(exact::sqrt(std::abs(x)), std::sqrt(std::abs(x))));
    CHECK(is_within_tolerance(exact::log(std::abs(x)), std::log(std::abs(x))));
    CHECK(is_within_tolerance(exact::hyperbolic_tangent(x), std::tanh(x)));
    CHECK(is_within_tolerance(exact::log1p_exp(x), std::log1p(std::exp(x))));
  }
}

#ifdef ACTFN_TEST_REAL_IS_LONG_DOUBLE
bool is_close(const DoubleDouble& actual, long double expected) {
  int exponent = 0;
  const long double significand = std::frexp(expected, &exponent);
  const auto head = static_cast<double>(significand);
  const DoubleDouble ratio = ldexp(actual, -exponent) / (DoubleDouble(head) + static_cast<double>(significand - head));
  return std::abs(static_cast<double>(ratio - 1)) < 0x1p-61;
}

TEST_CASE("DoubleDouble agrees with long double", "[test support]") {
  Random random(2);
  for (const double x : make_ordinary_values(get_format(Type::float64), scale_sample_count(1000), random)) {
    CAPTURE(x);
    const long double wide_x = x;
    CHECK(is_close(double_double::exp(DoubleDouble(x) * 128), std::exp(wide_x * 128)));
    CHECK(is_close(double_double::expm1(DoubleDouble(x) / 16), std::expm1(wide_x / 16)));
    CHECK(is_close(double_double::log1p(DoubleDouble(x) * x), std::log1p(wide_x * wide_x)));
    CHECK(is_close((DoubleDouble(x) + 20) / x, (wide_x + 20) / wide_x));
  }
}

TEST_CASE("The normal distribution is accurate to a fraction of double's ULP", "[test support]") {
  for (long double x = -3; x < 3; x += 0.03125L) {
    CHECK(std::abs(exact::normal_cdf(x) / (std::erfc(-x / std::sqrt(2.0L)) / 2) - 1) < 0x1p-58L);
  }
}
#endif

}  // namespace
}  // namespace test
