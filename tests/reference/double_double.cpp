#include "reference/double_double.hpp"

#include <cmath>

namespace test {
namespace {

struct Pair {
  double high;
  double low;
};

Pair two_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// Halves of 26 bits, whose products are exact. The volatile keeps the compiler from fusing the rounding away.
Pair split_mantissa(double x) {
  const volatile double scaled = x * 134217729;
  const double high = scaled - (scaled - x);
  return {high, x - high};
}

Pair two_product(double a, double b) {
  const auto [a1, a2] = split_mantissa(a);
  const auto [b1, b2] = split_mantissa(b);
  const volatile double product = a * b;
  return {product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2};
}

// For |x| <= 1/2, to about 2^-80.
DoubleDouble expm1_series(const DoubleDouble& x) {
  constexpr int terms = 20;
  DoubleDouble sum = 1;
  DoubleDouble factorial = 1;
  for (int n = terms; n > 1; --n) {
    factorial = factorial * n;
    sum = sum * x + factorial;
  }
  return sum * x / factorial;
}

}  // namespace

DoubleDouble::DoubleDouble(double high, double low, int exponent) {
  const Pair sum = two_sum(high, low);
  int shift = 0;
  high_ = std::frexp(sum.high, &shift);
  low_ = std::ldexp(sum.low, -shift);
  exponent_ = exponent + shift;
}

DoubleDouble::operator double() const { return std::ldexp(high_, exponent_); }

DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) {
  if (a.high_ == 0) return b;
  if (b.high_ == 0) return a;
  if (a.exponent_ < b.exponent_) return b + a;
  const int shift = b.exponent_ - a.exponent_;
  if (shift < -200) return a;
  const Pair sum = two_sum(a.high_, std::ldexp(b.high_, shift));
  return {sum.high, sum.low + (a.low_ + std::ldexp(b.low_, shift)), a.exponent_};
}

DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b) {
  const Pair product = two_product(a.high_, b.high_);
  return {product.high, product.low + (a.high_ * b.low_ + a.low_ * b.high_), a.exponent_ + b.exponent_};
}

DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b) {
  const double quotient = a.high_ / b.high_;
  const Pair reconstructed = two_product(quotient, b.high_);
  const double remainder = a.high_ - reconstructed.high - reconstructed.low + a.low_ - quotient * b.low_;
  return {quotient, remainder / b.high_, a.exponent_ - b.exponent_};
}

int ilogb(const DoubleDouble& x) {
  const bool just_under_a_power_of_two = std::abs(x.high_) == 0.5 && x.high_ * x.low_ < 0;
  return x.exponent_ - (just_under_a_power_of_two ? 2 : 1);
}

DoubleDouble double_double::exp(const DoubleDouble& x) {
  const DoubleDouble ln2 = DoubleDouble(0.6931471805599453) + 2.3190468138462996e-17;
  const double binary_exponent = std::round(static_cast<double>(x / ln2));
  return ldexp(1 + expm1_series(x - binary_exponent * ln2), static_cast<int>(binary_exponent));
}

DoubleDouble double_double::expm1(const DoubleDouble& x) { return x > -0.5 && x < 0.5 ? expm1_series(x) : exp(x) - 1; }

// One step of Newton's method doubles the digits of the double result.
DoubleDouble double_double::log1p(const DoubleDouble& x) {
  const DoubleDouble estimate = std::log1p(static_cast<double>(x));
  const DoubleDouble reconstructed = expm1(estimate);
  return estimate + (x - reconstructed) / (1 + reconstructed);
}

}  // namespace test
