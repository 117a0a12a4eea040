// The unnormalised softmax of a logit: 2^k e^((x - origin) / temperature), for an origin and a k chosen for each row.
//
// The usual x - max x is rounded, which adds as many ULP of error as the difference is large. So the origin is 0, and
// the exponent k does the shifting, exactly. Only a large maximum becomes the origin. Every logit with a non-zero
// result is then within a factor of 2 of it, and the subtraction is exact by Sterbenz's lemma.
#pragma once

#include "../math/exp2.hpp"
#include "logit_scale.hpp"

namespace actfn::detail {

// A row's maximum has a shifted exponential within a factor of sqrt 2 of 2^max_exp_log2. Exponentials down to 2^-182
// times that (2^-1118 for double) are then normal, and a sum of 2^60 of them is finite.
template <class T>
inline constexpr int max_exp_log2 = sizeof(T) == 4 ? 56 : 96;

// Returns (x - origin) downscale upscale. Equal infinities give 0.
template <IsPack V, class T>
ACTFN_KERNEL_INLINE V subtract_origin(const V& x, const V& origin, T downscale, T upscale) {
  return select(x == origin, 0, mul_sub(x, V(downscale), origin * downscale) * upscale);
}

// Returns the reduced logit whose shifted exponential is exactly 0, given offset = Exp2Method::shift + k.
template <IsPack V, class T>
ACTFN_KERNEL_INLINE V compute_min_input(const V& offset, const LogitScale<T>& scale) {
  return mul_add(Exp2Method<V>::shift + Exp2Method<V>::min_exponent - offset, scale.period, scale.rounding_margin);
}

template <IsPack V>
struct RowShift {
  using T = typename V::Value;
  // In periods, a maximum of at least this magnitude becomes the origin.
  static constexpr T min_origin = sizeof(T) == 4 ? 512 : 4096;

  V origin = 0;
  bool has_origin = false;  // in any lane
  V reduced_max;            // subtract_origin(row_max, origin)
  V offset;                 // Exp2Method<V>::shift + k
  V min_input;

  ACTFN_KERNEL_INLINE RowShift(const V& row_max, const LogitScale<T>& scale) {
    const V scaled_max = scale.is_extreme ? row_max * (scale.downscale * scale.upscale) : row_max;
    const auto is_small = abs(scaled_max) < min_origin * scale.period;
    reduced_max = scaled_max;
    if (any(!is_small)) [[unlikely]] {
      origin = select(is_small || row_max == -make_infinity<V>(), 0, row_max);
      reduced_max = select(is_small, scaled_max, 0);
      has_origin = any(origin != 0);
    }
    offset = neg_mul_add(reduced_max, scale.log2_scale_high, V(Exp2Method<V>::shift + max_exp_log2<T>));
    min_input = compute_min_input(offset, scale);
  }
};

// Returns 2^k e^(x / temperature) for a logit x whose origin is already subtracted.
template <IsPack V, class T>
ACTFN_KERNEL_INLINE V compute_shifted_exp(const V& x, const V& offset, const V& min_input, const LogitScale<T>& scale) {
  if constexpr (ExpMethod<V>::uses_table && V::precision != Precision::full) {
    return TableExp<V>::compute_fast_exp2(mul_add(x, scale.log2_scale_high, offset - Exp2Method<V>::shift));
  } else {
    const V clamped = max_propagate_nan(x, min_input);
    const V biased = mul_add(clamped, scale.log2_scale_high, offset);
    const V n = biased - offset;
    if constexpr (V::precision != Precision::full) {
      return Exp2Method<V>::compute(mul_sub(clamped, scale.log2_scale_high, n), biased);
    } else if constexpr (V::Backend::has_fma) {
      return Exp2Method<V>::compute(mul_add(clamped, scale.log2_scale_low, mul_sub(clamped, scale.log2_scale_high, n)),
                                    biased);
    } else {
      return Exp2Method<V>::compute((clamped - n * scale.period_high - n * scale.period_low) * scale.log2_scale_high,
                                    biased);
    }
  }
}

}  // namespace actfn::detail
