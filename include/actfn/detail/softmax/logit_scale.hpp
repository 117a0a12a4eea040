// The constants that apply a temperature to logits, masks and gradients.
#pragma once

#include "../base/error.hpp"
#include "../math/exp.hpp"
#include "../simd/scalar_pack.hpp"

namespace actfn::detail {

// temperature = normalized / (downscale upscale). Both factors are powers of two, and are 1 unless the temperature is
// so far from 1 that constants derived from it would leave the normal range.
template <class T>
struct SplitTemperature {
  static constexpr double limit = sizeof(T) == 4 ? 0x1p64 : 0x1p512;

  double downscale;
  double upscale;
  double normalized;

  ACTFN_HOST_INLINE explicit SplitTemperature(double temperature)
      : downscale(temperature > limit ? 1 / limit : 1),
        upscale(temperature < 1 / limit ? limit : 1),
        normalized(to_scalar(ScalarPack<double>(temperature) * (downscale * upscale))) {}

  ACTFN_HOST_INLINE bool is_extreme() const { return downscale != upscale; }
};

// Returns a b - c without the rounding error of a b, for c close to a b. Dekker's method: the products of the halves
// of a and b are exact, except for the smallest. The pack keeps -ffast-math from reassociating.
ACTFN_HOST_INLINE ScalarPack<double> subtract_from_product(const ScalarPack<double>& a, const ScalarPack<double>& b,
                                                           const ScalarPack<double>& c) {
  const auto high_mask = ScalarPack<double>::from_bits(~std::uint64_t{0} << 27);
  const auto a_high = bit_and(a, high_mask);
  const auto b_high = bit_and(b, high_mask);
  return (a_high * b_high - c) + a_high * (b - b_high) + (a - a_high) * b_high + (a - a_high) * (b - b_high);
}

// Applies 1 / temperature inside the exponential's argument reduction. Rounding x / temperature first would add as
// many ULP of error as the quotient is large.
template <class T>
struct LogitScale {
  T downscale;  // see SplitTemperature
  T upscale;
  bool is_extreme;
  T log2_scale_high;  // log2(e) / normalized temperature, in two parts
  T log2_scale_low;
  T period;       // its reciprocal: the difference of logits at which the exponential doubles
  T period_high;  // the same in two parts, for back ends without FMA
  T period_low;
  // A fraction of a period that makes the argument reduction round a whole number of periods correctly in the current
  // rounding mode.
  T rounding_margin;

  ACTFN_HOST_INLINE explicit LogitScale(double temperature) {
    using Double = ScalarPack<double>;
    // period_high times any n up to 2^10 (2^13 for double) is exact.
    constexpr int period_high_bits = sizeof(T) == 4 ? 14 : 40;
    const SplitTemperature<T> split(temperature);
    const Double divisor = split.normalized;
    const Double scale = log2_e / divisor;
    const Double exact_period = ln_2 * divisor;
    Double scale_error = 0;
    Double period_error = 0;
    if constexpr (sizeof(T) == 8) {
      constexpr double log2_e_error = 2.0355273740931033e-17;
      constexpr double ln_2_error = 2.3190468138462996e-17;
      scale_error = (log2_e_error - subtract_from_product(scale, divisor, log2_e)) / divisor;
      period_error = subtract_from_product(ln_2, divisor, exact_period) + divisor * ln_2_error;
    }
    const Double high = bit_and(exact_period, Double::from_bits(~std::uint64_t{0} << (53 - period_high_bits)));
    downscale = static_cast<T>(split.downscale);
    upscale = static_cast<T>(split.upscale);
    is_extreme = split.is_extreme();
    // The barrier keeps -ffast-math from replacing this with `scale` wherever it is widened again.
    log2_scale_high = Scalar::optimization_barrier(Scalar::Reg<T>(static_cast<T>(to_scalar(scale)))).raw;
    log2_scale_low = static_cast<T>(to_scalar(scale - log2_scale_high + scale_error));
    period = static_cast<T>(to_scalar(exact_period));
    const auto probe = Portable::optimization_barrier(Portable::Reg<T>(1));
    const bool rounds_up = to_scalar(SinglePack<Portable, T>(probe) + pow2<double, -80>) > 1;
    rounding_margin = rounds_up ? period / -128 : period / 128;
    period_high = static_cast<T>(to_scalar(high));
    period_low = static_cast<T>(to_scalar(exact_period - high + period_error));
  }
};

// Divides by a temperature, whose reciprocal may not be representable in T.
template <class T>
struct TemperatureDivisor {
  T power_of_two;
  T reciprocal;
  bool is_one;

  ACTFN_HOST_INLINE explicit TemperatureDivisor(double temperature) : is_one(temperature == 1) {
    const SplitTemperature<T> split(temperature);
    power_of_two = static_cast<T>(split.downscale * split.upscale);
    reciprocal = static_cast<T>(1 / split.normalized);
  }

  template <IsPack V>
  ACTFN_KERNEL_INLINE V divide(const V& x) const {
    if (is_one) [[likely]]
      return x;
    return mul_maybe_subnormal(x * power_of_two, V(reciprocal));
  }
};

// x / temperature + mask = (x logit_factor + mask mask_factor) / scaled_temperature. logit_factor is a power of two,
// so a mask of 0 adds no rounding error. Except at extreme temperatures, both factors are at most 1/2, so the sum of
// finite terms is finite.
template <class T>
struct MaskScale {
  T logit_factor = 1;
  T mask_factor = 1;
  double scaled_temperature = 1;

  ACTFN_HOST_INLINE MaskScale() = default;
  ACTFN_HOST_INLINE explicit MaskScale(double temperature) {
    constexpr double max_divisor = pow2<double, FloatTraits<T>::exponent_bias - 1>;  // its reciprocal is normal
    const auto leading_bit = from_bits<double>(to_bits(temperature) & ~FloatTraits<double>::mantissa_mask);
    const double divisor = leading_bit >= max_divisor / 4                  ? max_divisor
                           : leading_bit >= 1                              ? 4 * leading_bit
                           : temperature >= 1 / SplitTemperature<T>::limit ? 2
                                                                           : 1;
    scaled_temperature = temperature / divisor;
    logit_factor = static_cast<T>(1 / divisor);
    mask_factor = static_cast<T>(scaled_temperature);
  }
};

}  // namespace actfn::detail
