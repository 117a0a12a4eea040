// The definition of actfn::Tier, and the precision that each tier computes in.
#pragma once

#include "../simd/element_types.hpp"

namespace actfn {

enum class Tier {
  accurate,  // a few ULP on every input
  fast,      // within 2.5e-4 max(1, |exact|); double is computed as in the accurate tier
};

namespace detail {

// Derivatives of 16-bit inputs use full precision, because they can cancel.
template <Tier tier>
inline constexpr Precision derivative_precision = tier == Tier::fast ? Precision::fast : Precision::full;

template <Tier tier, class S>
inline constexpr Precision value_precision =
    tier == Tier::accurate && sizeof(S) == 2 ? Precision::half : derivative_precision<tier>;

// For a function whose values are either approximations or exact in bfloat16, so that the rounding of ties is free.
template <Tier tier, class S>
inline constexpr Precision tie_free_value_precision =
    tier == Tier::accurate && is_bfloat16<S> ? Precision::bfloat : value_precision<tier, S>;

}  // namespace detail
}  // namespace actfn
