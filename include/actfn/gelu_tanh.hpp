// gelu_tanh(x) = x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2, which is x sigmoid(u) for a cubic u.
// Values are within 4 ULP and derivatives within 8, for some input within 2 ULP of x: u is rounded.
#pragma once

#include "activation.hpp"
#include "detail/math/self_gated.hpp"

namespace actfn {
namespace detail {

struct GeluTanhFormula {
  static constexpr const char* function_name = "gelu_tanh";
  static constexpr bool is_tie_free = true;
  static constexpr double linear = 1.5957691216057307118;   // sqrt(8 / pi)
  static constexpr double cubic = 0.071354816272600248776;  // 0.044715 times that
  static constexpr RationalExpOptions exp_options{.is_x_rounded = true};

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    if constexpr (V::precision == Precision::fast) {
      const V a = min_propagate_nan(abs(x), tanh_tail_root_end);
      return fast_gated_value(x, a, tanh_tail_root(a));
    } else {
      return sigmoid_gated_value<exp_options>(x, x * horner(square_for_polynomial(x), linear, cubic));
    }
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    if constexpr (V::precision == Precision::fast) {
      const V a = min_propagate_nan(abs(x), tanh_derivative_root_end);
      return reflect_derivative(x, (tanh_derivative_root_zero - a) * pow4(tanh_derivative_root(a)));
    } else {
      return value_and_derivative(x).second;
    }
  }
  template <IsPack V>
    requires(V::precision != Precision::fast)
  ACTFN_FORMULA PackPair<V> value_and_derivative(const V& x) const {
    const V square = square_for_polynomial(x);
    return sigmoid_gated_value_and_derivative<exp_options>(x, x * horner(square, linear, cubic),
                                                           x * horner(square, linear, 3 * cubic));
  }
};

}  // namespace detail

template <class T = void>
struct GeluTanh : Activation<detail::GeluTanhFormula, T> {};
ACTFN_OBJECT GeluTanh<> gelu_tanh{};

namespace fast {
template <class T = void>
struct GeluTanh : Activation<detail::GeluTanhFormula, T, Tier::fast> {};
ACTFN_OBJECT GeluTanh<> gelu_tanh{};
}  // namespace fast

}  // namespace actfn
