#include "reference/exact_maths.hpp"

namespace test::exact {
namespace {

constexpr double exp_limit = 10000;

Real inverse_root_two_pi() { return Real(0.3989422804014327) + -2.49232720227773e-17; }

// The upper tail of the normal distribution for x >= 0. erfc(x / sqrt 2) would not do: the rounding of its argument
// alone costs a ULP of double at x = 38.
Real normal_tail(const Real& x) {
  if (x < 1.5) {
    Real sum = 1;
    for (int n = 49; n > 1; n -= 2) sum = 1 + sum * x * x / n;
    return 0.5 - normal_pdf(x) * x * sum;
  }
  // Laplace's continued fraction for the Mills ratio; n terms leave about exp(-2 x sqrt n).
  Real fraction = x;
  for (int n = 20 + static_cast<int>(static_cast<double>(650 / (x * x))); n > 0; --n) fraction = x + n / fraction;
  return normal_pdf(x) / fraction;
}

}  // namespace

Real exp(const Real& x) { return real_maths::exp(clamp(x, -exp_limit, exp_limit)); }

Real expm1(const Real& x) { return real_maths::expm1(clamp(x, -exp_limit, exp_limit)); }

Real log1p(const Real& x) { return real_maths::log1p(x); }

// Both take the power of two out first, since x may be far outside the range of double.
Real sqrt(const Real& x) {
  using std::ilogb;
  if (x == 0) return 0;
  const Real scale = power_of_two(ilogb(x) / 2);
  const Real estimate = scale * std::sqrt(static_cast<double>(x / scale / scale));
  return (estimate + x / estimate) / 2;
}

Real log(const Real& x) {
  using std::ilogb;
  const int binary_exponent = ilogb(1.5 * x);
  return binary_exponent * log1p(1) + log1p(x / power_of_two(binary_exponent) - 1);
}

Real log1p_exp(const Real& x) { return max(x, 0) + log1p(exp(-abs(x))); }

Real logistic(const Real& x) {
  const Real small = exp(-abs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

Real hyperbolic_tangent(const Real& x) {
  const Real below_one = expm1(-2 * abs(x));
  return (x < 0 ? below_one : -below_one) / (2 + below_one);
}

Real normal_pdf(const Real& x) {
  // The square of a float is exact, so the large part of the exponent is not rounded.
  const Real magnitude = min(abs(x), 140);
  const Real head = static_cast<double>(static_cast<float>(static_cast<double>(magnitude)));
  return inverse_root_two_pi() * exp(-head * head / 2) * exp((head - magnitude) * (head + magnitude) / 2);
}

Real normal_cdf(const Real& x) { return x < 0 ? normal_tail(min(-x, 140)) : 1 - normal_tail(min(x, 140)); }

Real gelu_cubic(const Real& x) { return 4 * inverse_root_two_pi() * x * (1 + 44715 * x * x / 1000000); }

Real gelu_cubic_derivative(const Real& x) { return 4 * inverse_root_two_pi() * (1 + 3 * 44715 * x * x / 1000000); }

// Near 0, (x cosh x - sinh x) / cosh x, whose numerator is a series of positive terms.
Real x_minus_tanh(const Real& x) {
  if (abs(x) > 1) return x - hyperbolic_tangent(x);
  Real sum = 0;
  Real term = x;  // x^(2 k + 1) / (2 k + 1)!
  for (int k = 1; k < 16; ++k) {
    term = term * x * x / (2 * k * (2 * k + 1));
    sum = sum + 2 * k * term;
  }
  return 2 * sum / (exp(x) + exp(-x));
}

Real ramp(const Real& x, const Real& slope, const Real& intercept) {
  return (abs(6 * slope - 1) < 1e-7 ? x / 6 : slope * x) + intercept;
}

}  // namespace test::exact
