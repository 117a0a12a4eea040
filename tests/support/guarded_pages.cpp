#include "support/guarded_pages.hpp"

#include <cstdlib>

#if defined(_WIN32)
#include <windows.h>
#elif !defined(__wasi__)
#include <sys/mman.h>
#endif

namespace test {

std::span<std::byte> allocate_guarded_pages(std::size_t bytes) {
  constexpr std::size_t guard = 65536;  // a multiple of every page size
  const std::size_t size = (bytes + guard - 1) / guard * guard;
#if defined(_WIN32)
  auto* start = static_cast<std::byte*>(VirtualAlloc(nullptr, size + 2 * guard, MEM_RESERVE, PAGE_NOACCESS)) + guard;
  if (VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) == nullptr) std::abort();
#elif defined(__wasi__)
  auto* start = static_cast<std::byte*>(std::aligned_alloc(guard, size));
#else
  auto* start =
      static_cast<std::byte*>(mmap(nullptr, size + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) + guard;
  if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) std::abort();
#endif
  return {start, size};
}

}  // namespace test
