#include <actfn/activation.hpp>
#include <actfn/transform.hpp>
#include <array>
#include <tuple>

#include "api/common.hpp"
#include "reference/exact_maths.hpp"

namespace test {
namespace {

// Checks that a one-argument formula is within four ULP of its reference, on every kind of input.
template <class T>
void check_formula(Type type, auto formula, const std::function<ExpectedValue(double)>& reference) {
  const Precision precision(type, Tier::accurate);
  Random random(1);
  Values inputs = make_varied_values(precision.storage_format(), scale_sample_count(20'000), random);
  std::ranges::copy(make_special_values(precision.storage_format()), std::back_inserter(inputs));
  const std::vector<T> x(inputs.begin(), inputs.end());
  std::vector<Bound> bounds;
  for (const double input : inputs) {
    ExpectedValue expected_value = std::isnan(input) ? expected_nan : reference(input);
    if (std::isfinite(input) && input != 0) expected_value.error = precision.ulps(4, expected_value.value);
    bounds.push_back(precision.bound(expected_value));
  }
  for_each_backend([&] {
    std::vector<T> y(x.size());
    actfn::transform(x, y, formula);
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (!bounds[i].contains(static_cast<double>(y[i]))) FAIL("x = " << x[i] << " gives " << y[i]);
    }
    SUCCEED();
  });
}

TEST_CASE("exp in a formula is accurate, through overflow and underflow", "[formulas]") {
  const auto formula = [](auto x) { return exp(x); };
  const auto reference = [](double x) { return ExpectedValue{exact::exp(to_real(x))}; };
  check_formula<float>(Type::float32, formula, reference);
  check_formula<double>(Type::float64, formula, reference);
}

TEST_CASE("log in a formula is accurate, and has the special values of std::log", "[formulas]") {
  const auto formula = [](auto x) { return actfn::log(x); };
  const auto reference = [](double x) {
    return x <= 0 || std::isinf(x) ? make_exact_value(std::log(x)) : ExpectedValue{exact::log(x)};
  };
  check_formula<float>(Type::float32, formula, reference);
  check_formula<double>(Type::float64, formula, reference);
}

TEST_CASE("Arithmetic in a formula is IEEE, with one rounding an operation", "[formulas]") {
  const Floats a = make_ordinary_floats(1000, 1);
  const Floats b = make_ordinary_floats(1000, 2);
  Floats expected;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const volatile float product = a[i] * b[i];
    expected.push_back((product - a[i]) / b[i] + std::sqrt(std::abs(a[i])));
  }
  for_each_backend([&] {
    Floats y(a.size());
    actfn::transform(a, b, y, [](auto p, auto q) { return (p * q - p) / q + sqrt(abs(p)); });
    CHECK(y == expected);
  });
}

TEST_CASE("A formula may capture values", "[formulas]") {
  const float gain = 3;
  const double floor = -1;
  const int step = 2;
  Floats y{-4, 0.5f};
  actfn::transform(y, y, [=, &step](auto x) { return actfn::max(gain * x, floor) + step; });
  CHECK(y == Floats{1, 3.5f});
}

TEST_CASE("Several outputs are returned as a pair, a tuple or an array", "[formulas]") {
  const Floats x{1, 2};
  Floats p(2);
  Floats q(2);
  Floats r(2);
  actfn::transform(x, p, q, r, [](auto t) { return std::tuple{t + 1, -t, t * t}; });
  CHECK((p == Floats{2, 3} && q == Floats{-1, -2} && r == Floats{1, 4}));
  // Each output is written only after every input has been read.
  actfn::transform(p, q, q, p, [](auto s, auto t) { return std::array{s, t}; });
  CHECK((p == Floats{-1, -2} && q == Floats{2, 3}));
}

struct Doubled {
  constexpr auto value(auto x) const { return 2 * x; }
  constexpr auto derivative(auto) const { return 2; }
  constexpr auto derivative_from_output(auto) const { return 2.0; }
};

TEST_CASE("A formula may return a plain number, and may work from its output", "[formulas]") {
  constexpr actfn::Activation<Doubled> doubled{};
  STATIC_REQUIRE((doubled(1.5f) == 3 && doubled.derivative(1.5) == 2));
  Floats dx(2);
  doubled.backward_from_output(Floats{7, 8}, Floats{1, -3}, dx);
  CHECK(dx == Floats{2, -6});
}

}  // namespace
}  // namespace test
