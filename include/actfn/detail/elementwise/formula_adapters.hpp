// Function objects on packs, which select one member of a formula.
#pragma once

#include "../simd/element_types.hpp"

namespace actfn::detail {

// The flags of a formula; activation.hpp describes them. nvcc rejects a nested requirement without the conversion.
template <class Formula>
concept IsTieFree = requires { requires(bool{Formula::is_tie_free}); };
template <class Formula>
concept PrefersNarrowPack = requires { requires(bool{Formula::prefers_narrow_pack}); };
template <class Formula>
concept HasInfiniteSlope = requires { requires(bool{Formula::has_infinite_slope}); };

template <class Formula>
struct ValueOf {
  static constexpr bool prefers_narrow_pack = PrefersNarrowPack<Formula>;

  Formula formula;
  ACTFN_DISABLE_EXEC_CHECK
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    ACTFN_INLINE_CALLS return V(formula.value(x));
  }
};

template <class Formula>
struct DerivativeOf {
  Formula formula;
  ACTFN_DISABLE_EXEC_CHECK
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    ACTFN_INLINE_CALLS return V(formula.derivative(x));
  }
};

template <class Formula>
struct DerivativeFromOutputOf {
  Formula formula;
  ACTFN_DISABLE_EXEC_CHECK
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& y) const {
    ACTFN_INLINE_CALLS return V(formula.derivative_from_output(y));
  }
};

template <class Formula>
struct ValueAndDerivativeOf {
  Formula formula;
  template <IsPack V>
  ACTFN_FORMULA PackPair<V> operator()(const V& x) const {
    if constexpr (requires { formula.value_and_derivative(x); }) {
      return formula.value_and_derivative(x);
    } else {
      return {ValueOf<Formula>{formula}(x), DerivativeOf<Formula>{formula}(x)};
    }
  }
};

// Returns dy times the derivative, plus the accumulated gradient if there is one.
template <class Derivative>
struct ChainRule {
  Derivative compute_derivative;

  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x, const V& dy) const {
    const V derivative = compute_derivative(x);
    if constexpr (HasInfiniteSlope<decltype(Derivative::formula)>) {
      return dy * select(dy == 0, clamp(derivative, -1, 1), derivative);  // 0 times infinity would be NaN
    } else {
      return mul_maybe_subnormal(dy, derivative);
    }
  }
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x, const V& dy, const V& accumulated_gradient) const {
    return accumulated_gradient + (*this)(x, dy);
  }
};

// Returns a parameter as it appears in an output of type S, unless it overflows S.
template <class S>
ACTFN_INLINE constexpr double round_to_output(double parameter) {
  const double rounded = Is16Bit<S> ? static_cast<double>(widen(narrow<S>(static_cast<ComputeType<S>>(parameter))))
                                    : round_to<ComputeType<S>>(parameter);
  return is_finite(rounded) ? rounded : parameter;
}

// Returns the formula whose derivative_from_output suits outputs that were rounded to S.
template <class S, class Formula>
ACTFN_INLINE constexpr Formula adapt_to_output(const Formula& formula) {
  if constexpr (requires { formula.template round_parameters<S>(); }) {
    return formula.template round_parameters<S>();
  } else {
    return formula;
  }
}

// The name of a formula in error messages.
template <class Formula>
inline constexpr const char* function_name_of = "Activation";
template <class Formula>
  requires std::same_as<decltype(Formula::function_name), const char* const>
inline constexpr const char* function_name_of<Formula> = Formula::function_name;

}  // namespace actfn::detail
