// Partial loads and stores of a 128-bit register through two 64-bit words, for little-endian instruction sets without
// fast masked accesses. A temporary buffer would cause a store-forwarding stall.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../base/attributes.hpp"

namespace actfn::detail {

struct WordPair {
  std::uint64_t low;
  std::uint64_t high;
};

template <class Unsigned>
ACTFN_HOST_INLINE std::uint64_t load_integer(const char* source) {
  Unsigned value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class Unsigned>
ACTFN_HOST_INLINE void store_integer(char* destination, std::uint64_t word) {
  const auto value = static_cast<Unsigned>(word);
  std::memcpy(destination, &value, sizeof value);
}

// Reads the first min(bytes, 8) bytes, an even number, and pads with zeros.
ACTFN_HOST_INLINE std::uint64_t load_word(const char* source, std::size_t bytes) {
  if (bytes >= 8) return load_integer<std::uint64_t>(source);
  const std::uint64_t word = (bytes & 4) != 0 ? load_integer<std::uint32_t>(source) : 0;
  return (bytes & 2) != 0 ? word | load_integer<std::uint16_t>(source + (bytes & 4)) << 8 * (bytes & 4) : word;
}

ACTFN_HOST_INLINE void store_word(char* destination, std::uint64_t word, std::size_t bytes) {
  if (bytes >= 8) return store_integer<std::uint64_t>(destination, word);
  if ((bytes & 4) != 0) store_integer<std::uint32_t>(destination, word);
  if ((bytes & 2) != 0) store_integer<std::uint16_t>(destination + (bytes & 4), word >> 8 * (bytes & 4));
}

ACTFN_HOST_INLINE WordPair load_words(const void* source, std::size_t bytes) {
  const char* const start = static_cast<const char*>(source);
  return {load_word(start, bytes), bytes > 8 ? load_word(start + 8, bytes - 8) : 0};
}

ACTFN_HOST_INLINE void store_words(void* destination, WordPair words, std::size_t bytes) {
  char* const start = static_cast<char*>(destination);
  store_word(start, words.low, bytes);
  if (bytes > 8) store_word(start + 8, words.high, bytes - 8);
}

}  // namespace actfn::detail
