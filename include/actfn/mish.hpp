// mish(x) = x tanh(softplus x), which is x w / (w + 2) with w = e^x (e^x + 2).
// Values and derivatives are within 8 ULP.
#pragma once

#include "activation.hpp"
#include "detail/math/self_gated.hpp"

namespace actfn {
namespace detail {

struct MishFormula {
  static constexpr const char* function_name = "mish";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    // e^x = 2 denominator / doubled. Both terms of the ratio are multiplied by doubled^2 / 4.
    const RationalExp<V, RationalExpOptions{.scale_log2 = 1}> e(x);
    const V doubled = e.scale * e.numerator;
    const V w = e.denominator * (e.denominator + doubled);
    const V gate = w / mul_add(doubled * 0.5, doubled, w);
    if (e.has_tail()) [[unlikely]]
      return e.apply_tail(make_finite_in_tail(x) * gate);
    return x * gate;
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    // e (4 (x + 1) + e (4 x + 6 + e (4 + e))) / (w + 2)^2 with e = e^x. The leading e is scaled to stay normal.
    constexpr double saturation = exp_saturation<V> / 2 + 2;
    const V clamped = clamp(x, exp_min_input<V>, saturation);
    const V scaled = exp_bounded(clamped, ExpMethod<V>::shift + underflow_scale_log2<V>);
    const V e = scaled * (1 / underflow_scale<V>);
    const V cubic = mul_add(e, mul_add(e, e + 4, mul_add(clamped, 4, 6)), mul_add(clamped, 4, 4));
    const V root = mul_add(e, e + 2, 2);
    return select(x > saturation, 1, scaled * cubic / (root * root) * (1 / underflow_scale<V>));
  }
};

}  // namespace detail

template <class T = void>
struct Mish : Activation<detail::MishFormula, T> {};
ACTFN_OBJECT Mish<> mish{};

namespace fast {
template <class T = void>
struct Mish : Activation<detail::MishFormula, T, Tier::fast> {};
ACTFN_OBJECT Mish<> mish{};
}  // namespace fast

}  // namespace actfn
