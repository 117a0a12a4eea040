// The loads and stores of the elementwise loop. Its lanes are independent, so they may hold the elements in any order,
// provided that all operands use the same one.
#pragma once

#include "../simd/load_store.hpp"
#include "../simd/transpose.hpp"

namespace actfn::detail {

// An input that has the same value at every index.
template <class T>
struct ConstantInput {
  T value;
  ACTFN_HOST_INLINE ConstantInput operator+(std::size_t /*offset*/) const { return *this; }
};

template <IsPack V, class T>
ACTFN_KERNEL_INLINE V load(ConstantInput<T> source) {
  return source.value;
}

template <IsPack V, class T>
ACTFN_HOST_INLINE void prefetch(ConstantInput<T> /*source*/, std::size_t /*offset_bytes*/) {}

template <class P>
using PointeeOf = std::remove_const_t<std::remove_pointer_t<P>>;

// Accesses to one register at the start of `size` elements, for operands of the types P. If they are fewer than its
// lanes, every lane still holds one of them, so it raises no floating-point exception that the real elements do not.
template <IsPack V, class... P>
struct RegisterAccess {
  using B = typename V::Backend;
  using T = typename V::Value;
  // Overlapping accesses need fewer branches and less code than a partial one.
  static constexpr bool overlaps = !B::has_masked_memory && !(Is16Bit<PointeeOf<P>> || ...);
  static constexpr bool has_two_quads = V::lane_count > quad_size<T>;

  template <class Source>
  ACTFN_KERNEL_INLINE static V load_register(Source source, [[maybe_unused]] std::size_t size) {
    if constexpr (V::lane_count > 1 && std::is_pointer_v<Source>) {
      if (size < V::lane_count) [[unlikely]]
        return load_short_span(source, size);
    }
    return load<V>(source);
  }

  template <class S>
  ACTFN_KERNEL_INLINE static void store_register(S* destination, const V& x, [[maybe_unused]] std::size_t size) {
    if constexpr (V::lane_count > 1) {
      if (size < V::lane_count) [[unlikely]]
        return store_short_span(destination, x, size);
    }
    store(destination, x);
  }

 private:
  template <class S>
  ACTFN_KERNEL_INLINE static V load_short_span(const S* source, std::size_t size) {
    if constexpr (!overlaps) {
      return select(load<V>(iota_table<T>) < iota_table<T>[size], load<V>(source, size), widen(*source));
    } else {
      if constexpr (has_two_quads) {
        if (size >= quad_size<T>) return V(B::load_quads(source, size - quad_size<T>));
      }
      if constexpr (quad_size<T> == 2) {
        return *source;
      } else {
        return V(B::template interleave<8, false>(B::zip_low(V(*source).regs[0], V(source[size / 2]).regs[0]),
                                                  V(source[size - 1]).regs[0]));
      }
    }
  }

  template <class S>
  ACTFN_KERNEL_INLINE static void store_short_span(S* destination, const V& x, std::size_t size) {
    if constexpr (!overlaps) {
      store(destination, x, size);
    } else {
      if constexpr (has_two_quads) {
        if (size >= quad_size<T>) return B::store_quads(destination, size - quad_size<T>, x.regs[0]);
      }
      T lanes[V::lane_count];
      store(lanes, x);
      *destination = lanes[0];
      if constexpr (quad_size<T> == 4) {
        destination[size / 2] = lanes[1];
        destination[size - 1] = lanes[2];
      }
    }
  }
};

// Accesses to whole packs. If all operands are bfloat16, one register takes the even elements and the next the odd
// ones, which needs no shuffle.
template <IsPack V, class... P>
struct PackAccess {
  using Single = typename V::Single;
  static constexpr bool splits_pairs = ((is_bfloat16<PointeeOf<P>> || !std::is_pointer_v<P>) && ...);
  static constexpr std::uint32_t high_half = 0xffff0000;

  template <class Source>
  ACTFN_KERNEL_INLINE static V load_pack(Source source) {
    if constexpr (splits_pairs && std::is_pointer_v<Source>) {
      return V::generate([&](std::size_t i) ACTFN_KERNEL_LAMBDA {
        const auto pairs = load<Single>(reinterpret_cast<const float*>(source) + i / 2 * Single::lane_count);
        return (i % 2 == 0 ? pairs.template shift_left<16>() : bit_and(pairs, Single::from_bits(high_half))).regs[0];
      });
    } else {
      return load<V>(source);
    }
  }

  template <class S>
  ACTFN_KERNEL_INLINE static void store_pack(S* destination, const V& x, bool is_nontemporal) {
    if constexpr (splits_pairs) {
      const V rounded = round_for_bfloat16_store(x);
      using Pairs = typename MakePack<typename V::Backend, float, V::precision,
                                      std::make_index_sequence<V::register_count / 2>>::Type;
      const Pairs even = Pairs::generate([&](std::size_t i) ACTFN_KERNEL_LAMBDA { return rounded.regs[2 * i]; });
      const Pairs odd = Pairs::generate([&](std::size_t i) ACTFN_KERNEL_LAMBDA { return rounded.regs[2 * i + 1]; });
      store(reinterpret_cast<float*>(destination),
            bit_or(even.template shift_right<16>(), bit_and(odd, Pairs::from_bits(high_half))));
    } else {
      store_maybe_nontemporal(destination, x, is_nontemporal);
    }
  }
};

}  // namespace actfn::detail
