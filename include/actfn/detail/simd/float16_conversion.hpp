// Conversions between float and the 16-bit formats, for back ends without conversion instructions. The 16 bits are in
// the high half of each lane. Rounding is to nearest, ties to even.
#pragma once

#include "pack.hpp"

namespace actfn::detail {

inline constexpr std::uint32_t float16_rebias = (127 - 15) << 23;
inline constexpr double float16_min_normal = 0x1p-14;

template <IsPack V>
ACTFN_FORMULA V decode_float16(const V& high) {
  const V normal = add_bits(abs(high).template shift_right<3>(), V::from_bits(float16_rebias));
  const V finite = select(normal < float16_min_normal, normal + normal - float16_min_normal, normal);
  return bit_or(select(normal < 0x1p16, finite, bit_or(normal, make_infinity<V>())), get_sign_bit(high));
}

template <IsPack V>
ACTFN_FORMULA V encode_float16(const V& x) {
  const V magnitude = min_propagate_nan(abs(x), 0x1p16);
  // Adding 2^13 times the leading bit rounds off the 13 mantissa bits that float16 lacks.
  const V rounding_shift = max_propagate_nan(bit_and(magnitude, make_infinity<V>()), float16_min_normal) * 0x1p13;
  const V rounded = magnitude + rounding_shift - rounding_shift;
  const V normal = select(rounded < float16_min_normal, (rounded + float16_min_normal) * 0.5, rounded);
  const V high = add_bits(normal, V::from_bits(0 - float16_rebias)).template shift_left<3>();
  return bit_or(select(x == x, high, V::from_bits(0x7e000000)), get_sign_bit(x));
}

template <IsPack V>
ACTFN_FORMULA V encode_bfloat16(const V& x) {
  const V odd = bit_and(x.template shift_right<16>(), V::from_bits(1));
  return select(x == x, add_bits(add_bits(x, V::from_bits(0x7fff)), odd), V::from_bits(FloatTraits<float>::nan_bits));
}

}  // namespace actfn::detail
