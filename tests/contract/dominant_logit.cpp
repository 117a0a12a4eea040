// Contract 1 and 2 for gradients that cancel or overflow when they are computed by their textbook formulas.
#include <algorithm>

#include "reference/exact_maths.hpp"
#include "support/check.hpp"

namespace test {
namespace {

constexpr double one_hot_max_ulps = 32;

// The accurate gradients of softmax and log_softmax that take x and store their result.
bool is_gradient_from_logits(const OperatorInfo& op) {
  return has_temperature(op) && op.kind == Kind::backward && op.tier == Tier::accurate;
}

// One shape for each algorithm of the engine, with and without chunks.
std::vector<Shape> make_shapes(const OperatorInfo& op) {
  std::vector<Shape> shapes{{1, 1}, {1, 2}, {2, 13}, {70, 3}, {41, 37}, {9, 70}, {2, 4500}};
  if (op.layout == Layout::any_axis) {
    shapes.insert(shapes.end(), {{3, 5, 7, 3}, {1, 3, 150, 3}, {1, 70, 5, 3}, {1, 1100, 5, 3}});
    if (get_sample_divisor() <= 8) shapes.push_back({1, 140, 130, 3});
  }
  return shapes;
}

// Returns the exact gradient of one row for dy = weight at `hot_index` and 0 elsewhere, without cancellation.
std::vector<Real> compute_one_hot_gradient(const Values& x, std::size_t hot_index, double weight, bool is_logarithm) {
  const double row_max = *std::ranges::max_element(x);
  std::vector<Real> exps;
  Real other_sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    exps.push_back(exact::exp(Real(x[i]) - row_max));
    if (i != hot_index) other_sum = other_sum + exps[i];
  }
  const Real sum = other_sum + exps[hot_index];
  const Real factor = is_logarithm ? Real(weight) : weight * exps[hot_index] / sum;
  std::vector<Real> gradient;
  for (std::size_t i = 0; i < x.size(); ++i) gradient.push_back(factor * (i == hot_index ? other_sum : -exps[i]) / sum);
  return gradient;
}

TEST_CASE("With a one-hot dy, every entry of a gradient keeps its sign and is within 32 ULP", "[softmax]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_gradient_from_logits)) {
    const Precision precision(op);
    const Format& format = precision.storage_format();
    const std::size_t dy_operand = op.operand_count - 2;
    for (const Shape& shape : make_shapes(op)) {
      Values x = make_ordinary_values(format, shape.size(), random);
      std::vector<std::size_t> hot_indices;
      for (std::size_t row = 0; row < shape.rows(); ++row) {
        const auto max_index = static_cast<std::size_t>(random() % shape.length);
        x[row * shape.length + max_index] = format.round(static_cast<double>(random() % 9000) / 100);
        hot_indices.push_back(row % 4 == 3 ? static_cast<std::size_t>(random() % shape.length) : max_index);
      }
      TestInput test_input = make_test_input(op, shape, x, random);
      test_input.offset = static_cast<std::ptrdiff_t>(shape.length);  // every key is visible
      for (std::size_t input = 1; input <= dy_operand; ++input) std::ranges::fill(test_input.data[input], 0);

      std::vector<Bound> bounds(shape.size());
      for (std::size_t row = 0; row < shape.rows(); ++row) {
        const double weight = row % 2 == 0 ? 3 : -1;
        test_input.data[dy_operand][shape.index(row, hot_indices[row])] = weight;
        const auto begin = x.begin() + static_cast<std::ptrdiff_t>(row * shape.length);
        const std::vector<Real> gradient =
            compute_one_hot_gradient({begin, begin + static_cast<std::ptrdiff_t>(shape.length)}, hot_indices[row],
                                     weight, is_named(op, "log_softmax"));
        for (std::size_t i = 0; i < shape.length; ++i) {
          const Real& value = gradient[i];
          const Interval same_sign = value < 0 ? Interval{-infinity, 0} : Interval{0, infinity};
          ExpectedValue expected_value{value, value == 0 ? Real(0) : precision.ulps(one_hot_max_ulps, value),
                                       same_sign};
          // With flush-to-zero, a probability may be flushed although its product with dy is normal.
          if (!supports_subnormals() && abs(value) < 8 * precision.compute_format().smallest_normal())
            expected_value.error = abs(value);
          bounds[shape.index(row, i)] = precision.bound(expected_value);
        }
      }
      check_on_all_backends(op, [&]() -> Failure {
        const Values dx = run(op, test_input)[dy_operand + 1];
        const auto mismatch = std::ranges::mismatch(bounds, dx, &Bound::contains).in2;
        if (mismatch == dx.end()) return {};
        return describe(test_input) + ": dx[" + std::to_string(mismatch - dx.begin()) + "] is outside its bound";
      });
    }
  }
}

TEST_CASE("A gradient is finite where the sums of dy and the result are", "[softmax]") {
  Random random(2);
  const auto takes_dy = [](const OperatorInfo& op) {
    return is_named(op, "softmax") && (op.kind == Kind::backward || op.kind == Kind::backward_from_output);
  };
  for (const OperatorInfo& op : select_operators(takes_dy)) {
    const Format& format = get_format(op.type);
    for (const Shape& shape : {Shape{1, 2}, Shape{40, 2}, Shape{2, 70}}) {
      for (const double first_logit : {0.0, 0.25, 2.25}) {
        // dy - sum y dy overflows at the second element.
        Values x(shape.size(), -200);
        for (std::size_t row = 0; row < shape.rows(); ++row)
          x[row * shape.length] = first_logit, x[row * shape.length + 1] = 0;
        TestInput test_input = make_test_input(op, shape, x, random);
        for (std::size_t i = 0; i < shape.size(); ++i) {
          const std::size_t column = i % shape.length;
          test_input.data[1][i] = column == 0 ? format.largest() : column == 1 ? -format.largest() : 0;
        }
        check_error_bounds(op, test_input);
      }
    }
  }
}

TEST_CASE("log_softmax is finite where only the undivided difference of two logits overflows", "[softmax]") {
  Random random(3);
  for (const OperatorInfo& op : select_operators([](auto& s) { return has_temperature(s) && s.kind == Kind::value; })) {
    if (is_named(op, "masked_softmax")) continue;  // its reference forms x + temperature mask, which may overflow
    const Format& format = get_format(op.type);
    for (const Shape& shape : {Shape{1, 2}, Shape{40, 2}, Shape{2, 70}}) {
      Values x(shape.size());
      for (std::size_t i = 0; i < x.size(); ++i)
        x[i] = format.round((i % shape.length == 0 ? 0.6 : -0.6) * format.largest());
      for (const double temperature : {1.5, 4.0})
        check_error_bounds(op, make_test_input(op, shape, x, random, {temperature}));
    }
  }
}

}  // namespace
}  // namespace test
