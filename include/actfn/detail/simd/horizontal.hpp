// Reductions over the registers of a pack and over the lanes of a register. The order of operations is fixed, so a
// register gives the same result alone and in a batch.
#pragma once

#include "pack.hpp"

namespace actfn::detail {

template <IsPack V, class Op>
ACTFN_KERNEL_INLINE typename V::Single reduce_registers(const V& x, const Op& op) {
  using Single = typename V::Single;
  if constexpr (V::register_count == 4) {
    return op(op(Single(x.regs[0]), Single(x.regs[1])), op(Single(x.regs[2]), Single(x.regs[3])));
  } else if constexpr (V::register_count == 2) {
    return op(Single(x.regs[0]), Single(x.regs[1]));
  } else {
    return x;
  }
}

// One operand of a level of the reduction tree. a and b each hold the partial results of `batch_size` registers. The
// result of op(shuffle_level<batch_size, false>(a, b), shuffle_level<batch_size, true>(a, b)) holds those of both.
template <std::size_t batch_size, bool is_odd, IsPack V>
ACTFN_KERNEL_INLINE V shuffle_level(const V& a, const V& b) {
  using B = typename V::Backend;
  if constexpr (batch_size > 1) {
    return V(B::template interleave<batch_size * sizeof(typename V::Value), is_odd>(a.regs[0], b.regs[0]));
  } else if constexpr (is_odd) {
    return V(B::zip_high(a.regs[0], b.regs[0]));
  } else {
    return V(B::zip_low(a.regs[0], b.regs[0]));
  }
}

// Returns the reduction of x's lanes, in every lane. R is a pack, or a struct of packs that overloads shuffle_level.
template <std::size_t lane_count, std::size_t batch_size = 1, class R, class Op>
ACTFN_KERNEL_INLINE R reduce_lanes(const R& x, const Op& op) {
  if constexpr (batch_size == lane_count) {
    return x;
  } else {
    return reduce_lanes<lane_count, 2 * batch_size>(
        op(shuffle_level<batch_size, false>(x, x), shuffle_level<batch_size, true>(x, x)), op);
  }
}

// Reduces the lanes of each register load(i), for i < count, at about three operations per register. Calls
// store(j, x, true) with the results of the registers from j lane_count on, whose excess lanes repeat earlier ones.
// store(i, x, false) must replace load(i).
template <std::size_t lane_count, std::size_t batch_size = 1, class Load, class Store, class Op>
ACTFN_KERNEL_INLINE void reduce_lanes_of_batch(std::size_t count, const Load& load, const Store& store, const Op& op) {
  if constexpr (batch_size == 1) {
    if (count == 1) return store(0, reduce_lanes<lane_count>(load(0), op), true);
  }
  if constexpr (batch_size < lane_count) {
    for (std::size_t i = 0; i < count; i += 2) {
      const auto a = load(i);
      const auto b = load(i + 1 < count ? i + 1 : i);
      store(i / 2, op(shuffle_level<batch_size, false>(a, b), shuffle_level<batch_size, true>(a, b)),
            2 * batch_size == lane_count);
    }
    reduce_lanes_of_batch<lane_count, 2 * batch_size>((count + 1) / 2, load, store, op);
  }
}

}  // namespace actfn::detail
