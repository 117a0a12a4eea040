// hard_tanh(x) = clamp(x, min, max). The derivative is 1 strictly between the two, else 0. Both are exact.
// A min of -inf or a max of +inf leaves that side open, and the derivative is then 1 at that infinity too.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct HardTanhFormula {
  static constexpr const char* function_name = "hard_tanh";

  double low;
  double high;

  ACTFN_INLINE constexpr void validate_for_double() const {
    if (!is_open(-low)) require_finite<double>(function_name, "min", low);
    if (!is_open(high)) require_finite<double>(function_name, "max", high);
    if (low > high) throw_invalid_argument({function_name}, "min is %g, expected <= max = %g", low, high);
  }
  ACTFN_INLINE constexpr void validate_for_float() const {
    require_float_range(function_name, {"min", low}, {"max", high});
  }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return clamp(x, low, high);
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return propagate_nan(x, select(x <= make_kink<V>(low) || x >= make_kink<V>(high), 0, 1));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return derivative(y);
  }
  // A saturated output is the bound rounded to S, which may lie strictly inside the bounds.
  template <class S>
  ACTFN_INLINE constexpr HardTanhFormula round_parameters() const {
    return {round_to_output<S>(low), round_to_output<S>(high)};
  }

  ACTFN_INLINE static constexpr bool is_open(double upper_bound) {
    return make_opaque(to_bits(upper_bound)) == FloatTraits<double>::infinity_bits;
  }
  // Returns the bound, or for an open side NaN, which no x reaches.
  template <IsPack V>
  ACTFN_FORMULA static V make_kink(double bound) {
    using T = typename V::Value;
    return V::from_bits(to_bits(static_cast<T>(bound)) | (is_finite(bound) ? 0 : FloatTraits<T>::nan_bits));
  }
};

}  // namespace detail

template <class T = void>
struct HardTanh : Activation<detail::HardTanhFormula, T> {
  ACTFN_INLINE constexpr HardTanh() : HardTanh(-1) {}
  ACTFN_INLINE constexpr explicit HardTanh(double min, double max = 1)
      : Activation<detail::HardTanhFormula, T>({min, max}) {}

  ACTFN_INLINE constexpr double(min)() const noexcept { return this->get_formula().low; }
  ACTFN_INLINE constexpr double(max)() const noexcept { return this->get_formula().high; }
};
ACTFN_OBJECT HardTanh<> hard_tanh{};

}  // namespace actfn
