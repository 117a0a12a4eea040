// softplus(x) = ln(1 + e^(beta x)) / beta. Its derivative is sigmoid(beta x).
// Values are within 4 ULP and derivatives within 8. With a beta other than 1, the product beta x is rounded.
// Method: max(x, 0) + ln(1 + e^-|beta x|) / beta, which cannot overflow; see detail/math/log.hpp.
#pragma once

#include "activation.hpp"
#include "detail/math/sigmoid.hpp"

namespace actfn {
namespace detail {

struct SoftplusFormula {
  static constexpr const char* function_name = "softplus";
  static constexpr bool is_tie_free = true;

  double beta;

  ACTFN_INLINE constexpr void validate_for_double() const { require_scale_factor(function_name, "beta", beta); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    // The fast tier's error is absolute, so a small beta would amplify it.
    if (V::precision == Precision::fast && beta < 1) [[unlikely]] {
      using HalfPrecisionPack = typename V::template WithPrecision<Precision::half>;
      return V(add_softplus_tail(HalfPrecisionPack(x * beta), OptionalFactor{get_reciprocal<V>()},
                                 HalfPrecisionPack(max_propagate_nan(x, 0))));
    }
    return add_softplus_tail(OptionalFactor{beta} * x, OptionalFactor{get_reciprocal<V>()}, max_propagate_nan(x, 0));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return sigmoid_value(OptionalFactor{beta} * x);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return abs(expm1_nonpositive(neg_abs(OptionalFactor{beta} * y)));
  }

  template <IsPack V>
  ACTFN_FORMULA double get_reciprocal() const {
    return 1 / round_to_output<typename V::Value>(beta);
  }
};

}  // namespace detail

template <class T = void>
struct Softplus : Activation<detail::SoftplusFormula, T> {
  ACTFN_INLINE constexpr Softplus() : Softplus(1) {}
  ACTFN_INLINE constexpr explicit Softplus(double beta) : Activation<detail::SoftplusFormula, T>({beta}) {}

  ACTFN_INLINE constexpr double beta() const noexcept { return this->get_formula().beta; }
};
ACTFN_OBJECT Softplus<> softplus{};

namespace fast {
template <class T = void>
struct Softplus : Activation<detail::SoftplusFormula, T, Tier::fast> {
  ACTFN_INLINE constexpr Softplus() : Softplus(1) {}
  ACTFN_INLINE constexpr explicit Softplus(double beta) : Activation<detail::SoftplusFormula, T, Tier::fast>({beta}) {}

  ACTFN_INLINE constexpr double beta() const noexcept { return this->get_formula().beta; }
};
ACTFN_OBJECT Softplus<> softplus{};
}  // namespace fast

}  // namespace actfn
