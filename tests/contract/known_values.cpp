// Textbook values, and inputs on which other libraries have had bugs. The values were computed with mpmath at 80
// digits, so they are independent of the references of the other tests.
#include <algorithm>
#include <optional>

#include "support/check.hpp"

namespace test {
namespace {

struct KnownValue {
  const char* function;
  Kind kind;
  std::optional<Type> type;  // empty: every type
  Values x;
  Values expected;
  double ulps;  // zeros, infinities and NaN must be exact in any case
  const char* description = "";
  Parameters parameters = {};
  std::size_t rows = 1;
};

constexpr auto any = std::nullopt;
constexpr auto f32 = Type::float32;
constexpr auto f64 = Type::float64;
constexpr auto f16 = Type::float16;
constexpr auto bf16 = Type::bfloat16;
constexpr auto value = Kind::value;
constexpr auto derivative = Kind::derivative;
constexpr auto backward = Kind::backward;  // with dy = 1
constexpr double nan = not_a_number;

// clang-format off
std::vector<KnownValue> make_known_values() {
  return {
      {"sigmoid", value, f64, {100}, {1}, 0},
      {"sigmoid", value, f64, {1, -56}, {0.73105857863000488, 4.7808928838854691e-25}, 4},
      {"tanh", value, f64, {-56, 50}, {-1, 1}, 0},
      {"tanh", value, f64, {1}, {0.76159415595576489}, 4},
      {"step", value, any, {-1, 0, 1}, {0, 1, 1}, 0},
      {"relu", value, any, {-2, -1, 0, 1, 6}, {0, 0, 0, 1, 6}, 0},
      {"leaky_relu", value, any, {-10, 5}, {-1, 5}, 0, "", {0.1}},
      {"leaky_relu", value, any, {-5}, {-1}, 0, "", {0.2}},
      {"linear", value, any, {-3.5}, {-3.5}, 0},
      {"softmax", value, f32, {1, 2, 3}, {0.0900305732, 0.244728471, 0.665240956}, 8},

      {"sigmoid", value, f32, {-18}, {1.52299795e-8}, 4, "a fit with only absolute accuracy goes negative"},
      {"sigmoid", value, f32, {89}, {1}, 0, "exp overflows, then inf / inf"},
      {"sigmoid", value, f32, {-90}, {8.19401262e-40}, 4, "a subnormal result is flushed"},
      {"tanh", value, f32, {8.51089}, {0.999999919}, 4, "the result is above 1"},
      {"sigmoid", derivative, f32, {17}, {4.13993738e-8}, 8, "y (1 - y) cancels"},
      {"sigmoid", derivative, f64, {37}, {8.5330476257440643e-17}, 8, "y (1 - y) cancels"},
      {"relu", value, any, {nan}, {nan}, 0, "max does not propagate NaN"},
      {"step", value, any, {nan}, {nan}, 0, "a comparison does not propagate NaN"},
      {"leaky_relu", derivative, any, {-5}, {0}, 0, "the gradient leaks", {0}},
      {"leaky_relu", backward, any, {-1, 1}, {-2, 1}, 0, "the output has lost the sign", {-2}},
      {"softmax", value, f64, Values(1026, 0), Values(1026, 1.0 / 513), 8, "odd widths fail with several rows", {}, 2},
      {"softmax", value, f32, {0, 0, -1e30}, {0.5, 0.5, 0}, 8, "a clamped exp leaves nonzero probabilities"},
      {"softmax", value, f32, {3e38, 2e38}, {1, 0}, 8, "scaling first overflows", {0.5}},
      {"softmax", value, any, {-infinity, -infinity}, {0, 0}, 0, "a masked row gives NaN"},
      {"softmax", value, any, {-infinity, nan}, {nan, nan}, 0, "the shortcut for a masked row hides NaN"},
      {"gelu", value, any, {infinity, -infinity}, {infinity, 0}, 0, "inf * 0"},
      {"silu", value, any, {infinity, -infinity}, {infinity, 0}, 0, "inf * 0"},
      {"gelu", value, f32, {-5}, {-1.43325786e-6}, 8, "1 + erf cancels"},
      {"gelu_tanh", value, f32, {10.6}, {10.6000004}, 4, "inf / inf in vector lanes"},
      {"softplus", value, f32, {100}, {100}, 4, "exp overflows"},
      {"elu", value, f32, {-1e-8}, {-9.99999989e-9}, 4, "exp(x) - 1 cancels"},
      {"elu", derivative, f32, {-20}, {2.06115362e-9}, 8, "y + 1 cancels"},
      {"log_softmax", value, f32, {20, 0}, {-2.06115362e-9, -20}, 8, "the maximum entry rounds to 0"},
      // The known value has 12 digits, which is 9,000 ULP.
      {"log_softmax", backward, f64, {0.1, 0.9}, {0.379948962255, -0.379948962255}, 9000, "treated as elementwise"},
      {"tanh_shrink", value, f32, {0x1p-10}, {3.10440739e-10}, 4, "x - tanh x cancels"},
      {"tanh_shrink", derivative, f32, {0x1.6dcf32p-3}, {0.0312378127797}, 8, "the square doubles the error of tanh"},
      {"softplus", value, f32, {-87}, {1.64581143e-38}, 4, "half of the result is subnormal, and may be flushed"},
      {"celu", value, f32, {-1e-8}, {-9.99999989e-9}, 4, "exp(x) - 1 cancels"},
      {"softmax", value, f16, Values(4096, 1), Values(4096, 0x1p-12), 0, "the sum stalls in 16 bits"},
      {"gelu_tanh", derivative, f16, {256}, {1}, 0, "the cube overflows"},
      {"sigmoid", value, bf16, {5.75, 6}, {0.99609375, 0.99609375}, 0, "the output is not monotonic"},
  };
}
// clang-format on

bool matches(const KnownValue& known, const OperatorInfo& op) {
  return is_named(op, known.function) && op.kind == known.kind && op.tier == Tier::accurate &&
         op.type == known.type.value_or(op.type);
}

// Under -ffast-math or flush-to-zero, the contract excludes some numbers.
bool is_representable(const KnownValue& known, const OperatorInfo& op) {
  const auto is_supported = [&](double x) {
    if (!std::isfinite(x)) return supports_infinities();
    return supports_subnormals() || x == 0 || std::abs(x) >= get_format(op.type).smallest_normal();
  };
  return std::ranges::all_of(known.x, is_supported) && std::ranges::all_of(known.expected, is_supported);
}

Failure compare_with_known_value(const KnownValue& known, const Format& format, Values actual) {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double expected = known.expected[i];
    const bool has_tolerance = std::isfinite(expected) && expected != 0 && std::isfinite(actual[i]);
    if (actual[i] == expected ||
        (has_tolerance && abs(Real(actual[i]) - expected) <= known.ulps * format.ulp(expected)))
      actual[i] = expected;
  }
  return add_context(find_difference(actual, known.expected), known.description);
}

TEST_CASE("Known inputs give their known values", "[known]") {
  Random random(1);
  for (const KnownValue& known : make_known_values()) {
    INFO(known.function << ": " << known.description);
    for (const OperatorInfo& op : select_operators([&](const OperatorInfo& s) { return matches(known, s); })) {
      if (!is_representable(known, op)) continue;
      const Format& format = get_format(op.type);
      Values x = known.x;
      for (double& input : x) input = format.round(input);
      TestInput test_input = make_test_input(op, {known.rows, x.size() / known.rows}, x, random, known.parameters);
      if (known.kind == backward) test_input.data[1].assign(x.size(), 1);

      const std::size_t output = op.operand_count - 1;
      check_on_all_backends(op, [&] {
        return compare_with_known_value(known, format, run(op, test_input, {MemoryLayout::GuardPage::after})[output]);
      });
      if (op.scalar != nullptr)
        CHECK(compare_with_known_value(known, format, run_scalars(op, test_input)[output]) == "");
      check_error_bounds(op, test_input);
    }
  }
}

TEST_CASE("The tail of a span uses the same maths as its body", "[known]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators([](auto& s) { return is_named(s, "sigmoid") && s.kind == value; })) {
    const auto compute_outputs = [&](std::size_t length) {
      return run(op, make_test_input(op, {1, length}, Values(length, get_format(op.type).round(0.2)), random))[1];
    };
    check_on_all_backends(op, [&] {
      Failure failure;
      for (const std::size_t length : make_sizes_between(1, 70))
        failure += find_difference(compute_outputs(length), Values(length, compute_outputs(1)[0]));
      return failure;
    });
  }
}

}  // namespace
}  // namespace test
