// silu(x) = x sigmoid(beta x), also called swish. Its derivative is s (1 + beta x (1 - s)) with s = sigmoid(beta x).
// Values are within 4 ULP and derivatives within 8. With a beta other than 1, the product beta x is rounded.
#pragma once

#include "activation.hpp"
#include "detail/math/self_gated.hpp"

namespace actfn {
namespace detail {

struct SiluFormula {
  static constexpr const char* function_name = "silu";
  static constexpr bool is_tie_free = true;
  static constexpr bool prefers_narrow_pack = true;

  double beta;

  ACTFN_INLINE constexpr void validate_for_double() const { require_finite<double>(function_name, "beta", beta); }
  ACTFN_INLINE constexpr void validate_for_float() const { require_float_range(function_name, {"beta", beta}); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    const V u = scale_input(x);
    if constexpr (V::precision != Precision::fast) {
      return sigmoid_gated_value(x, u, get_beta<V>());
    } else if constexpr (ExpMethod<V>::uses_table) {
      return make_finite_in_tail(x, get_beta<V>()) *
             estimate_reciprocal(1 + TableExp<V>::compute_fast_exp2(u * -log2_e));
    } else {
      using Half = typename V::template WithPrecision<Precision::half>;
      return V(sigmoid_gated_value(Half(x), Half(u), get_beta<V>()));
    }
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    const V u = scale_input(x);
    return sigmoid_gated_value_and_derivative(x, u, u).second;
  }
  template <IsPack V>
  ACTFN_FORMULA PackPair<V> value_and_derivative(const V& x) const {
    const V u = scale_input(x);
    return sigmoid_gated_value_and_derivative(x, u, u, get_beta<V>());
  }

  template <IsPack V>
  ACTFN_FORMULA double get_beta() const {
    return round_to<typename V::Value>(beta);
  }

  // Returns beta x, where 0 times infinity is 0.
  template <IsPack V>
  ACTFN_FORMULA V scale_input(const V& x) const {
    using T = typename V::Value;
    const Bits<T> bits = to_bits(static_cast<T>(beta));  // integer tests leave the vector units free
    if (bits == to_bits(T{1})) [[likely]]
      return x;
    return (bits << 1 == 0 ? clamp(x, -1, 1) : x) * beta;
  }
};

}  // namespace detail

template <class T = void>
struct Silu : Activation<detail::SiluFormula, T> {
  ACTFN_INLINE constexpr Silu() : Silu(1) {}
  ACTFN_INLINE constexpr explicit Silu(double beta) : Activation<detail::SiluFormula, T>({beta}) {}

  ACTFN_INLINE constexpr double beta() const noexcept { return this->get_formula().beta; }
};
ACTFN_OBJECT Silu<> silu{};

namespace fast {
template <class T = void>
struct Silu : Activation<detail::SiluFormula, T, Tier::fast> {
  ACTFN_INLINE constexpr Silu() : Silu(1) {}
  ACTFN_INLINE constexpr explicit Silu(double beta) : Activation<detail::SiluFormula, T, Tier::fast>({beta}) {}

  ACTFN_INLINE constexpr double beta() const noexcept { return this->get_formula().beta; }
};
ACTFN_OBJECT Silu<> silu{};
}  // namespace fast

}  // namespace actfn
