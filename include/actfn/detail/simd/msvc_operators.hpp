// The arithmetic operators that MSVC's vector types lack. They are not global, where they would be ambiguous with
// DirectXMath's, so they must be declared before the templates that use them.
#pragma once

#include "x86_intrinsics.hpp"

namespace actfn::detail {

#define ACTFN_DEFINE_OPERATORS(Raw, prefix, suffix)                                        \
  static __forceinline Raw operator+(Raw a, Raw b) { return prefix##_add_##suffix(a, b); } \
  static __forceinline Raw operator-(Raw a, Raw b) { return prefix##_sub_##suffix(a, b); } \
  static __forceinline Raw operator*(Raw a, Raw b) { return prefix##_mul_##suffix(a, b); } \
  static __forceinline Raw operator/(Raw a, Raw b) { return prefix##_div_##suffix(a, b); }

ACTFN_BEGIN_PRECISE_FUNCTIONS
ACTFN_DEFINE_OPERATORS(__m128, _mm, ps)
ACTFN_DEFINE_OPERATORS(__m128d, _mm, pd)
ACTFN_DEFINE_OPERATORS(__m256, _mm256, ps)
ACTFN_DEFINE_OPERATORS(__m256d, _mm256, pd)
ACTFN_DEFINE_OPERATORS(__m512, _mm512, ps)
ACTFN_DEFINE_OPERATORS(__m512d, _mm512, pd)
ACTFN_END_PRECISE_FUNCTIONS

#undef ACTFN_DEFINE_OPERATORS

}  // namespace actfn::detail
