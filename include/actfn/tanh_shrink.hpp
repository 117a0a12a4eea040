// tanh_shrink(x) = x - tanh x. Its derivative is tanh^2 x.
// Values are within 4 ULP and derivatives within 8.
// Method: for |x| < 2, where the difference cancels, x^3 divided by a polynomial.
#pragma once

#include "activation.hpp"
#include "detail/math/tanh.hpp"

namespace actfn {
namespace detail {

struct TanhShrinkFormula {
  static constexpr const char* function_name = "tanh_shrink";
  static constexpr bool is_tie_free = true;

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    return select(abs(x) < 2, compute_near_zero(x), x - tanh_value(x));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    // The square doubles the relative error, which the difference keeps smaller than tanh_value does.
    const V root = select(abs(x) < 1, x - compute_near_zero(x), tanh_value(x));
    return mul_maybe_subnormal(root, root);
  }

  // Returns x - tanh x for |x| <= 2.
  template <IsPack V>
  ACTFN_FORMULA static V compute_near_zero(const V& x) {
    const V small = clamp(x, -2, 2);
    const V square = small * small;
    return mul_maybe_subnormal(small, square) / tanh_shrink_divisor(square);
  }
};

}  // namespace detail

template <class T = void>
struct TanhShrink : Activation<detail::TanhShrinkFormula, T> {};
ACTFN_OBJECT TanhShrink<> tanh_shrink{};

}  // namespace actfn
