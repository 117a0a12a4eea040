#include "compare/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

using Real = long double;
using Exact = Reference::Exact;

constexpr std::size_t max_checked_elements = 1 << 18;

Real load_element(Type type, const void* data, std::size_t i) {
  return dispatch_on_type(type, [&]<class T>() { return static_cast<Real>(static_cast<const T*>(data)[i]); });
}

Real ulp(Type type, Real magnitude) {
  struct Format {
    int fraction_bits, min_exponent;
  };
  constexpr std::array<Format, 4> formats{{{23, -126}, {52, -1022}, {10, -14}, {7, -126}}};
  const Format format = formats.at(static_cast<std::size_t>(type));
  return std::ldexp(1.0L, std::max(std::ilogb(magnitude), format.min_exponent) - format.fraction_bits);
}

Real sigmoid(Real x) { return 1 / (1 + std::exp(-x)); }
Real softplus(Real x) { return std::log1p(std::exp(x)); }
Real normal_cdf(Real x) { return std::erfc(-x / std::numbers::sqrt2_v<Real>) / 2; }

Exact compute_elementwise(Op op, Real x, Real w) {
  constexpr Real root_two_over_pi = std::numbers::sqrt2_v<Real> * std::numbers::inv_sqrtpi_v<Real>;
  switch (op) {
    case Op::relu:
      return {std::max(x, 0.0L)};
    case Op::leaky_relu:
      return {std::max(x, x * static_cast<Real>(0.01F))};
    case Op::sigmoid:
      return {sigmoid(x)};
    case Op::tanh:
      return {std::tanh(x)};
    case Op::silu:
      return {x * sigmoid(x)};
    case Op::gelu:
      return {x * normal_cdf(x)};
    case Op::gelu_tanh:
      return {x * sigmoid(2 * root_two_over_pi * (x + 0.044715L * x * x * x))};
    case Op::elu:
    case Op::celu:
      return {x > 0 ? x : std::expm1(x)};
    case Op::softplus:
      return {softplus(x)};
    case Op::mish:
      return {x * std::tanh(softplus(x))};
    case Op::threshold:
      return {x > 1 ? x : 0};
    case Op::soft_shrink:
      return {x - std::clamp(x, -0.5L, 0.5L)};
    case Op::hard_shrink:
      return {std::abs(x) > 0.5L ? x : 0};
    case Op::tanh_shrink:
      return {x - std::tanh(x)};
    case Op::exponential:
      return {std::exp(x)};
    case Op::soft_cap:
      return {50 * std::tanh(x / 50)};
    case Op::softplus_beta:
      return {softplus(2 * x) / 2};
    case Op::sigmoid_backward:
      return {w * sigmoid(x) * sigmoid(-x)};
    case Op::tanh_backward:
      return {w / (std::cosh(x) * std::cosh(x))};
    case Op::gelu_backward:
      return {w * (normal_cdf(x) + x * root_two_over_pi / 2 * std::exp(-x * x / 2)),
              -2 <= x && x <= -0.25L ? w / 4 : 0};
    case Op::swiglu:
      return {x * sigmoid(x) * w};
    case Op::gate:
      return {std::tanh(x) * sigmoid(w)};
    default:
      throw std::logic_error("not an elementwise operation");
  }
}

std::vector<Exact> compute_lstm(const Workload& p) {
  const std::size_t n = p.size();
  std::vector<Exact> expected_value(2 * n);
  for (std::size_t i = 0; i < n; ++i) {
    const auto load_gate = [&](std::size_t gate_index) { return load_element(p.type, p.x, gate_index * n + i); };
    const Real written = sigmoid(load_gate(0)) * std::tanh(load_gate(2));
    const Real retained = sigmoid(load_gate(1)) * load_element(p.type, p.w, i);
    const Real scale = std::abs(written) + std::abs(retained);
    expected_value[i] = {retained + written, scale};
    expected_value[n + i] = {sigmoid(load_gate(3)) * std::tanh(retained + written),
                             sigmoid(load_gate(3)) * std::tanh(scale)};
  }
  return expected_value;
}

void append_row(const Workload& p, std::size_t row, std::vector<Exact>& expected_value) {
  const std::size_t visible_count = p.op == Op::causal_softmax ? row + 1 : p.columns;
  const auto shifted_exp = [&](std::size_t column) {
    return column < visible_count ? std::exp(load_element(p.type, p.x, row * p.columns + column)) : 0;
  };
  Real sum = 0;
  for (std::size_t column = 0; column < visible_count; ++column) sum += shifted_exp(column);
  for (std::size_t column = 0; column < p.columns; ++column) {
    Real value = shifted_exp(column) / sum;
    if (p.op == Op::log_softmax) value = std::log(value);
    if (p.op == Op::cross_entropy) value = (value - (std::cmp_equal(column, p.targets[row]) ? 1 : 0)) / p.rows;
    expected_value.push_back({value});
  }
}

}  // namespace

Reference::Reference(const Workload& workload) : workload_(workload) {
  if (workload.op == Op::lstm) {
    expected_ = compute_lstm(workload);
  } else if (workload.op == Op::binary_cross_entropy) {
    for (std::size_t i = 0; i < std::min(workload.size(), max_checked_elements); ++i) {
      const Real target = load_element(workload.type, workload.w, i);
      expected_.push_back(
          {(sigmoid(load_element(workload.type, workload.x, i)) - target) / workload.size(), target / workload.size()});
    }
  } else if (workload.rows > 1 || workload.op == Op::softmax) {
    for (std::size_t row = 0; row < workload.rows && expected_.size() < max_checked_elements; ++row)
      append_row(workload, row, expected_);
  } else {
    for (std::size_t i = 0; i < std::min(workload.size(), max_checked_elements); ++i) {
      expected_.push_back(compute_elementwise(workload.op, load_element(workload.type, workload.x, i),
                                              load_element(workload.type, workload.w, i)));
    }
  }
}

double Reference::measure_max_error(const Job& job) const {
  // All ones is a NaN in every format, so an element that the job skips gives an infinite error.
  std::memset(workload_.y, 0xff, expected_.size() * get_element_size(workload_.type));
  job(1);
  Real max_error = 0;
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    const auto [value, scale] = expected_[i];
    const Real error = std::abs(load_element(workload_.type, workload_.y, i) - value);
    if (std::isnan(error)) return std::numeric_limits<double>::infinity();
    max_error = std::max(max_error, error / ulp(workload_.type, std::max(std::abs(value), std::abs(scale))));
  }
  return static_cast<double>(max_error);
}

}  // namespace bench
