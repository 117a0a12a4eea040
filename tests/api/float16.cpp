#include <actfn/float16.hpp>
#include <actfn/sigmoid.hpp>
#include <bit>

#include "api/common.hpp"

namespace test {
namespace {

template <class Half>
void check_conversions(const Format& format) {
  STATIC_REQUIRE((sizeof(Half) == 2 && std::is_trivially_copyable_v<Half> && !std::is_convertible_v<float, Half>));
  const auto widen_to_double = [](Half half) { return static_cast<double>(static_cast<float>(half)); };
  Values actual;
  Values expected;
  for (unsigned bits = 0; bits <= 0xFFFF; ++bits) {
    actual.push_back(widen_to_double(Half::from_bits(static_cast<std::uint16_t>(bits))));
    expected.push_back(format.decode(bits));

    // The tie above each number, and its neighbours as a float and as a double: the last would be rounded twice by a
    // conversion that went through float.
    const double x = format.decode(bits);
    const double tie = x + std::copysign(std::isfinite(x) ? static_cast<double>(format.ulp(x)) / 2 : 0, x);
    for (const double direction : {-infinity, tie, infinity}) {
      const float single = std::nextafter(static_cast<float>(tie), static_cast<float>(direction));
      actual.insert(actual.end(),
                    {widen_to_double(Half(single)), widen_to_double(Half(std::nextafter(tie, direction)))});
      expected.insert(expected.end(),
                      {format.round(static_cast<double>(single)), format.round(std::nextafter(tie, direction))});
    }
  }
  CHECK(find_difference(actual, expected) == "");
}

TEST_CASE("float16 widens exactly, and narrows to nearest even", "[16-bit]") {
  check_conversions<actfn::float16>(get_format(Type::float16));
  STATIC_REQUIRE(actfn::float16(1.0f).bits == 0x3C00);
  STATIC_REQUIRE(actfn::float16::from_bits(0x7BFF) == 65504.0f);
}

TEST_CASE("bfloat16 widens exactly, and narrows to nearest even", "[16-bit]") {
  check_conversions<actfn::bfloat16>(get_format(Type::bfloat16));
  STATIC_REQUIRE(actfn::bfloat16(-2.0f).bits == 0xC000);
}

TEST_CASE("A NaN whose payload is all in its low bits stays a NaN", "[16-bit]") {
  const auto nan = std::bit_cast<float>(0x7F800001U);
  CHECK(std::isnan(static_cast<float>(actfn::float16(nan))));
  CHECK(std::isnan(static_cast<float>(actfn::bfloat16(nan))));
}

TEST_CASE("A 16-bit scalar gives a 16-bit result", "[16-bit]") {
  const actfn::bfloat16 y = actfn::sigmoid(actfn::bfloat16(6.0f));
  CHECK(static_cast<float>(y) == 0.99609375f);
}

}  // namespace
}  // namespace test
