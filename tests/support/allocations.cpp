#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

// The array forms call these.
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  test::total_allocation_count.fetch_add(1, std::memory_order_relaxed);
  return std::malloc(bytes > 0 ? bytes : 1);
}

void* operator new(std::size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) std::abort();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
