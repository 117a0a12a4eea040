// Seeded properties that need no reference, and so would catch a mistake that the library and a reference shared.
#include <algorithm>
#include <numeric>

#include "support/check.hpp"

namespace test {
namespace {

const Format& double_format = get_format(Type::float64);

const OperatorInfo& get_double_operator(const char* function, Kind kind = Kind::value) {
  return *find_operator({function}, Type::float64, kind);
}

Values compute_outputs(const OperatorInfo& op, const Values& x) {
  Random unused;
  return run(op, make_test_input(op, {1, x.size()}, x, unused))[1];
}

Values map_values(Values values, const std::function<double(double)>& f) {
  std::ranges::transform(values, values.begin(), f);
  return values;
}

Failure find_difference_above(const Values& a, const Values& b, double tolerance) {
  Values adjusted = a;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i])) return "element " + std::to_string(i) + " is NaN";
    if (std::abs(a[i] - b[i]) <= tolerance) adjusted[i] = b[i];
  }
  return find_difference(adjusted, b);
}

TEST_CASE("Each function has its symmetry", "[properties]") {
  // f(x) + sign f(-x) = constant + slope x
  const struct {
    const char* function;
    double sign, constant, slope;
  } symmetries[] = {{"sigmoid", 1, 1, 0},   {"hard_sigmoid", 1, 1, 0}, {"tanh", 1, 0, 0},
                    {"softsign", 1, 0, 0},  {"hard_tanh", 1, 0, 0},    {"relu", -1, 0, 1},
                    {"silu", -1, 0, 1},     {"gelu", -1, 0, 1},        {"gelu_tanh", -1, 0, 1},
                    {"softplus", -1, 0, 1}, {"log_sigmoid", -1, 0, 1}, {"hard_swish", -1, 0, 1}};
  Random random(1);
  for (const auto& symmetry : symmetries) {
    const OperatorInfo& op = get_double_operator(symmetry.function);
    const Values x = make_ordinary_values(double_format, scale_sample_count(2000), random);
    check_on_all_backends(op, [&] {
      Values sum = compute_outputs(op, x);
      const Values mirrored = compute_outputs(op, map_values(x, std::negate<>()));
      for (std::size_t i = 0; i < x.size(); ++i) sum[i] += symmetry.sign * mirrored[i];
      return find_difference_above(sum, map_values(x, [&](double t) { return symmetry.constant + symmetry.slope * t; }),
                                   2e-14);
    });
  }
}

TEST_CASE("No bit pattern takes a bounded function out of its range", "[properties]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators([](auto& s) { return is_built_in(s) && s.kind == Kind::value; })) {
    const Format& format = get_format(op.type);
    const Interval range = Reference(op.function, {}, Precision(op)).traits().range;
    Values x = make_varied_values(format, scale_sample_count(20'000), random);
    std::erase_if(x, [](double t) { return std::isnan(t); });
    check_on_all_backends(op, [&] {
      const auto is_inside = [&](double y) { return y >= format.round(range.low) && y <= format.round(range.high); };
      return std::ranges::all_of(compute_outputs(op, x), is_inside) ? "" : "an output is outside the function's range";
    });
  }
}

TEST_CASE("Derivatives agree with finite differences", "[properties]") {
  constexpr double step = 0x1p-20;
  Random random(3);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return is_built_in(s) && s.type == Type::float64 && s.kind == Kind::value; })) {
    // The predefined objects have their kinks at multiples of 1/2.
    Values x = make_ordinary_values(double_format, scale_sample_count(2000), random);
    std::erase_if(x, [&](double t) {
      return std::abs(t - std::round(2 * t) / 2) < 2 * step || (is_named(op, "exponential") && t > 4);
    });
    check_on_all_backends(op, [&] {
      Values finite_differences = compute_outputs(op, map_values(x, [](double t) { return t + step; }));
      const Values lower_outputs = compute_outputs(op, map_values(x, [](double t) { return t - step; }));
      for (std::size_t i = 0; i < x.size(); ++i)
        finite_differences[i] = (finite_differences[i] - lower_outputs[i]) / (2 * step);
      return find_difference_above(compute_outputs(get_double_operator(op.function, Kind::derivative), x),
                                   finite_differences, 1e-7);
    });
  }
}

TEST_CASE("Gradients along a row agree with finite differences", "[properties]") {
  constexpr double step = 0x1p-20;
  Random random(4);
  for (const OperatorInfo& op : select_operators([](auto& s) {
         return s.family == Family::softmax && s.type == Type::float64 && s.kind == Kind::backward;
       })) {
    const TestInput test_input = make_ordinary_input(op, {1, 11}, random);
    const auto compute_perturbed_loss = [&](std::size_t i, double delta) {
      Values x = test_input.data[0];
      x[i] += delta;
      const Values y = compute_outputs(get_double_operator(op.function), x);
      return std::inner_product(y.begin(), y.end(), test_input.data[1].begin(), 0.0);
    };
    check_on_all_backends(op, [&] {
      Values finite_differences;
      for (std::size_t i = 0; i < 11; ++i)
        finite_differences.push_back((compute_perturbed_loss(i, step) - compute_perturbed_loss(i, -step)) / (2 * step));
      return find_difference_above(run(op, test_input)[2], finite_differences, 1e-6);
    });
  }
}

TEST_CASE("Softmax sums to one, and does not change when the logits are shifted", "[properties]") {
  Random random(5);
  for (const OperatorInfo& op : select_operators([](auto& s) {
         return is_named(s, "softmax") && s.kind == Kind::value && !get_format(s.type).is_16_bit();
       })) {
    const Format& format = get_format(op.type);
    const double tolerance = op.tier == Tier::fast ? Precision::fast_error : 8 * format.epsilon();
    for (std::size_t iteration = 0; iteration < scale_sample_count(100); ++iteration) {
      // On a grid of 1/256, the shifted logits are exact in float and double.
      const Values x = map_values(make_ordinary_values(format, 1 + static_cast<std::size_t>(random() % 500), random),
                                  [](double t) { return std::round(t * 256) / 256; });
      const double shift = static_cast<double>(random() % 20'000) - 10'000;
      check_on_all_backends(op, [&]() -> Failure {
        const Values y = compute_outputs(op, x);
        if (abs(std::accumulate(y.begin(), y.end(), Real(0)) - 1) > tolerance) return "does not sum to one";
        return find_difference_above(compute_outputs(op, map_values(x, [&](double t) { return t + shift; })), y,
                                     2 * tolerance);
      });
    }
  }
}

}  // namespace
}  // namespace test
