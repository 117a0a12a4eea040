// Activations as a user would write them: no attributes, and nothing from actfn::detail.
#pragma once

#include <actfn/actfn.hpp>

namespace test::listed {

using namespace actfn;

// Built from another activation, through a helper template.
struct Lisht {
  static constexpr auto apply_tanh(auto x) { return actfn::tanh(x); }
  constexpr auto value(auto x) const { return x * apply_tanh(x); }
  constexpr auto derivative(auto x) const { return apply_tanh(x) + x * actfn::tanh.derivative(x); }
};
inline constexpr Activation<Lisht> lisht{};

// value and derivative are unrelated.
struct Expm1AndLog1p {
  auto value(auto x) const { return actfn::expm1(x); }
  auto derivative(auto x) const { return log1p(max(x, -0.96875)); }
};
inline constexpr Activation<Expm1AndLog1p> expm1_and_log1p{};

// Has state, and uses every formula operation. value and derivative are unrelated: each is checked against its own
// reference.
struct PiecewiseFormula {
  double gain = 2;
  auto value(auto x) const {
    const auto middle = gain * actfn::clamp(x, -0.5, 0.5);
    return select(x < -1, exp(min(x, 0)), select(!(x <= 1), actfn::log(1 + max(x, 1)), middle));
  }
  auto derivative(auto x) const {
    const auto size = actfn::max(abs(x), 1);
    const auto inside = (x >= -1 && x < 1) || x == 1;
    return actfn::select(inside, gain, 1 / sqrt(size * size));
  }
};
inline constexpr Activation<PiecewiseFormula> piecewise_formula{};

}  // namespace test::listed
