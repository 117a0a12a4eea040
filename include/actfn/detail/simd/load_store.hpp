// Loads and stores of packs, with conversion from and to the storage type.
#pragma once

#include "../base/tuning.hpp"
#include "element_types.hpp"

namespace actfn::detail {

// Loads a whole pack. For a pack of one register, an optional `count` limits the load to the first lanes and sets the
// others to 0. It is a parameter pack so that a whole load does not instantiate the partial one.
template <IsPack V, class S, std::same_as<std::size_t>... Count>
ACTFN_KERNEL_INLINE V load(const S* source, Count... count) {
  using B = typename V::Backend;
  using Single = typename V::Single;
  if constexpr (V::register_count > 1) {
    static_assert(sizeof...(Count) == 0);
    return V::generate([&](std::size_t i)
                           ACTFN_KERNEL_LAMBDA { return load<Single>(source + i * Single::lane_count).regs[0]; });
  } else if constexpr (std::same_as<S, bool>) {
    // An additive mask: 0 for true and -inf for false.
    unsigned char bytes[V::lane_count] = {};
    std::memcpy(bytes, source, sizeof...(Count) == 0 ? V::lane_count : (count + ... + 0));
    const V flags(B::template load_bytes_as_lanes<typename V::Reg>(bytes));
    return bit_and(add_bits(flags, V::from_bits(~Bits<typename V::Value>{0})), -make_infinity<V>());
  } else if constexpr (sizeof(S) > 2) {
    return V(B::load(source, count...));
  } else if constexpr (is_float16<S> && B::has_float16_conversion) {
    // Without the barrier, Clang narrows later comparisons to 16 bits and scalarises them.
    return V(B::optimization_barrier(B::from_float16(B::load_16_bit(source, count...))));
  } else {
    const V high(B::widen_to_high_16_bits(B::load_16_bit(source, count...)));
    if constexpr (is_float16<S>) {
      return decode_float16(high);
    } else {
      return high;
    }
  }
}

// Returns x with its bfloat16 rounding in the high 16 bits of each lane.
template <IsPack V>
ACTFN_KERNEL_INLINE V round_for_bfloat16_store(const V& x) {
  if constexpr (V::precision == Precision::bfloat) {
    return add_bits(x, V::from_bits(0x8000));
  } else {
    return encode_bfloat16(x);
  }
}

// Stores a whole pack, or the first `count` lanes of a pack of one register.
template <IsPack V, class S, std::same_as<std::size_t>... Count>
ACTFN_KERNEL_INLINE void store(S* destination, const V& x, Count... count) {
  using B = typename V::Backend;
  using Single = typename V::Single;
  if constexpr (V::register_count > 1) {
    static_assert(sizeof...(Count) == 0);
    x.for_each([&](std::size_t i, const auto& reg)
                   ACTFN_KERNEL_LAMBDA { store(destination + i * Single::lane_count, Single(reg)); });
  } else if constexpr (sizeof(S) > 2) {
    B::store(destination, x.regs[0], count...);
  } else if constexpr (is_float16<S> && B::has_float16_conversion) {
    B::store_16_bit(destination, B::to_float16(x.regs[0]), count...);
  } else if constexpr (is_float16<S>) {
    B::store_16_bit(destination, B::narrow_high_16_bits(encode_float16(x).regs[0]), count...);
  } else {
    B::store_16_bit(destination, B::narrow_high_16_bits(round_for_bfloat16_store(x).regs[0]), count...);
  }
}

template <class T>
alignas(cache_line_bytes) static constexpr T iota_table[17] = {0, 1,  2,  3,  4,  5,  6,  7, 8,
                                                               9, 10, 11, 12, 13, 14, 15, 16};

// Returns the mask of the lanes [begin, end) of one register.
template <IsPack V>
ACTFN_KERNEL_INLINE auto mask_lanes(std::size_t begin, std::size_t end) {
  const auto* const iota = iota_table<typename V::Value>;
  return load<V>(iota) >= iota[begin] && load<V>(iota) < iota[end];
}

// Stores a whole pack. If `is_nontemporal`, `destination` must be aligned to a register.
template <IsPack V, class S>
ACTFN_KERNEL_INLINE void store_maybe_nontemporal(S* destination, const V& x, [[maybe_unused]] bool is_nontemporal) {
  if constexpr (V::Backend::has_nontemporal_stores && sizeof(S) > 2) {
    if (is_nontemporal) [[unlikely]] {
      return x.for_each([&](std::size_t i, const auto& reg) ACTFN_KERNEL_LAMBDA {
        V::Backend::store_nontemporal(destination + i * reg.lane_count, reg);
      });
    }
  }
  store(destination, x);
}

template <class B>
ACTFN_KERNEL_INLINE void fence_nontemporal_stores() {
  if constexpr (B::has_nontemporal_stores) B::fence_nontemporal_stores();
}

// Prefetches one pack of S at `offset_bytes` after `source`. A prefetch cannot fault, so it may pass the end of a span.
template <IsPack V, class S>
ACTFN_HOST_INLINE void prefetch([[maybe_unused]] const S* source, [[maybe_unused]] std::size_t offset_bytes) {
#if ACTFN_GNU && !defined(__CUDACC__)
  if constexpr (V::lane_count > 1) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(source) + offset_bytes;
    ACTFN_UNROLL
    for (std::size_t offset = 0; offset < V::lane_count * sizeof(S); offset += cache_line_bytes) {
      __builtin_prefetch(reinterpret_cast<const void*>(address + offset));
    }
  }
#endif
}

// Returns the element count from `pointer` to the next address that is aligned to a register of V.
template <IsPack V, class S>
ACTFN_KERNEL_INLINE std::size_t get_distance_to_alignment(const S* pointer) {
  return (0 - reinterpret_cast<std::uintptr_t>(pointer) / sizeof(S)) % V::Single::lane_count;
}

}  // namespace actfn::detail
