#pragma once

#include <atomic>
#include <cstddef>

namespace test {

// Incremented by the operator new of allocations.cpp.
inline constinit std::atomic<std::size_t> total_allocation_count = 0;

inline std::size_t get_allocation_count() { return total_allocation_count; }

}  // namespace test
