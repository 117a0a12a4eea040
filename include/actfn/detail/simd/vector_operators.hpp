// Comparisons, selection and logic as Clang's operators on vector types.
//
// Clang inlines a user's helper function only under a cost threshold, and rates a call to a primitive at ten times the
// cost of an operator. On Clang, packs therefore use these instead of the primitives that have a target attribute. They
// compile to the same instructions.
#pragma once

#include "register.hpp"

namespace actfn::detail {

#ifdef __clang__
template <class R>
struct MaskLayout {
  using Value = std::make_signed_t<Bits<typename R::Value>>;
  using Raw __attribute__((vector_size(sizeof(typename R::Raw)))) = Value;
};

template <class R>
struct VectorOperators {
  using Raw = typename R::Raw;
  using Lanes = typename MaskLayout<R>::Raw;
  template <class>
  using Mask = Register<MaskLayout<R>>;
  using M = Mask<void>;

  ACTFN_INLINE static R min_propagate_nan(const R& x, const R& limit) { return limit.raw < x.raw ? limit.raw : x.raw; }
  ACTFN_INLINE static R max_propagate_nan(const R& x, const R& limit) { return x.raw < limit.raw ? limit.raw : x.raw; }
  ACTFN_INLINE static M less(const R& a, const R& b) { return Lanes(a.raw < b.raw); }
  ACTFN_INLINE static M less_equal(const R& a, const R& b) { return Lanes(a.raw <= b.raw); }
  ACTFN_INLINE static M equal(const R& a, const R& b) { return Lanes(a.raw == b.raw); }
  ACTFN_INLINE static M bit_and(const M& a, const M& b) { return a.raw & b.raw; }
  ACTFN_INLINE static M bit_or(const M& a, const M& b) { return a.raw | b.raw; }
  ACTFN_INLINE static M invert(const M& mask) { return ~mask.raw; }
  ACTFN_INLINE static bool any(const M& mask) { return __builtin_reduce_or(mask.raw) != 0; }
  ACTFN_INLINE static bool all(const M& mask) { return __builtin_reduce_and(mask.raw) != 0; }
  ACTFN_INLINE static R select(const M& mask, const R& a, const R& b) { return mask.raw ? a.raw : b.raw; }
  ACTFN_INLINE static R bit_and(const R& a, const R& b) { return Raw(Lanes(a.raw) & Lanes(b.raw)); }
  ACTFN_INLINE static R bit_or(const R& a, const R& b) { return Raw(Lanes(a.raw) | Lanes(b.raw)); }
  ACTFN_INLINE static R bit_xor(const R& a, const R& b) { return Raw(Lanes(a.raw) ^ Lanes(b.raw)); }
};

// Under -ffast-math every operation is a call because of its optimization barrier.
template <class B, class R>
using Operators = std::conditional_t<(sizeof(R) > 16 && !ACTFN_FAST_MATH), VectorOperators<R>, B>;
#else
template <class B, class R>
using Operators = B;
#endif

}  // namespace actfn::detail
