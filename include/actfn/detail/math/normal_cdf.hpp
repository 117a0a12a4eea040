// The tail of the normal distribution function, Phi(-a) for a >= 0, with full relative accuracy until it underflows.
#pragma once

#include "self_gated.hpp"

namespace actfn::detail {

// Phi(-a) = scale gaussian ratio for a = |x|, where scale gaussian = e^(-a^2 / 2). `scale` is a power of two, which the
// caller applies last, so that no other product is subnormal.
template <IsPack V>
struct NormalTail {
  V a;
  V scale;
  V gaussian;
  V ratio;

  ACTFN_FORMULA explicit NormalTail(const V& x) : a(min_propagate_nan(abs(x), select_by_type<V>(14.7, 39))) {
    constexpr double offset = PolynomialExp<V>::shift;
    const V square = square_for_polynomial(a);
    const V biased = mul_add(square, -log2_e / 2, offset);
    const PackPair<V> terms = normal_tail_ratio(a);
    scale = shift_to_exponent(biased);
    gaussian = exp_of_neg_half(reduce_square(square, biased - offset), 1 / underflow_scale<V>);
    ratio = terms.first / terms.second;
  }

  // Returns x Phi(x), as relu(x) - |x| Phi(-|x|).
  ACTFN_FORMULA V compute_gelu(const V& x) const {
    return neg_mul_add(a * ratio, mul_maybe_subnormal(gaussian, scale), max_propagate_nan(x, 0));
  }

  // Returns Phi(x) + x phi(x).
  ACTFN_FORMULA V compute_gelu_derivative(const V& x) const {
    constexpr double density_at_zero = 0.39894228040143267794;
    return reflect_derivative(x, mul_maybe_subnormal(neg_mul_add(a, density_at_zero, ratio) * gaussian, scale));
  }

 private:
  // Returns a^2 + 2 n ln 2. At full precision it avoids the rounded `square`, which would add a^2 / 2 ULP of error.
  ACTFN_FORMULA V reduce_square(const V& square, const V& n) const {
    using T = typename V::Value;
    if constexpr (V::precision != Precision::full) {
      return reduce_argument(square, n, -2);
    } else if constexpr (V::Backend::has_fma) {
      return mul_add(n, 2 * ln2_low<T>, mul_add(a, a, n * (2 * ln2_high<T>)));
    } else {
      // `high` has half the mantissa bits of a, so its square is exact.
      const V high = bit_and(a, V::from_bits(~Bits<T>{0} << (FloatTraits<T>::mantissa_bits + 2) / 2));
      return high * high + n * (2 * ln2_high<T>)+((a - high) * (a + high) + n * (2 * ln2_low<T>));
    }
  }
};

}  // namespace actfn::detail
