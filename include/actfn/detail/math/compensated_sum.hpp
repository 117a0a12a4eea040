// Sums that carry their rounding error.
#pragma once

#include "../simd/horizontal.hpp"

namespace actfn::detail {

// The unevaluated sum high + low, where `low` is the accumulated rounding error of `high`. R is a pack, or a struct of
// packs with + and -.
template <class R>
struct CompensatedSum {
  R high;
  R low;

  ACTFN_KERNEL_INLINE R round() const { return high + low; }
};

// Knuth's TwoSum: high + low equals a + b exactly.
template <class R>
ACTFN_KERNEL_INLINE CompensatedSum<R> two_sum(const R& a, const R& b) {
  const R sum = a + b;
  const R b_rounded = sum - a;
  return {sum, (a - (sum - b_rounded)) + (b - b_rounded)};
}

template <class R>
ACTFN_KERNEL_INLINE CompensatedSum<R> operator+(const CompensatedSum<R>& a, const R& b) {
  const CompensatedSum<R> sum = two_sum(a.high, b);
  return {sum.high, a.low + sum.low};
}

template <class R>
ACTFN_KERNEL_INLINE CompensatedSum<R> operator+(const CompensatedSum<R>& a, const CompensatedSum<R>& b) {
  const CompensatedSum<R> sum = two_sum(a.high, b.high);
  return {sum.high, (a.low + b.low) + sum.low};
}

template <std::size_t batch_size, bool is_odd, class R>
ACTFN_KERNEL_INLINE CompensatedSum<R> shuffle_level(const CompensatedSum<R>& a, const CompensatedSum<R>& b) {
  return {shuffle_level<batch_size, is_odd>(a.high, b.high), shuffle_level<batch_size, is_odd>(a.low, b.low)};
}

}  // namespace actfn::detail
