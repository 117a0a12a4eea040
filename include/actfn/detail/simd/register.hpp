// The register wrapper, and the base class of the SIMD back ends.
#pragma once

#include <cstddef>

#include "../base/float_traits.hpp"

#if !ACTFN_GNU && defined(_M_X64) && !defined(_M_ARM64EC)
#include "msvc_operators.hpp"
#endif

namespace actfn::detail {

// `Layout` defines the element type `Value` and the compiler's vector type `Raw`.
template <class Layout>
struct Register {
  using Value = typename Layout::Value;
  using Raw = typename Layout::Raw;
  static constexpr std::size_t lane_count = sizeof(Raw) / sizeof(Value);

  Raw raw;
#if ACTFN_GCC
  // GCC keeps a const local variable in memory if it is initialised on several paths, unless it has a mutable member.
  [[no_unique_address]] mutable struct {
  } unused = {};
#endif

  ACTFN_INLINE constexpr Register(const Raw& value) : raw(value) {}
  // A non-trivial copy constructor makes the ABI pass a Register in memory. Functions with and without AVX, which call
  // each other at -O0, would otherwise use different calling conventions.
  ACTFN_INLINE constexpr Register(const Register& other) : raw(other.raw) {}
  ACTFN_INLINE constexpr Register& operator=(const Register& other) {
    raw = other.raw;
    return *this;
  }
};

ACTFN_BEGIN_PRECISE_FUNCTIONS

// The operators of the compiler's vector types. They need no target attribute, so each counts as one instruction in a
// user's helper function, which keeps that function under Clang's inlining threshold.
struct BuiltinArithmetic {
  template <class R>
  ACTFN_INLINE static constexpr R broadcast(typename R::Value x) {
    return x - typename R::Raw{};
  }
  template <class R>
  ACTFN_INLINE static constexpr R add(const R& a, const R& b) {
    ACTFN_STRICT_FP return a.raw + b.raw;
  }
  template <class R>
  ACTFN_INLINE static constexpr R subtract(const R& a, const R& b) {
    ACTFN_STRICT_FP return a.raw - b.raw;
  }
  template <class R>
  ACTFN_INLINE static constexpr R multiply(const R& a, const R& b) {
    ACTFN_STRICT_FP return a.raw * b.raw;
  }
  template <class R>
  ACTFN_INLINE static constexpr R divide(const R& a, const R& b) {
    ACTFN_STRICT_FP return a.raw / b.raw;
  }
};

ACTFN_END_PRECISE_FUNCTIONS

// The vector types are members of `Vectors`, because a template argument would lose their attributes.
template <class Vectors>
struct SimdBackendBase : BuiltinArithmetic {
  struct FloatLayout {
    using Value = float;
    using Raw = typename Vectors::Floats;
  };
  struct DoubleLayout {
    using Value = double;
    using Raw = typename Vectors::Doubles;
  };
  using F32 = Register<FloatLayout>;
  using F64 = Register<DoubleLayout>;
  template <class T>
  using Reg = std::conditional_t<sizeof(T) == 4, F32, F64>;
  template <class T>
  using Mask = Reg<T>;  // a back end with mask registers redefines this
};

}  // namespace actfn::detail
