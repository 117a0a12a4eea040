// The textbook functions from which the references are built. None of them cancels or overflows in its tails.
#pragma once

#include "reference/real.hpp"

namespace test::exact {

// These stop falling near e^-10000, which rounds to zero in every format yet keeps the sign of a result.
Real exp(const Real& x);
Real expm1(const Real& x);

Real sqrt(const Real& x);
Real log(const Real& x);
Real log1p(const Real& x);
Real log1p_exp(const Real& x);
Real logistic(const Real& x);
Real hyperbolic_tangent(const Real& x);
Real normal_pdf(const Real& x);
Real normal_cdf(const Real& x);

// 2 sqrt(2 / pi) (x + 0.044715 x^3), and its derivative.
Real gelu_cubic(const Real& x);
Real gelu_cubic_derivative(const Real& x);

Real x_minus_tanh(const Real& x);

// slope x + intercept, where a rounded 1/6 stands for the fraction: hard sigmoid's kinks are then at exactly -3 and 3.
Real ramp(const Real& x, const Real& slope, const Real& intercept);

}  // namespace test::exact
