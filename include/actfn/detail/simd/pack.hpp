// The arithmetic type of all formulas: one or more registers of one back end.
#pragma once

#include <concepts>
#include <utility>

#include "backend_concept.hpp"
#include "vector_operators.hpp"

namespace actfn::detail {

// The accuracy that the functions in math/ must deliver.
enum class Precision {
  full,    // the error bounds of the default tier
  half,    // 1 ULP after rounding to a 16-bit format, over the whole range
  bfloat,  // the same for bfloat16 alone. A store may round ties away from 0, and requires NaNs without low bits
  fast,    // the error bound of the fast tier
};

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class V>
concept IsPack = requires { V::significant_bits; };

// These give one compile error for a mistake in a formula, however many pack types it is instantiated with.
template <class Boolean>
struct ReportBranchOnPack {
  static_assert(sizeof(Boolean) == 0,
                "actfn: a formula cannot branch on its input; write actfn::select(condition, a, b) for `?:` and `if`, "
                "and actfn::min, max or clamp for std::min, max or clamp");
  static constexpr Boolean value = false;
};
template <class Double>
struct ReportConversionOfPack {
  static_assert(sizeof(Double) == 0,
                "actfn: a formula's input is a pack of numbers, which <cmath> does not take; write actfn::exp, expm1, "
                "log, log1p, sqrt, abs or an activation such as actfn::tanh");
  static constexpr Double value = 0;
};

// The result of comparing two packs.
template <class V, std::size_t... I>
struct PackMask {
  using Pack = V;
  using Ops = typename V::Ops;

  typename Ops::template Mask<typename V::Value> masks[sizeof...(I)];

  ACTFN_FORMULA friend PackMask operator&&(const PackMask& a, const PackMask& b) {
    return {{Ops::bit_and(a.masks[I], b.masks[I])...}};
  }
  ACTFN_FORMULA friend PackMask operator||(const PackMask& a, const PackMask& b) {
    return {{Ops::bit_or(a.masks[I], b.masks[I])...}};
  }
  ACTFN_FORMULA friend PackMask operator!(const PackMask& a) { return {{Ops::invert(a.masks[I])...}}; }
  ACTFN_FORMULA friend bool any(const PackMask& a) { return (Ops::any(a.masks[I]) || ...); }
  ACTFN_FORMULA friend bool all(const PackMask& a) { return (Ops::all(a.masks[I]) && ...); }
  template <std::same_as<bool> Boolean>
  ACTFN_INLINE constexpr explicit operator Boolean() const {
    return ReportBranchOnPack<Boolean>::value;
  }
  ACTFN_FORMULA V select(const V& a, const V& b) const { return V(Ops::select(masks[I], a.regs[I], b.regs[I])...); }
  // The same as select(a, 0). If a mask is a register, it takes a bitwise operation, which is cheaper than a blend.
  ACTFN_FORMULA V select_or_zero(const V& a) const {
    if constexpr (std::same_as<typename Ops::template Mask<typename V::Value>, typename V::Reg>) {
      return V(Ops::bit_and(masks[I], a.regs[I])...);
    } else {
      return select(a, 0);
    }
  }
};

// Each operation is applied to all registers before the next begins, which interleaves their dependency chains.
// backend_concept.hpp defines the operations that have a primitive of the same name.
template <class B, class T, Precision requested_precision, std::size_t... I>
class Pack {
  template <std::size_t>
  using RegAt = typename B::template Reg<T>;

 public:
  using Backend = B;
  using Value = T;
  using Reg = RegAt<0>;
  using Ops = Operators<B, Reg>;
  using Mask = PackMask<Pack, I...>;
  using Single = Pack<B, T, requested_precision, 0>;
  template <Precision other>
  using WithPrecision = Pack<B, T, other, I...>;

  static constexpr std::size_t register_count = sizeof...(I);
  static constexpr std::size_t lane_count = register_count * Reg::lane_count;
  static constexpr Precision precision = sizeof(T) == 8 ? Precision::full : requested_precision;
  static constexpr int significant_bits = precision == Precision::full     ? FloatTraits<T>::mantissa_bits + 1
                                          : precision == Precision::bfloat ? 9
                                                                           : 12;

  Reg regs[register_count];

  ACTFN_INLINE constexpr Pack() : Pack(0) {}
  template <Number N>
  ACTFN_INLINE constexpr Pack(N number) : regs{(void(I), B::template broadcast<Reg>(static_cast<T>(number)))...} {}
  ACTFN_INLINE constexpr explicit Pack(const RegAt<I>&... parts) : regs{parts...} {}
  ACTFN_INLINE constexpr Pack(const Pack& other) : regs{other.regs[I]...} {}
  template <Precision other>
  ACTFN_INLINE constexpr explicit Pack(const WithPrecision<other>& x) : regs{x.regs[I]...} {}
  ACTFN_FORMULA Pack& operator=(const Pack& other) {
    ((regs[I] = other.regs[I]), ...);
    return *this;
  }

#if ACTFN_GCC  // other compilers would consider this conversion for the built-in operators
  template <std::same_as<double> Double>
  ACTFN_INLINE constexpr operator Double() const {
    return ReportConversionOfPack<Double>::value;
  }
#endif

  // Returns the pack whose register i is f(i).
  template <class F>
  ACTFN_KERNEL_INLINE static Pack generate(const F& f) {
    return Pack(f(I)...);
  }
  // Calls f(i, register i) for each register.
  template <class F>
  ACTFN_KERNEL_INLINE void for_each(const F& f) const {
    (f(I, regs[I]), ...);
  }

  // For bit masks, infinities and NaN, which must not be visible to -ffast-math as constants.
  ACTFN_FORMULA static Pack from_bits(Bits<T> bits) {
    return Pack(
        (void(I), prevent_reassociation(B::template broadcast<Reg>(detail::from_bits<T>(make_opaque(bits)))))...);
  }

  ACTFN_FORMULA friend Pack operator+(const Pack& a, const Pack& b) {
    return Pack(prevent_reassociation(B::add(a.regs[I], b.regs[I]))...);
  }
  ACTFN_FORMULA friend Pack operator-(const Pack& a, const Pack& b) {
    return Pack(prevent_reassociation(B::subtract(a.regs[I], b.regs[I]))...);
  }
  ACTFN_FORMULA friend Pack operator*(const Pack& a, const Pack& b) {
    return Pack(prevent_contraction(B::multiply(a.regs[I], b.regs[I]))...);
  }
  ACTFN_FORMULA friend Pack operator/(const Pack& a, const Pack& b) {
    return Pack(prevent_reassociation(B::divide(a.regs[I], prevent_reassociation(b.regs[I])))...);
  }
  ACTFN_FORMULA friend Pack operator+(const Pack& a) { return a; }
  ACTFN_FORMULA friend Pack operator-(const Pack& a) { return bit_xor(a, from_bits(FloatTraits<T>::sign_mask)); }
  ACTFN_FORMULA Pack& operator+=(const Pack& b) { return *this = *this + b; }
  ACTFN_FORMULA Pack& operator-=(const Pack& b) { return *this = *this - b; }
  ACTFN_FORMULA Pack& operator*=(const Pack& b) { return *this = *this * b; }
  ACTFN_FORMULA Pack& operator/=(const Pack& b) { return *this = *this / b; }

  ACTFN_FORMULA friend Mask operator<(const Pack& a, const Pack& b) { return {{Ops::less(a.regs[I], b.regs[I])...}}; }
  ACTFN_FORMULA friend Mask operator<=(const Pack& a, const Pack& b) {
    return {{Ops::less_equal(a.regs[I], b.regs[I])...}};
  }
  ACTFN_FORMULA friend Mask operator==(const Pack& a, const Pack& b) { return {{Ops::equal(a.regs[I], b.regs[I])...}}; }
  ACTFN_FORMULA friend Mask operator>(const Pack& a, const Pack& b) { return b < a; }
  ACTFN_FORMULA friend Mask operator>=(const Pack& a, const Pack& b) { return b <= a; }
  ACTFN_FORMULA friend Mask operator!=(const Pack& a, const Pack& b) { return !(a == b); }

  // These three round once if the back end has_fma, and twice otherwise.
  ACTFN_FORMULA friend Pack mul_add(const Pack& a, const Pack& b, const Pack& c) {
    if constexpr (B::has_fma) {
      return Pack(prevent_reassociation(B::mul_add(a.regs[I], b.regs[I], c.regs[I]))...);
    } else {
      return a * b + c;
    }
  }
  ACTFN_FORMULA friend Pack neg_mul_add(const Pack& a, const Pack& b, const Pack& c) {
    if constexpr (B::has_fma) {
      return Pack(prevent_reassociation(B::neg_mul_add(a.regs[I], b.regs[I], c.regs[I]))...);
    } else {
      return c - a * b;
    }
  }
  ACTFN_FORMULA friend Pack mul_sub(const Pack& a, const Pack& b, const Pack& c) {
    if constexpr (B::has_fma) {
      return Pack(prevent_reassociation(B::mul_sub(a.regs[I], b.regs[I], c.regs[I]))...);
    } else {
      return a * b - c;
    }
  }
  // Returns a b. On Zen 5 a multiplication with a subnormal result is slow, but a fused multiply-add is not.
  ACTFN_FORMULA friend Pack mul_maybe_subnormal(const Pack& a, const Pack& b) {
    if constexpr (B::has_fma) {
      const Reg negative_zero = B::optimization_barrier(B::template broadcast<Reg>(-T{0}));
      return Pack(prevent_reassociation(B::mul_add(a.regs[I], b.regs[I], negative_zero))...);
    } else {
      return a * b;
    }
  }
  ACTFN_FORMULA friend Pack min_propagate_nan(const Pack& x, const Pack& limit) {
    return Pack(Ops::min_propagate_nan(x.regs[I], limit.regs[I])...);
  }
  ACTFN_FORMULA friend Pack max_propagate_nan(const Pack& x, const Pack& limit) {
    return Pack(Ops::max_propagate_nan(x.regs[I], limit.regs[I])...);
  }
  ACTFN_FORMULA friend Pack sqrt_lanes(const Pack& x) { return Pack(B::sqrt(x.regs[I])...); }
  ACTFN_FORMULA friend Pack estimate_reciprocal(const Pack& x) {
    if constexpr (B::has_reciprocal_estimate && sizeof(T) == 4) {
      return Pack(B::estimate_reciprocal(x.regs[I])...);
    } else {
      return 1 / x;
    }
  }

  // These five need has_scalef.
  ACTFN_FORMULA friend Pack scalef(const Pack& x, const Pack& exponent) {
    return Pack(B::scalef(x.regs[I], exponent.regs[I])...);
  }
  ACTFN_FORMULA friend Pack get_fraction(const Pack& x) { return Pack(B::get_fraction(x.regs[I])...); }
  ACTFN_FORMULA friend Pack reduce_to_nearest_half(const Pack& x) {
    return Pack(B::reduce_to_nearest_half(x.regs[I])...);
  }
  ACTFN_FORMULA friend Pack add_round_to_nearest(const Pack& a, const Pack& b) {
    return Pack(B::add_round_to_nearest(a.regs[I], b.regs[I])...);
  }
  ACTFN_FORMULA friend Pack min_abs(const Pack& x, const Pack& limit) {
    return Pack(B::min_abs(x.regs[I], limit.regs[I])...);
  }
  // Needs has_permute_8.
  ACTFN_FORMULA friend Pack permute_8(const std::uint32_t* table, const Pack& index) {
    return Pack(B::permute_8(table, index.regs[I])...);
  }
  // Needs has_table_lookup.
  ACTFN_FORMULA friend Pack lookup_table(const T* table, const Pack& index) {
    return Pack(B::lookup_table(table, index.regs[I])...);
  }

  ACTFN_FORMULA friend Pack bit_and(const Pack& a, const Pack& b) {
    return Pack(Ops::bit_and(a.regs[I], b.regs[I])...);
  }
  ACTFN_FORMULA friend Pack bit_or(const Pack& a, const Pack& b) { return Pack(Ops::bit_or(a.regs[I], b.regs[I])...); }
  ACTFN_FORMULA friend Pack bit_xor(const Pack& a, const Pack& b) {
    return Pack(Ops::bit_xor(a.regs[I], b.regs[I])...);
  }
  ACTFN_FORMULA friend Pack add_bits(const Pack& a, const Pack& b) {
    return Pack(B::add_bits(a.regs[I], b.regs[I])...);
  }
  template <int count>
  ACTFN_FORMULA Pack shift_left() const {
    return Pack(B::template shift_left<count>(regs[I])...);
  }
  template <int count>
  ACTFN_FORMULA Pack shift_right() const {
    return Pack(B::template shift_right<count>(regs[I])...);
  }

 private:
  ACTFN_INLINE static constexpr Reg prevent_reassociation(const Reg& x) {
    if constexpr (ACTFN_FAST_MATH || FLT_EVAL_METHOD == 2) {
      return B::optimization_barrier(x);
    } else {
      return x;
    }
  }
  // GCC may contract a product and a sum in a loop but not in its tail, which would change the result's last bit.
  ACTFN_INLINE static constexpr Reg prevent_contraction(const Reg& product) {
#ifdef __clang__  // ACTFN_STRICT_FP is sufficient
    return prevent_reassociation(product);
#else
    return B::optimization_barrier(product);
#endif
  }
};

template <class B, class T, Precision precision, class Indices>
struct MakePack;
template <class B, class T, Precision precision, std::size_t... I>
struct MakePack<B, T, precision, std::index_sequence<I...>> {
  using Type = Pack<B, T, precision, I...>;
};

// An unoptimised build does not unroll, which limits its compile time and its stack frames.
template <class B>
inline constexpr std::size_t unroll_count = ACTFN_OPTIMIZED_BUILD ? B::unroll_count : 1;

template <class B, class T, Precision precision = Precision::full>
using SinglePack = Pack<B, T, precision, 0>;
// The pack of a main loop: enough registers to cover the latency of the arithmetic units.
template <class B, class T, Precision precision = Precision::full>
using WidePack = typename MakePack<B, T, precision, std::make_index_sequence<unroll_count<B>>>::Type;

// The pack of a loop with few operations per register. It covers the loop overhead, and compiles faster than WidePack.
template <class B, class T, Precision precision = Precision::full>
using NarrowPack = typename MakePack<B, T, precision, std::make_index_sequence<(unroll_count<B> > 1 ? 2 : 1)>>::Type;

template <IsPack V>
struct PackPair {
  V first;
  V second;
};
template <IsPack V>
struct PackTriple {
  V first;
  V second;
  V third;
};

template <class Mask, class V = typename Mask::Pack>
ACTFN_FORMULA V select(const Mask& mask, const std::type_identity_t<V>& a, const std::type_identity_t<V>& b) {
  return mask.select(a, b);
}

template <IsPack V>
ACTFN_FORMULA V clamp(const V& x, const std::type_identity_t<V>& low, const std::type_identity_t<V>& high) {
  return min_propagate_nan(max_propagate_nan(x, low), high);
}

template <IsPack V>
ACTFN_FORMULA V abs(const V& x) {
  return bit_and(x, V::from_bits(~FloatTraits<typename V::Value>::sign_mask));
}

// Returns -|x|.
template <IsPack V>
ACTFN_FORMULA V neg_abs(const V& x) {
  return bit_or(x, V::from_bits(FloatTraits<typename V::Value>::sign_mask));
}

template <IsPack V>
ACTFN_FORMULA V get_sign_bit(const V& x) {
  return bit_and(x, V::from_bits(FloatTraits<typename V::Value>::sign_mask));
}

// Returns x^2. The addend is too small to change a polynomial in it, and prevents a slow subnormal result.
template <IsPack V>
ACTFN_FORMULA V square_for_polynomial(const V& x) {
  if constexpr (V::Backend::has_fma) {
    return mul_add(x, x, 0x1p-100);
  } else {
    return x * x;
  }
}

template <IsPack V>
ACTFN_FORMULA V make_infinity() {
  return V::from_bits(FloatTraits<typename V::Value>::infinity_bits);
}

// Returns y, or NaN where x is NaN. For a y that depends on x only through comparisons.
template <IsPack V>
ACTFN_FORMULA V propagate_nan(const V& x, const std::type_identity_t<V>& y) {
  return select(x == x, y, x);
}

template <IsPack V>
ACTFN_FORMULA double select_by_type(double for_float, double for_double) {
  return sizeof(typename V::Value) == 4 ? for_float : for_double;
}

}  // namespace actfn::detail
