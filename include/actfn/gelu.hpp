// gelu(x) = x Phi(x), where Phi is the normal distribution function: the erf form. Its derivative is Phi(x) + x phi(x).
// Values and derivatives are within 8 ULP.
// Method: the tail Phi(-|x|) as a Gaussian times a rational function, so that nothing cancels;
// see detail/math/normal_cdf.hpp.
#pragma once

#include "activation.hpp"
#include "detail/math/normal_cdf.hpp"

namespace actfn {
namespace detail {

struct GeluFormula {
  static constexpr const char* function_name = "gelu";
  static constexpr bool is_tie_free = true;
  static constexpr bool prefers_narrow_pack = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    if constexpr (V::precision == Precision::fast) {
      const V a = min_propagate_nan(abs(x), normal_tail_root_end);
      return fast_gated_value(x, a, normal_tail_root(a));
    } else {
      return NormalTail<V>(x).compute_gelu(x);
    }
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    if constexpr (V::precision == Precision::fast) {
      const V a = min_propagate_nan(abs(x), normal_derivative_root_end);
      return reflect_derivative(x, (normal_derivative_root_zero - a) * pow4(normal_derivative_root(a)));
    } else {
      return NormalTail<V>(x).compute_gelu_derivative(x);
    }
  }
  template <IsPack V>
    requires(V::precision != Precision::fast)
  ACTFN_FORMULA PackPair<V> value_and_derivative(const V& x) const {
    const NormalTail<V> tail(x);
    return {tail.compute_gelu(x), tail.compute_gelu_derivative(x)};
  }
};

}  // namespace detail

template <class T = void>
struct Gelu : Activation<detail::GeluFormula, T> {};
ACTFN_OBJECT Gelu<> gelu{};

namespace fast {
template <class T = void>
struct Gelu : Activation<detail::GeluFormula, T, Tier::fast> {};
ACTFN_OBJECT Gelu<> gelu{};
}  // namespace fast

}  // namespace actfn
