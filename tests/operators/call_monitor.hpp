#pragma once

#include <cstdint>

#include "support/allocations.hpp"

namespace test {

struct CallUsage {
  std::size_t allocation_count = 0;
  std::uintptr_t frame_address = 0;  // the call's stack use is below this
};

// Runs one call of the library, in a frame that it shares with no other.
template <class Call>
[[gnu::noinline]] CallUsage monitor_call(const Call& call) {
  const std::size_t initial_allocation_count = get_allocation_count();
  call();
  return {get_allocation_count() - initial_allocation_count,
          reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
}

}  // namespace test
