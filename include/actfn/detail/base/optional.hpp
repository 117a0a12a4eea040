// An optional number in a struct of options. The members of std::optional have external linkage.
#pragma once

#include "attributes.hpp"

namespace actfn::detail {

template <class T>
struct Optional {
  bool has_value = false;
  T value = 0;

  ACTFN_INLINE constexpr Optional() {}
  ACTFN_INLINE constexpr Optional(T number) : has_value(true), value(number) {}
};

}  // namespace actfn::detail
