// Queries and limits the instruction set that span calls use.
#pragma once

#include <span>
#include <string_view>

#include "detail/base/checked_integer.hpp"
#include "detail/simd/dispatch.hpp"

namespace actfn {
namespace detail {

template <class... B>
struct BackendNameList {
  static constexpr std::string_view names[] = {B::name...};

  // Returns the 1-based index of the back end. std::string_view's members have external linkage, so it avoids them.
  static std::size_t find_index(const char* name, std::size_t length) {
    const char* const candidates[] = {B::name...};
    for (std::size_t i = 0; i < sizeof...(B); ++i) {
      if (length == std::strlen(candidates[i]) && std::memcmp(name, candidates[i], length) == 0) return i + 1;
    }
    char known_names[64] = "";
    (std::strcat(std::strcat(known_names, " "), B::name), ...);
    throw_invalid_argument({"limit_isa"}, "name is \"%.*s\", expected one of:%s",
                           static_cast<int>(min_size(length, 80)), length == 0 ? "" : name, known_names);
  }
};

using BackendNames = Backends::Apply<BackendNameList>;

}  // namespace detail

// The back end in use: "portable", "sse2", "avx2", "avx512", "neon" or "wasm".
ACTFN_HOST_INLINE std::string_view isa() { return detail::BackendNames::names[detail::Backends::get_index() - 1]; }

// The back ends that this CPU can run, narrowest first.
ACTFN_HOST_INLINE std::span<const std::string_view> supported_isas() {
  return {detail::BackendNames::names, detail::Backends::detect_max_index()};
}

// Later calls from this executable or shared library use no back end wider than this one. Machines that run the same
// back end of the same build give the same bits.
ACTFN_HOST_INLINE void limit_isa(std::string_view name) {
  const std::size_t index = detail::BackendNames::find_index(name.data(), name.size());
  detail::Backends::set_index(detail::min_size(index, detail::Backends::detect_max_index()));
}

}  // namespace actfn
