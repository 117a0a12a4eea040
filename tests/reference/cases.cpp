#include "reference/cases.hpp"

#include <algorithm>
#include <sstream>

#include "reference/exact_maths.hpp"

namespace test {
namespace {

double get_mask(const AttentionCase& call, std::size_t index) {
  return call.mask.empty()
             ? 0
             : call.mask[get_broadcast_index({call.shape.begin(), call.shape.end()}, call.mask_shape, index)];
}

// Adds a term to what backward_add found in its output, or to 0.
ExpectedValue add_to_output(const Precision& precision, bool accumulates, double old_value, const ExpectedValue& term) {
  return accumulates ? precision.sum(make_exact_value(old_value), term) : term;
}

}  // namespace

Type get_type(const AttentionCase& call) {
  return call.form == AttentionForm::double_and_all    ? Type::float64
         : call.form == AttentionForm::bfloat16_window ? Type::bfloat16
                                                       : Type::float32;
}

std::size_t get_broadcast_index(std::vector<std::size_t> shape, const std::vector<std::size_t>& array_shape,
                                std::size_t index) {
  std::size_t result = 0;
  std::size_t stride = 1;
  for (auto extent = array_shape.rbegin(); extent != array_shape.rend(); ++extent, shape.pop_back()) {
    result += index % shape.back() % *extent * stride;
    stride *= *extent;
    index /= shape.back();
  }
  return result;
}

bool is_visible(const AttentionCase& call, std::size_t index) {
  const auto key = static_cast<std::ptrdiff_t>(index % call.shape[3]);
  const auto last_key = static_cast<std::ptrdiff_t>(index / call.shape[3] % call.shape[2]) + call.offset;
  return get_mask(call, index) != -infinity &&
         (!call.is_causal || (key <= last_key && key > last_key - static_cast<std::ptrdiff_t>(call.window)));
}

ExpectedCase compute_expected(const AttentionCase& call) {
  const Precision precision(get_type(call), Tier::accurate);
  const double epsilon = precision.compute_format().epsilon();
  const double underflow = precision.compute_format().smallest_normal();
  const std::size_t length = call.shape[3];
  const Real scale = precision.compute_format().round(call.scale);
  ExpectedCase expected;
  for (std::size_t first = 0; first < call.x.size(); first += length) {
    const double sink = call.sinks.empty() ? -infinity
                                           : call.sinks[get_broadcast_index({call.shape.begin(), call.shape.end() - 1},
                                                                            call.sink_shape, first / length)];
    std::vector<Real> y(length, to_real(-infinity));
    std::vector<Real> derivatives(length, scale);
    Real row_max = to_real(sink);
    Real magnitude = std::isinf(sink) ? 0 : std::abs(sink);  // of the terms that are rounded in a logit
    for (std::size_t i = 0; i < length; ++i) {
      if (!is_visible(call, first + i)) continue;
      Real logit = scale * call.x[first + i];
      if (call.cap != 0) {
        derivatives[i] = scale * 4 * exact::logistic(2 * logit / call.cap) * exact::logistic(-2 * logit / call.cap);
        magnitude = max(magnitude, abs(logit / call.cap));
        logit = call.cap * exact::hyperbolic_tangent(logit / call.cap);
      }
      y[i] = logit + get_mask(call, first + i);
      row_max = max(row_max, y[i]);
      magnitude = max(magnitude, abs(logit) + std::abs(get_mask(call, first + i)));
    }
    const Real sink_exp = std::isinf(sink) ? 0 : exact::exp(sink - row_max);
    Real sum = sink_exp;
    for (std::size_t i = 0; i < length; ++i)
      sum = sum + (y[i] = is_visible(call, first + i) ? exact::exp(y[i] - row_max) : 0);
    if (sum == 0) sum = 1;
    Real mean = 0;
    Real mean_magnitude = 0;
    for (std::size_t i = 0; i < length; ++i) {
      y[i] = y[i] / sum;
      mean = mean + y[i] * call.dy[first + i];
      mean_magnitude = mean_magnitude + y[i] * std::abs(call.dy[first + i]);
    }

    const double ulps = 8 + (call.cap != 0 ? 16 : 4) * static_cast<double>(magnitude);
    for (std::size_t i = 0; i < length; ++i) {
      const double dy = call.dy[first + i];
      ExpectedValue value{y[i], precision.ulps(ulps, y[i]) + underflow, {0, 1}};
      if (call.kind != Kind::value)
        value = {derivatives[i] * y[i] * (dy - mean),
                 (32 + 2 * ulps) * epsilon * derivatives[i] * y[i] * (std::abs(dy) + mean_magnitude) + 64 * underflow};
      expected.elements.push_back(add_to_output(precision, call.kind == Kind::backward_add, call.output[first + i],
                                                y[i] == 0 ? ExpectedValue{} : value));
    }
    if (call.kind != Kind::value && !call.sinks.empty()) {
      expected.rows.push_back(
          {-sink_exp / sum * mean, (32 + 2 * ulps) * epsilon * sink_exp / sum * mean_magnitude + 64 * underflow});
    }
  }
  return expected;
}

ExpectedCase compute_expected(const LossCase& call) {
  const Precision precision(call.type, Tier::accurate);
  const double tolerance = 32 * precision.compute_format().epsilon();
  const std::size_t class_count = call.shape[1];
  const std::size_t inner = call.shape[2] * call.shape[3];
  const std::size_t row_count = call.shape[0] * inner;
  const auto get_weight = [&](std::size_t c) { return call.weights.empty() ? 1 : call.weights[c]; };
  const auto is_ignored = [&](std::size_t row) {
    return !call.indices.empty() && call.indices[row] == call.ignore_index;
  };
  Real divisor = 0;
  for (std::size_t row = 0; row < row_count; ++row) {
    if (!is_ignored(row))
      divisor = divisor + (call.indices.empty() ? 1 : get_weight(static_cast<std::size_t>(call.indices[row])));
  }
  if (!call.is_mean || divisor == 0) divisor = 1;

  ExpectedCase expected{std::vector<ExpectedValue>(call.logits.size()), std::vector<ExpectedValue>(row_count), {}};
  for (std::size_t row = 0; row < row_count; ++row) {
    const auto get_index = [&](std::size_t c) { return (row / inner * class_count + c) * inner + row % inner; };
    std::vector<Real> targets(class_count, 0);
    std::size_t max_index = 0;
    Real other_exp_sum = 0;  // the sum of the exponentials of the other logits, relative to the largest
    Real target_sum = 0;
    for (std::size_t c = 0; c < class_count && !is_ignored(row); ++c) {
      const double target = call.indices.empty()                       ? call.soft_targets[get_index(c)]
                            : static_cast<int>(c) == call.indices[row] ? 1
                                                                       : 0;
      targets[c] = get_weight(c) * ((1 - Real(call.label_smoothing)) * target +
                                    Real(call.label_smoothing) / static_cast<double>(class_count));
      target_sum = target_sum + targets[c];
      if (call.logits[get_index(c)] > call.logits[get_index(max_index)]) max_index = c;
    }
    const auto get_distance = [&](std::size_t c) {
      return is_ignored(row) ? Real(0) : Real(call.logits[get_index(max_index)]) - call.logits[get_index(c)];
    };
    for (std::size_t c = 0; c < class_count; ++c)
      other_exp_sum = other_exp_sum + (c == max_index ? 0 : exact::exp(-get_distance(c)));

    const Real upstream = call.call == LossCall::gradient ? 1 / divisor : call.dlosses[row];
    Real loss = 0;
    for (std::size_t c = 0; c < class_count; ++c) {
      loss = loss + targets[c] * (get_distance(c) + exact::log1p(other_exp_sum));
      const Real p = exact::exp(-get_distance(c)) / (1 + other_exp_sum);
      // Without smoothing, the gradient at a dominant logit does not cancel.
      const bool is_dominant = c == max_index && other_exp_sum < 0.5 && call.label_smoothing == 0;
      const Real positive_term = is_dominant ? p * (target_sum - targets[c]) : p * target_sum;
      const Real negative_term = is_dominant ? targets[c] * other_exp_sum * p : targets[c];
      ExpectedValue gradient{upstream * (positive_term - negative_term),
                             tolerance * abs(upstream) * (positive_term + negative_term) +
                                 64 * precision.compute_format().smallest_normal()};
      if (is_ignored(row)) gradient = {};
      expected.elements[get_index(c)] =
          add_to_output(precision, call.call == LossCall::backward_add, call.output[get_index(c)], gradient);
    }
    expected.rows[row] = {loss,
                          tolerance * loss + (is_ignored(row) ? 0 : 64 * precision.compute_format().smallest_normal())};
    expected.loss = {expected.loss.value + loss / divisor,
                     expected.loss.error + 2 * expected.rows[row].error / divisor};
  }
  (call.call == LossCall::row_losses ? expected.elements : expected.rows).clear();
  return expected;
}

std::string find_violation(const char* name, Type type, const std::vector<ExpectedValue>& expected,
                           const std::vector<double>& actual) {
  const Precision precision(type, Tier::accurate);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (precision.bound(expected[i]).contains(actual.at(i))) continue;
    std::ostringstream stream;
    stream.precision(17);
    stream << name << "[" << i << "] is " << actual[i] << ", expected " << static_cast<double>(expected[i].value)
           << " +- " << static_cast<double>(expected[i].error) << "; ";
    return stream.str();
  }
  return {};
}

}  // namespace test
