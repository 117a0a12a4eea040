// The functions that formulas can use besides arithmetic, comparisons and other activations. Each works with or without
// `actfn::`.
#pragma once

#include "detail/math/log.hpp"

namespace actfn {
namespace detail {

struct ExpFormula {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    return V(exp_full_range(typename V::template WithPrecision<Precision::full>(x)));
  }
};

struct LogFormula {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    return V(log_full_range(typename V::template WithPrecision<Precision::full>(x)));
  }
};

struct Expm1Formula {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    return V(expm1_full_range(typename V::template WithPrecision<Precision::full>(x)));
  }
};

struct Log1pFormula {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    return V(log1p_full_range(typename V::template WithPrecision<Precision::full>(x)));
  }
};

// call_inlined restores the back end's instruction set when the caller, such as a user's helper, has no target.
template <IsPack V>
ACTFN_FORMULA V exp(const V& x) {
  return V::Backend::call_inlined(ExpFormula{}, x);
}

template <IsPack V>
ACTFN_FORMULA V log(const V& x) {
  return V::Backend::call_inlined(LogFormula{}, x);
}

template <IsPack V>
ACTFN_FORMULA V expm1(const V& x) {
  return V::Backend::call_inlined(Expm1Formula{}, x);
}

template <IsPack V>
ACTFN_FORMULA V log1p(const V& x) {
  return V::Backend::call_inlined(Log1pFormula{}, x);
}

template <IsPack V>
ACTFN_FORMULA V sqrt(const V& x) {
  return sqrt_lanes(x);
}

// A NaN propagates from the first argument that is a pack. The names are in parentheses because windows.h defines them
// as macros.
template <IsPack V>
ACTFN_FORMULA V(min)(const V& a, const std::type_identity_t<V>& b) {
  return min_propagate_nan(a, b);
}

template <Number N, IsPack V>
ACTFN_FORMULA V(min)(N a, const V& b) {
  return min_propagate_nan(b, a);
}

template <IsPack V>
ACTFN_FORMULA V(max)(const V& a, const std::type_identity_t<V>& b) {
  return max_propagate_nan(a, b);
}

template <Number N, IsPack V>
ACTFN_FORMULA V(max)(N a, const V& b) {
  return max_propagate_nan(b, a);
}

}  // namespace detail

using detail::abs;
using detail::clamp;
using detail::exp;
using detail::expm1;
using detail::log;
using detail::log1p;
using detail::max;
using detail::min;
using detail::select;
using detail::sqrt;

}  // namespace actfn
