// About 100 bits of precision and a practically unlimited exponent, for platforms with no usable long double.
// It holds finite numbers only.
#pragma once

#include <compare>

namespace test {

class DoubleDouble {
 public:
  DoubleDouble(double value = 0) : DoubleDouble(value, 0, 0) {}
  explicit operator double() const;

  DoubleDouble operator-() const { return {-high_, -low_, exponent_}; }
  friend DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b);
  friend DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b);
  friend DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b);
  friend DoubleDouble operator-(const DoubleDouble& a, const DoubleDouble& b) { return a + -b; }
  friend std::partial_ordering operator<=>(const DoubleDouble& a, const DoubleDouble& b) {
    return (a - b).high_ <=> 0.0;
  }
  friend bool operator==(const DoubleDouble& a, const DoubleDouble& b) { return (a - b).high_ == 0; }

  friend DoubleDouble ldexp(const DoubleDouble& x, int exponent) { return {x.high_, x.low_, x.exponent_ + exponent}; }
  friend int ilogb(const DoubleDouble& x);

 private:
  DoubleDouble(double high, double low, int exponent);

  // The number is (high + low) * 2^exponent, with |high| in [1/2, 1) or zero.
  double high_ = 0;
  double low_ = 0;
  int exponent_ = 0;
};

namespace double_double {
DoubleDouble exp(const DoubleDouble& x);
DoubleDouble expm1(const DoubleDouble& x);
DoubleDouble log1p(const DoubleDouble& x);
}  // namespace double_double

}  // namespace test
