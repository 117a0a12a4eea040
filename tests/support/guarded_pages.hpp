#pragma once

#include <cstddef>
#include <span>

namespace test {

// Fresh memory with an inaccessible page on each side. It lasts as long as the program. WebAssembly cannot protect
// pages, so there only the canaries of a Buffer watch its ends.
std::span<std::byte> allocate_guarded_pages(std::size_t bytes);

}  // namespace test
