// Runs each primitive of the selected back end on known lanes, and compares it with the scalar definition.
#include <actfn/detail/simd/dispatch.hpp>
#include <actfn/detail/simd/float16_conversion.hpp>
#include <cstring>
#include <limits>

#include "operators/operator_info.hpp"

namespace test::library {
namespace {

namespace detail = actfn::detail;

template <class B, class T>
class PrimitiveTester {
  using Reg = typename B::template Reg<T>;
  using Bits = detail::Bits<T>;
  static constexpr std::size_t lane_count = Reg::lane_count;
  static constexpr std::size_t quad_size = 16 / sizeof(T);
  static constexpr T sentinel = 99;

 public:
  explicit PrimitiveTester(PrimitiveReport& report) : report_(report) {
    // Multiples of 1/8, so that sums and products are exact. Lanes of a are less than, equal to and greater than b's.
    for (std::size_t i = 0; i < lane_count; ++i) {
      a_[i] = static_cast<T>(i * 5 % 16) * T{0.375} - T{2.5};
      b_[i] = i % 3 == 1 ? a_[i] : static_cast<T>(i * 7 % 16) * T{0.5} - T{1.75};
      c_[i] = static_cast<T>(i) + T{0.25};
    }
  }

  void test_all() {
    test_arithmetic();
    test_comparisons();
    test_bit_operations();
    test_memory();
    test_optional_primitives();
    if constexpr (lane_count > 1) test_shuffles();
    if constexpr (sizeof(T) == 4) test_float_primitives();
  }

 private:
  static Bits to_bits(T x) { return detail::to_bits(x); }

  void record(const char* name, bool has_passed) {
    ++report_.check_count;
    if (!has_passed && report_.first_failure == nullptr) report_.first_failure = name;
  }

  // get_expected(i) returns lane i as a T, or its bits.
  template <class GetExpected>
  void expect(const char* name, const Reg& actual, const GetExpected& get_expected) {
    Bits lanes[lane_count];
    std::memcpy(lanes, &actual.raw, sizeof lanes);
    bool are_equal = true;
    for (std::size_t i = 0; i < lane_count; ++i) {
      if constexpr (std::is_same_v<decltype(get_expected(i)), Bits>) {
        are_equal &= lanes[i] == get_expected(i);
      } else {
        are_equal &= detail::from_bits<T>(lanes[i]) == get_expected(i);
      }
    }
    record(name, are_equal);
  }

  template <class Mask, class Predicate>
  void expect_mask(const char* name, const Mask& mask, const Predicate& predicate) {
    expect(name, B::select(mask, c(), a()), [&](std::size_t i) { return predicate(i) ? c_[i] : a_[i]; });
  }

  Reg a() const { return B::load(&a_[0]); }
  Reg b() const { return B::load(&b_[0]); }
  Reg c() const { return B::load(&c_[0]); }
  static Reg broadcast(T x) { return B::template broadcast<Reg>(x); }

  void test_arithmetic() {
    expect("load", a(), [&](std::size_t i) { return a_[i]; });
    expect("broadcast", broadcast(3), [](std::size_t) { return T{3}; });
    expect("optimization_barrier", B::optimization_barrier(a()), [&](std::size_t i) { return a_[i]; });
    expect("add", B::add(a(), b()), [&](std::size_t i) { return a_[i] + b_[i]; });
    expect("subtract", B::subtract(a(), b()), [&](std::size_t i) { return a_[i] - b_[i]; });
    expect("multiply", B::multiply(a(), b()), [&](std::size_t i) { return a_[i] * b_[i]; });
    const Reg product = B::optimization_barrier(B::multiply(a(), c()));
    expect("divide", B::divide(product, c()), [&](std::size_t i) { return a_[i]; });
    expect("sqrt", B::sqrt(B::optimization_barrier(B::multiply(c(), c()))), [&](std::size_t i) { return c_[i]; });
    expect("min_propagate_nan", B::min_propagate_nan(a(), b()),
           [&](std::size_t i) { return a_[i] < b_[i] ? a_[i] : b_[i]; });
    expect("max_propagate_nan", B::max_propagate_nan(a(), b()),
           [&](std::size_t i) { return a_[i] < b_[i] ? b_[i] : a_[i]; });
  }

  void test_comparisons() {
    const auto is_less = B::less(a(), b());
    const auto is_equal = B::equal(a(), b());
    const auto is_less_or_equal = B::less_equal(a(), b());
    expect_mask("less, select", is_less, [&](std::size_t i) { return a_[i] < b_[i]; });
    expect_mask("less_equal", is_less_or_equal, [&](std::size_t i) { return a_[i] <= b_[i]; });
    expect_mask("equal", is_equal, [&](std::size_t i) { return a_[i] == b_[i]; });
    expect_mask("invert", B::invert(is_less), [&](std::size_t i) { return a_[i] >= b_[i]; });
    expect_mask("bit_or of masks", B::bit_or(is_less_or_equal, is_equal),
                [&](std::size_t i) { return a_[i] <= b_[i]; });
    expect_mask("bit_and of masks", B::bit_and(is_less_or_equal, is_equal),
                [&](std::size_t i) { return a_[i] == b_[i]; });
    record("any of no lane", !B::any(B::less(a(), a())));
    for (const T lane : c_) record("any of one lane", B::any(B::equal(c(), broadcast(lane))));
    record("all of every lane", B::all(B::equal(a(), a())));
    for (const T lane : c_) record("all but one lane", !B::all(B::invert(B::equal(c(), broadcast(lane)))));
#ifndef __FAST_MATH__
    const Reg nan = broadcast(std::numeric_limits<T>::quiet_NaN());
    record("comparisons with NaN",
           !B::any(B::less(nan, a())) && !B::any(B::less_equal(a(), nan)) && !B::any(B::equal(nan, nan)));
    const Reg min = B::min_propagate_nan(nan, a());
    const Reg max = B::max_propagate_nan(nan, a());
    record("min_propagate_nan of NaN", !B::any(B::equal(min, min)));
    record("max_propagate_nan of NaN", !B::any(B::equal(max, max)));
#endif
  }

  void test_bit_operations() {
    expect("bit_and", B::bit_and(a(), c()), [&](std::size_t i) -> Bits { return to_bits(a_[i]) & to_bits(c_[i]); });
    expect("bit_or", B::bit_or(a(), c()), [&](std::size_t i) -> Bits { return to_bits(a_[i]) | to_bits(c_[i]); });
    expect("bit_xor", B::bit_xor(a(), c()), [&](std::size_t i) -> Bits { return to_bits(a_[i]) ^ to_bits(c_[i]); });
    // These lanes have low bits, so the sum carries across the middle of a 64-bit lane.
    const Reg shifted = B::template shift_right<19>(a());
    expect("shift_right", shifted, [&](std::size_t i) -> Bits { return to_bits(a_[i]) >> 19; });
    expect("shift_left", B::template shift_left<5>(shifted),
           [&](std::size_t i) -> Bits { return to_bits(a_[i]) >> 19 << 5; });
    expect("add_bits", B::add_bits(shifted, shifted),
           [&](std::size_t i) -> Bits { return (to_bits(a_[i]) >> 19) * 2; });
  }

  void expect_stored(const char* name, const T* memory, std::size_t count) {
    bool are_equal = true;
    for (std::size_t i = 0; i <= lane_count; ++i) are_equal &= memory[i] == (i < count ? c_[i] : sentinel);
    record(name, are_equal);
  }

  void test_memory() {
    alignas(64) T memory[lane_count + 1];
    const auto reset = [&] {
      for (T& value : memory) value = sentinel;
      return &memory[0];
    };
    B::store(reset(), c());
    expect_stored("store", memory, lane_count);
    for (std::size_t count = 1; count <= lane_count; ++count) {
      expect("partial load", B::load(&c_[0], count), [&](std::size_t i) { return i < count ? c_[i] : 0; });
      B::store(reset(), c(), count);
      expect_stored("partial store", memory, count);
    }
    unsigned char bytes[lane_count];
    for (std::size_t i = 0; i < lane_count; ++i) bytes[i] = static_cast<unsigned char>(200 + i);
    expect("load_bytes_as_lanes", B::template load_bytes_as_lanes<Reg>(bytes),
           [&](std::size_t i) -> Bits { return bytes[i]; });
    if constexpr (B::has_nontemporal_stores) {
      B::store_nontemporal(reset(), c());
      B::fence_nontemporal_stores();
      expect_stored("store_nontemporal", memory, lane_count);
    }
  }

  template <std::size_t bytes = 8>
  void test_interleave() {
    if constexpr (bytes < sizeof(typename Reg::Raw)) {
      constexpr std::size_t group_size = bytes / sizeof(T);
      const auto get_expected = [&](std::size_t i, std::size_t parity) {
        return (i / group_size % 2 == 0 ? a_ : c_)[(i / group_size / 2 * 2 + parity) * group_size + i % group_size];
      };
      expect("interleave of even groups", B::template interleave<bytes, false>(a(), c()),
             [&](std::size_t i) { return get_expected(i, 0); });
      expect("interleave of odd groups", B::template interleave<bytes, true>(a(), c()),
             [&](std::size_t i) { return get_expected(i, 1); });
      test_interleave<2 * bytes>();
    }
  }

  void test_shuffles() {
    const auto get_zipped = [&](std::size_t i, std::size_t first) {
      return (i % 2 == 0 ? a_ : c_)[i / quad_size * quad_size + first + i % quad_size / 2];
    };
    expect("zip_low", B::zip_low(a(), c()), [&](std::size_t i) { return get_zipped(i, 0); });
    expect("zip_high", B::zip_high(a(), c()), [&](std::size_t i) { return get_zipped(i, quad_size / 2); });
    test_interleave();

    constexpr std::size_t stride = quad_size + 1;
    T memory[4 * stride];
    for (T& value : memory) value = sentinel;
    B::store_quads(&memory[0], stride, c());
    bool are_equal = true;
    for (std::size_t i = 0; i < 4 * stride; ++i) {
      const std::size_t lane = i / stride * quad_size + i % stride;
      are_equal &= memory[i] == (i % stride < quad_size && lane < lane_count ? c_[lane] : sentinel);
    }
    record("store_quads", are_equal);
    expect("load_quads", B::load_quads(&memory[0], stride), [&](std::size_t i) { return c_[i]; });
  }

  // Lane i is an index with the value 37 i + 64, of which a table uses the low bits.
  static Reg make_indices() {
    T indices[lane_count];
    for (std::size_t i = 0; i < lane_count; ++i)
      indices[i] = detail::from_bits<T>(to_bits(T{1}) + static_cast<Bits>(37 * i + 64));
    return B::load(&indices[0]);
  }

  void test_optional_primitives() {
    if constexpr (B::has_fma) {
      expect("mul_add", B::mul_add(a(), b(), c()), [&](std::size_t i) { return a_[i] * b_[i] + c_[i]; });
      expect("neg_mul_add", B::neg_mul_add(a(), b(), c()), [&](std::size_t i) { return c_[i] - a_[i] * b_[i]; });
      expect("mul_sub", B::mul_sub(a(), b(), c()), [&](std::size_t i) { return a_[i] * b_[i] - c_[i]; });
      constexpr T epsilon = std::numeric_limits<T>::epsilon();
      const Reg fused =
          B::mul_add(B::optimization_barrier(broadcast(1 + epsilon)), broadcast(1 - epsilon), broadcast(-1));
      expect("mul_add rounds once", fused, [](std::size_t) { return -epsilon * epsilon; });
    }
    if constexpr (B::has_scalef) {
      expect("scalef", B::scalef(a(), c()), [&](std::size_t i) { return a_[i] * static_cast<T>(1U << i); });
    }
    if constexpr (B::has_table_lookup) {
      constexpr std::size_t size = 128 / sizeof(T);
      T table[size];
      for (std::size_t i = 0; i < size; ++i) table[i] = static_cast<T>(i);
      expect("lookup_table", B::lookup_table(&table[0], make_indices()),
             [](std::size_t i) { return static_cast<T>(37 * i % size); });
    }
  }

  void test_float_primitives() {
    // The lanes of c have 8 significant bits at most, so both 16-bit formats hold them exactly.
    std::uint16_t high_halves[32];
    for (std::size_t i = 0; i < lane_count; ++i) high_halves[i] = static_cast<std::uint16_t>(to_bits(c_[i]) >> 16);
    expect("load_16_bit, widen_to_high_16_bits", B::widen_to_high_16_bits(B::load_16_bit(high_halves)),
           [&](std::size_t i) { return c_[i]; });
    for (std::size_t count = 1; count <= lane_count + 1; ++count) {
      std::uint16_t memory[32] = {};
      if (count <= lane_count) {
        expect("partial load_16_bit", B::widen_to_high_16_bits(B::load_16_bit(high_halves, count)),
               [&](std::size_t i) { return i < count ? c_[i] : 0; });
        B::store_16_bit(memory, B::narrow_high_16_bits(a()), count);
      } else {
        B::store_16_bit(memory, B::narrow_high_16_bits(a()));
      }
      bool are_equal = memory[lane_count] == 0;
      for (std::size_t i = 0; i < lane_count; ++i) are_equal &= memory[i] == (i < count ? to_bits(a_[i]) >> 16 : 0);
      record("store_16_bit, narrow_high_16_bits", are_equal);
    }
    if constexpr (B::has_float16_conversion) {
      std::uint16_t memory[lane_count];
      B::store_16_bit(memory, B::to_float16(c()));
      bool are_equal = true;
      for (std::size_t i = 0; i < lane_count; ++i)
        are_equal &= memory[i] == (to_bits(c_[i]) - detail::float16_rebias) >> 13;
      record("to_float16", are_equal);
      expect("from_float16", B::from_float16(B::load_16_bit(memory)), [&](std::size_t i) { return c_[i]; });
    }
    if constexpr (B::has_permute_8) {
      std::uint32_t table[8];
      for (std::size_t i = 0; i < 8; ++i) table[i] = to_bits(static_cast<T>(i));
      expect("permute_8", B::permute_8(table, make_indices()),
             [](std::size_t i) { return static_cast<T>(37 * i % 8); });
    }
    if constexpr (B::has_reciprocal_estimate) {
      const Reg error = B::subtract(B::multiply(B::estimate_reciprocal(c()), c()), broadcast(1));
      record("estimate_reciprocal", !B::any(B::less(broadcast(0x1p-28F), B::multiply(error, error))));
      expect("estimate_reciprocal of 1", B::estimate_reciprocal(broadcast(1)), [](std::size_t) { return T{1}; });
    }
    if constexpr (B::has_scalef) {
      expect("get_fraction", B::get_fraction(a()),
             [&](std::size_t i) { return a_[i] + 8 - static_cast<T>(static_cast<int>(a_[i] + 8)); });
      expect("reduce_to_nearest_half", B::reduce_to_nearest_half(B::add(c(), broadcast(0.125))),
             [](std::size_t) { return T{-0.125}; });
      expect("add_round_to_nearest", B::add_round_to_nearest(a(), broadcast(2)),
             [&](std::size_t i) { return a_[i] + 2; });
      expect("min_abs", B::min_abs(a(), broadcast(2)), [&](std::size_t i) {
        return a_[i] < -2 || a_[i] > 2 ? 2 : a_[i] < 0 ? -a_[i] : a_[i];
      });
    }
  }

  PrimitiveReport& report_;
  T a_[lane_count];
  T b_[lane_count];
  T c_[lane_count];
};

struct TestPrimitives {
  template <class B>
  void run(PrimitiveReport* report) const {
    report->isa = B::name;
    PrimitiveTester<B, float>(*report).test_all();
    PrimitiveTester<B, double>(*report).test_all();
  }
};

}  // namespace

PrimitiveReport test_primitives() {
  PrimitiveReport report{};
  detail::Backends::run_on(detail::Backends::get_index(), TestPrimitives{}, &report);
  return report;
}

}  // namespace test::library
