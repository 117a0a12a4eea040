// Finds an element of a parameter pack by its index or by its type.
#pragma once

#include <cstddef>

#include "attributes.hpp"

namespace actfn::detail {

template <std::size_t index, class First, class... Rest>
ACTFN_HOST_INLINE auto& get_nth([[maybe_unused]] First& first, [[maybe_unused]] Rest&... rest) {
  if constexpr (index == 0) {
    return first;
  } else {
    return get_nth<index - 1>(rest...);
  }
}

// Returns the first argument whose type satisfies Trait. The last is the default.
template <template <class> class Trait, class First, class... Rest>
ACTFN_HOST_INLINE const auto& find_argument([[maybe_unused]] const First& first, [[maybe_unused]] const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0 || Trait<First>::value) {
    return first;
  } else {
    return find_argument<Trait>(rest...);
  }
}

template <template <class> class Trait, class... T>
inline constexpr std::size_t match_count = (std::size_t{0} + ... + std::size_t{Trait<T>::value});

}  // namespace actfn::detail
