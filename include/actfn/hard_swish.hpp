// hard_swish(x) = x clamp(x + 3, 0, 6) / 6. The derivative is x / 3 + 1/2 strictly between -3 and 3, else 0 or 1.
// Values are within 4 ULP and derivatives within 8.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

struct HardSwishFormula {
  static constexpr const char* function_name = "hard_swish";

  template <IsPack V>
  ACTFN_FORMULA V value(const V& x) const {
    const V low = max_propagate_nan(x, -3);
    return low * (min_propagate_nan(low + 3, 6) * (1.0 / 6));
  }
  template <IsPack V>
  ACTFN_FORMULA V derivative(const V& x) const {
    return select(x <= -3, 0, select(x >= 3, 1, (x + 1.5) * (1.0 / 3)));
  }
};

}  // namespace detail

template <class T = void>
struct HardSwish : Activation<detail::HardSwishFormula, T> {};
ACTFN_OBJECT HardSwish<> hard_swish{};

}  // namespace actfn
