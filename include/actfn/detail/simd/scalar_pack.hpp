// The one-lane pack of scalar calls, and of scalar arithmetic that -ffast-math must not reassociate.
#pragma once

#include "pack.hpp"
#include "portable.hpp"

namespace actfn::detail {

template <class T, Precision precision = Precision::full>
using ScalarPack = Pack<Scalar, T, precision, 0>;

template <IsPack V>
  requires(V::lane_count == 1)
ACTFN_FORMULA typename V::Value to_scalar(const V& x) {
  return x.regs[0].raw;
}

}  // namespace actfn::detail
