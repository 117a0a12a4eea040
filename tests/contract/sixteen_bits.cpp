// The 16-bit formats, on all 65,536 inputs.
#include <algorithm>

#include "support/check.hpp"

namespace test {
namespace {

bool is_16_bit(const OperatorInfo& op) { return is_built_in(op) && get_format(op.type).is_16_bit(); }

TEST_CASE("Every 16-bit input gives a value and a derivative within one ULP", "[16-bit]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators([](auto& s) { return is_16_bit(s) && s.operand_count == 2; })) {
    const Values x = make_all_values(get_format(op.type), get_sample_divisor() | 1);
    check_error_bounds(op, make_test_input(op, {1, x.size()}, x, random));
  }
}

TEST_CASE("16-bit sigmoid and tanh are monotonic", "[16-bit]") {
  Random random(2);
  const auto is_monotonic = [](const OperatorInfo& op) {
    return is_16_bit(op) && op.kind == Kind::value && (is_named(op, "sigmoid") || is_named(op, "tanh"));
  };
  for (const OperatorInfo& op : select_operators(is_monotonic)) {
    Values x = make_all_values(get_format(op.type), get_sample_divisor() | 1);
    std::erase_if(x, [](double t) { return std::isnan(t); });
    std::ranges::sort(x);
    const TestInput test_input = make_test_input(op, {1, x.size()}, x, random);
    check_on_all_backends(op, [&] {
      const Values y = run(op, test_input)[1];
      const auto sorted = static_cast<std::size_t>(std::ranges::is_sorted_until(y) - y.begin());
      return sorted == y.size() ? "" : "is not monotonic at x = " + std::to_string(x[sorted]);
    });
  }
}

TEST_CASE("A 16-bit result is rounded once, to nearest even", "[16-bit]") {
  Random random(3);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return is_16_bit(s) && is_named(s, "leaky_relu") && s.kind == Kind::value; })) {
    // These products are exact in float, and many are ties, subnormal or too large in 16 bits.
    const Format& format = get_format(op.type);
    const Values x = make_all_values(format, get_sample_divisor() | 1);
    for (const double slope : {1.5, 0.3125}) {
      Values expected = x;
      for (double& y : expected) y = y > 0 ? y : format.round(y * slope);
      const TestInput test_input = make_test_input(op, {1, x.size()}, x, random, {slope});
      check_on_all_backends(op, [&] {
        Values actual = run(op, test_input)[1];
        for (std::size_t i = 0; i < actual.size(); ++i) {
          const bool is_flushed =
              !supports_subnormals() && std::abs(expected[i]) <= format.get_compute_format().smallest_normal();
          if (actual[i] == expected[i] || is_flushed) actual[i] = expected[i];
        }
        return find_difference(actual, expected);
      });
    }
  }
}

}  // namespace
}  // namespace test
