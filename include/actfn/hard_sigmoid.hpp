// hard_sigmoid(x) = clamp(alpha x + beta, 0, 1). The derivative is alpha strictly between the kinks, else 0.
// Values are within 4 ULP of 1/2, and the default kinks are at exactly -3 and 3.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct HardSigmoidFormula {
  static constexpr const char* function_name = "hard_sigmoid";

  double alpha;
  double beta;

  ACTFN_INLINE constexpr void validate_for_double() const {
    require_finite<double>(function_name, "alpha", alpha);
    if (alpha == 0) throw_invalid_argument({function_name}, "alpha is %g, expected a non-zero double", alpha);
    require_finite<double>(function_name, "beta", beta);
    // For a larger |beta|, cancellation in alpha x + beta exceeds the error bound.
    if (beta < -4 || beta > 4) throw_invalid_argument({function_name}, "beta is %g, expected a value in [-4, 4]", beta);
  }
  ACTFN_INLINE constexpr void validate_for_float() const {
    const bool rounds_to_zero = to_abs_bits(alpha) <= to_bits(0x1p-150);
    if ((int{overflows_float(alpha)} | int{rounds_to_zero}) != 0) {
      throw_invalid_argument({function_name}, "alpha is %g, expected a finite, non-zero float", alpha);
    }
  }

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    // The rounded ramp may be positive at its lower kink, where the result must be 0.
    const bool is_decreasing = to_bits(alpha) != to_abs_bits(alpha);  // GCC hoists only an integer test
    const auto is_past_kink = is_decreasing ? x < -beta / alpha : x > -beta / alpha;
    return clamp(x * alpha + beta, 0, is_past_kink.select_or_zero(1));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    const V kinks[] = {-beta / alpha, (1 - beta) / alpha};
    return propagate_nan(
        x, select(x > min_propagate_nan(kinks[0], kinks[1]) && x < max_propagate_nan(kinks[0], kinks[1]), alpha, 0));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative_from_output(const V& y) const {
    return propagate_nan(y, select(y > 0 && y < 1, alpha, 0));
  }
};

}  // namespace detail

template <class T = void>
struct HardSigmoid : Activation<detail::HardSigmoidFormula, T> {
  ACTFN_INLINE constexpr HardSigmoid() : HardSigmoid(1.0 / 6) {}
  ACTFN_INLINE constexpr explicit HardSigmoid(double alpha, double beta = 0.5)
      : Activation<detail::HardSigmoidFormula, T>({alpha, beta}) {}

  ACTFN_INLINE constexpr double alpha() const noexcept { return this->get_formula().alpha; }
  ACTFN_INLINE constexpr double beta() const noexcept { return this->get_formula().beta; }
};
ACTFN_OBJECT HardSigmoid<> hard_sigmoid{};

}  // namespace actfn
