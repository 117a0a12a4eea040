// The base-2 exponential of softmax, whose results are either normal or exactly 0.
//
// Each method has
//   shift               adding it to the argument rounds that to m, and leaves in the low bits what `compute` needs;
//   min_exponent        the m for which the result is exactly 0;
//   compute(r, biased)  2^(m + r), given biased = shift + m and the remainder r.
#pragma once

#include "exp.hpp"

namespace actfn::detail {

// m is an integer. The maximum relative error is 1.4 2^-24 (2^-53 for double) at full precision, and otherwise 7.5e-5.
template <IsPack V>
struct PolynomialExp2 {
  static constexpr double shift = rounding_shift<V> + exponent_bias<V>;
  static constexpr double min_exponent = -exponent_bias<V>;

  ACTFN_FORMULA static V compute(const V& r, const V& biased) { return exp2_reduced(r) * shift_to_exponent(biased); }
};

// For float: m is a multiple of 1/8, whose fraction selects a lane of a register. The maximum relative error is
// 1.9 2^-24. It takes one operation less than PolynomialExp2, and three fewer of them are multiplications.
template <IsPack V>
struct PermuteExp2 {
  static constexpr double shift = rounding_shift<V> / 8 + exponent_bias<V>;
  static constexpr double min_exponent = -exponent_bias<V>;

  ACTFN_KERNEL_INLINE static V compute(const V& r, const V& biased) {
    const V scale = add_bits(biased.template shift_left<20>(), permute_8(mantissa_offsets, biased));
    return mul_add(scale * r, exp2m1_over_x_eighths(r), scale);
  }

 private:
  // The mantissa of 2^(j / 8), minus the j that the shift leaves in the top three bits of the mantissa.
  static consteval std::uint32_t get_offset(std::uint32_t j) {
    return to_bits(exp2_table<float, 0>[4 * j]) - to_bits(1.0F) - (j << 20);
  }
  alignas(32) static constexpr std::uint32_t mantissa_offsets[8] = {get_offset(0), get_offset(1), get_offset(2),
                                                                    get_offset(3), get_offset(4), get_offset(5),
                                                                    get_offset(6), get_offset(7)};
};

// m is a multiple of 1/32 (1/16 for double), whose fraction indexes a table. The maximum relative error is 1.9 2^-24
// (2^-53 for double).
template <IsPack V>
struct TableExp2 {
  static constexpr double shift = table_rounding_shift<V>;
  static constexpr double min_exponent = -exponent_bias<V> - FloatTraits<typename V::Value>::mantissa_bits - 3;

  ACTFN_FORMULA static V compute(const V& r, const V& biased) {
    const V entry = lookup_table(exp2_table<typename V::Value, 0>, biased);
    return scalef(mul_add(entry * r, exp2m1_over_x(r), entry), biased - shift);
  }
};

template <IsPack V>
using Exp2Method = std::conditional_t<
    ExpMethod<V>::uses_table, TableExp2<V>,
    std::conditional_t<V::Backend::has_permute_8 && V::significant_bits == 24, PermuteExp2<V>, PolynomialExp2<V>>>;

}  // namespace actfn::detail
