// The interface of a back end: a struct of static primitives on Reg<float> and Reg<double>.
//
// A back end declares every has_* constant. Code selects on those constants and never probes for a member, so a missing
// or misspelled primitive is a compile error. Back ends are defined in an unnamed namespace, which gives internal
// linkage to every template that is instantiated with one, users' formulas included.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace actfn::detail {

template <class B>
concept DeclaresCapabilities = requires {
  { B::name } -> std::convertible_to<const char*>;
  { B::is_supported() } -> std::same_as<bool>;              // whether this CPU and operating system can run it
  { B::unroll_count } -> std::convertible_to<std::size_t>;  // registers per iteration of a main loop: 1, 2 or 4
  { B::has_32_registers } -> std::convertible_to<bool>;
  { B::has_fma } -> std::convertible_to<bool>;
  { B::has_scalef } -> std::convertible_to<bool>;
  { B::has_table_lookup } -> std::convertible_to<bool>;
  { B::has_permute_8 } -> std::convertible_to<bool>;
  { B::has_reciprocal_estimate } -> std::convertible_to<bool>;
  { B::has_float16_conversion } -> std::convertible_to<bool>;
  { B::has_nontemporal_stores } -> std::convertible_to<bool>;
  { B::has_masked_memory } -> std::convertible_to<bool>;  // a partial load or store costs the same as a full one
};

template <class B, class T, class R = typename B::template Reg<T>, class M = typename B::template Mask<T>>
concept HasBasicPrimitives = requires(R a, M mask, T* pointer, std::size_t count) {
  { B::template broadcast<R>(T{}) } -> std::same_as<R>;
  { B::optimization_barrier(a) } -> std::same_as<R>;  // returns a, with its origin hidden from the optimiser
  { B::add(a, a) } -> std::same_as<R>;
  { B::subtract(a, a) } -> std::same_as<R>;
  { B::multiply(a, a) } -> std::same_as<R>;
  { B::divide(a, a) } -> std::same_as<R>;
  { B::sqrt(a) } -> std::same_as<R>;
  { B::min_propagate_nan(a, a) } -> std::same_as<R>;  // NaN if the first argument is NaN
  { B::max_propagate_nan(a, a) } -> std::same_as<R>;

  { B::less(a, a) } -> std::same_as<M>;  // false if either argument is NaN
  { B::less_equal(a, a) } -> std::same_as<M>;
  { B::equal(a, a) } -> std::same_as<M>;
  { B::bit_and(mask, mask) } -> std::same_as<M>;
  { B::bit_or(mask, mask) } -> std::same_as<M>;
  { B::invert(mask) } -> std::same_as<M>;
  { B::any(mask) } -> std::same_as<bool>;
  { B::all(mask) } -> std::same_as<bool>;
  { B::select(mask, a, a) } -> std::same_as<R>;

  { B::bit_and(a, a) } -> std::same_as<R>;  // these treat each lane as an unsigned integer
  { B::bit_or(a, a) } -> std::same_as<R>;
  { B::bit_xor(a, a) } -> std::same_as<R>;
  { B::add_bits(a, a) } -> std::same_as<R>;
  { B::template shift_left<1>(a) } -> std::same_as<R>;
  { B::template shift_right<1>(a) } -> std::same_as<R>;

  { B::load(pointer) } -> std::same_as<R>;
  B::store(pointer, a);
  { B::load(pointer, count) } -> std::same_as<R>;  // the first `count` >= 1 lanes; the others are 0
  B::store(pointer, a, count);
  { B::template load_bytes_as_lanes<R>(pointer) } -> std::same_as<R>;  // zero-extends one byte into each lane
};

// A quad is 128 bits of a register.
template <class B, class T, class R = typename B::template Reg<T>>
concept HasShufflePrimitives = requires(R a, T* pointer, std::size_t stride) {
  { B::zip_low(a, a) } -> std::same_as<R>;  // alternates the lanes of the low half of each quad of both arguments
  { B::zip_high(a, a) } -> std::same_as<R>;
  // Alternates the even, or the odd, groups of `bytes` of both arguments, for `bytes` from 8 to half a register.
  { B::template interleave<8, true>(a, a) } -> std::same_as<R>;
  { B::load_quads(pointer, stride) } -> std::same_as<R>;  // quad i is at pointer + i stride
  B::store_quads(pointer, stride, a);
};

// clang-format off
template <class B, class T, class R = typename B::template Reg<T>>
concept HasDeclaredPrimitives =
    (R::lane_count == 1 || HasShufflePrimitives<B, T>) &&
    (!B::has_fma || requires(R a) {
      { B::mul_add(a, a, a) } -> std::same_as<R>;      // a b + c
      { B::neg_mul_add(a, a, a) } -> std::same_as<R>;  // c - a b
      { B::mul_sub(a, a, a) } -> std::same_as<R>;      // a b - c
    }) &&
    (!B::has_scalef || requires(R a) {
      { B::scalef(a, a) } -> std::same_as<R>;  // a 2^floor(b); raises no floating-point exception
    }) &&
    (!B::has_table_lookup || requires(R a, const T* table) {
      { B::lookup_table(table, a) } -> std::same_as<R>;  // a table of 128 bytes, indexed by the low bits of a
    }) &&
    (!B::has_nontemporal_stores || requires(R a, T* pointer) {
      B::store_nontemporal(pointer, a);  // `pointer` is aligned to a register
      B::fence_nontemporal_stores();
    });

// Reg16 holds one 16-bit value for each lane of Reg<float>.
template <class B, class R = typename B::template Reg<float>, class H = typename B::Reg16>
concept HasFloatPrimitives =
    requires(R a, H narrow, void* pointer, std::size_t count) {
      { B::load_16_bit(pointer) } -> std::same_as<H>;
      B::store_16_bit(pointer, narrow);
      { B::load_16_bit(pointer, count) } -> std::same_as<H>;
      B::store_16_bit(pointer, narrow, count);
      { B::widen_to_high_16_bits(narrow) } -> std::same_as<R>;
      { B::narrow_high_16_bits(a) } -> std::same_as<H>;
    } &&
    (!B::has_float16_conversion || requires(R a, H narrow) {
      { B::from_float16(narrow) } -> std::same_as<R>;
      { B::to_float16(a) } -> std::same_as<H>;
    }) &&
    (!B::has_permute_8 || requires(R a, const std::uint32_t* table) {
      { B::permute_8(table, a) } -> std::same_as<R>;  // the bits of one of 8 entries, indexed by the low bits of a
    }) &&
    (!B::has_reciprocal_estimate || requires(R a) {
      { B::estimate_reciprocal(a) } -> std::same_as<R>;  // relative error under 2^-14; exact for 1 and infinity
    }) &&
    (!B::has_scalef || requires(R a) {
      { B::get_fraction(a) } -> std::same_as<R>;             // a - floor(a); +0 for zeros and infinities
      { B::reduce_to_nearest_half(a) } -> std::same_as<R>;   // a minus the nearest multiple of 1/2; likewise
      { B::add_round_to_nearest(a, a) } -> std::same_as<R>;  // ignores the rounding mode
      { B::min_abs(a, a) } -> std::same_as<R>;               // min(|a|, b), which need not propagate NaN
    });
// clang-format on

// A back end also has two entry points, which are templates on the caller's code:
//   run_kernel(task, args...)  calls task.run<B>(args...) in a non-inlined function that has the instruction set and
//                              inlines all its callees;
//   call_inlined(f, args...)   returns f(args...), compiled for the instruction set.
template <class B>
concept Backend = DeclaresCapabilities<B> && HasBasicPrimitives<B, float> && HasBasicPrimitives<B, double> &&
                  HasDeclaredPrimitives<B, float> && HasDeclaredPrimitives<B, double> && HasFloatPrimitives<B>;

}  // namespace actfn::detail
