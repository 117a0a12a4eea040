// Arrays beyond the caches.
#include "support/repeated_input.hpp"

namespace test {
namespace {

TEST_CASE("Arrays too large for the caches have the bits of small ones", "[bits]") {
  if (get_sample_divisor() > 1) SKIP("a sample divisor would make the array fit in the cache");
  constexpr std::size_t bytes = 36 << 20;
  Random random(1);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return s.kind == Kind::value && s.route == Route::direct; })) {
    const auto check_row_length = [&](std::size_t length) {
      const std::size_t repeats = bytes / get_format(op.type).bytes / length;
      check_repeated_input(op, make_ordinary_input(op, {1, length}, random), repeats, false);
    };
    if (is_named(op, "sigmoid") || is_named(op, "softmax")) check_row_length(1001);
    if (is_named(op, "softmax") && op.tier == Tier::accurate) check_row_length(100'001);
  }
}

// AddressSanitizer detects the failure, so this test also runs at the sample divisor of that build.
TEST_CASE("A large, misaligned output of rows that fill a block reads nothing beyond it", "[memory]") {
  const OperatorInfo* op = find_operator({"softmax"}, Type::float32, Kind::value);
  if (get_sample_divisor() > 8) SKIP("needs a sample divisor of at most 8");
  Random random(4);
  check_repeated_input(*op, make_ordinary_input(*op, {1, 1024}, random), 8192, false);
}

}  // namespace
}  // namespace test
