// The 16-bit storage types. Calls on them compute in float and round once, to nearest. An exact tie goes to even.
#pragma once

#include "detail/simd/element_types.hpp"

namespace actfn {

// IEEE binary16: 5 bits of exponent and 10 of mantissa.
using float16 = detail::Half<true>;
// The high half of a float: 8 bits of exponent and 7 of mantissa.
using bfloat16 = detail::Half<false>;

}  // namespace actfn
