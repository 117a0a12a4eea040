// soft_cap(x) = cap tanh(x / cap), in [-cap, cap]. Its derivative is 1 / cosh^2(x / cap).
// Values are within 4 ULP and derivatives within 8, for some input within 2 ULP of x: the quotient is rounded.
#pragma once

#include "activation.hpp"
#include "detail/math/sigmoid.hpp"
#include "detail/math/tanh.hpp"

namespace actfn {
namespace detail {

struct SoftCapFormula {
  static constexpr const char* function_name = "soft_cap";
  static constexpr bool is_tie_free = true;

  double cap;

  ACTFN_INLINE constexpr void validate_for_double() const { require_scale_factor(function_name, "cap", cap); }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    const V u = divide_by_cap(x);
    // For a tiny u, which may have underflowed, the result rounds to x.
    return select(abs(u) < select_by_type<V>(0x1p-13, 0x1p-27), x, cap * tanh_value(u));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return sigmoid_derivative<2>(divide_by_cap(x));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return max_propagate_nan(divide_by_cap(cap - y) * divide_by_cap(cap + y), 0);  // a 16-bit y may exceed the cap
  }

  template <IsPack V>
  ACTFN_FORMULA V divide_by_cap(const V& x) const {
    return x * (1 / round_to_output<typename V::Value>(cap));
  }
};

}  // namespace detail

template <class T = void>
struct SoftCap : Activation<detail::SoftCapFormula, T> {
  ACTFN_INLINE constexpr SoftCap() : SoftCap(50) {}
  ACTFN_INLINE constexpr explicit SoftCap(double cap) : Activation<detail::SoftCapFormula, T>({cap}) {}

  ACTFN_INLINE constexpr double cap() const noexcept { return this->get_formula().cap; }
};
ACTFN_OBJECT SoftCap<> soft_cap{};

}  // namespace actfn
