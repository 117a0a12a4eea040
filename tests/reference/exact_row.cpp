#include "reference/exact_row.hpp"

#include <algorithm>
#include <span>

#include "reference/exact_maths.hpp"
#include "support/settings.hpp"

namespace test {
namespace {

// In pairs, so that the reference's own error does not grow with the row.
Real sum_pairwise(std::span<const Real> terms) {
  if (terms.size() <= 1) return terms.empty() ? 0 : terms[0];
  return sum_pairwise(terms.first(terms.size() / 2)) + sum_pairwise(terms.subspan(terms.size() / 2));
}

}  // namespace

ExactRow::ExactRow(const Values& logits, double temperature, const Precision& precision)
    : precision_(precision),
      logits_(logits),
      temperature_(precision.compute_format().round(temperature)),
      has_nan_(std::ranges::any_of(logits, [](double x) { return std::isnan(x); })),
      probabilities_(logits.size()) {
  if (has_nan_ || logits.empty()) return;
  const auto max_logit = std::ranges::max_element(logits);
  max_logit_ = *max_logit;
  is_all_masked_ = max_logit_ == -infinity;
  if (is_all_masked_) return;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    if (logits[i] == max_logit_) {
      probabilities_[i] = 1;
    } else if (std::isfinite(max_logit_) && std::isfinite(logits[i])) {
      probabilities_[i] = exact::exp((Real(logits[i]) - max_logit_) / temperature_);
    }
  }
  // The maximum's term of 1 is excluded from the sum, where it would absorb the other terms.
  Real& probability_at_max = probabilities_[static_cast<std::size_t>(max_logit - logits.begin())];
  probability_at_max = 0;
  const Real other_exp_sum = sum_pairwise(probabilities_);
  probability_at_max = 1;
  log_sum_ = exact::log1p(other_exp_sum);
  for (Real& probability : probabilities_) probability = probability / (1 + other_exp_sum);
}

ExactRow ExactRow::from_output(const Values& y, bool is_logarithm, double temperature, const Precision& precision) {
  ExactRow row({}, temperature, precision);
  for (const double output : y) {
    row.has_nan_ = row.has_nan_ || std::isnan(output);
    const bool is_masked = std::isnan(output) || output == (is_logarithm ? -infinity : 0);
    row.is_all_masked_ = row.is_all_masked_ && is_masked;
    row.probabilities_.push_back(is_masked ? Real(0) : is_logarithm ? exact::exp(output) : Real(output));
  }
  return row;
}

Real ExactRow::compute_temperature_ulps(std::size_t i) const {
  if (temperature_ == 1 || std::isinf(max_logit_)) return 0;
  return 4 * max(abs(logits_[i]), abs(max_logit_)) / temperature_;
}

ExpectedValues ExactRow::softmax() const {
  ExpectedValues outputs(logits_.size(), has_nan_ ? expected_nan : ExpectedValue{});
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Real& y = probabilities_[i];
    if (y == 0) continue;
    Real error = precision_.ulps(output_ulps, y);
    if (precision_.is_fast()) {
      error = y < precision_.storage_format().smallest_normal() ? precision_.storage_format().smallest_normal()
                                                                : y * Precision::fast_error;
    }
    if (temperature_ != 1) error = error + compute_temperature_ulps(i) * precision_.compute_format().ulp(y);
    outputs[i] = precision_.add_underflow_error({y, error, {0, 1}});
  }
  return outputs;
}

ExpectedValues ExactRow::log_softmax() const {
  ExpectedValues outputs(logits_.size(), has_nan_ ? expected_nan : make_exact_value(-infinity));
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (probabilities_[i] == 0) continue;
    const Real y = (to_real(logits_[i]) - to_real(max_logit_)) / temperature_ - log_sum_;
    const Real error =
        precision_.ulps(output_ulps, y) + compute_temperature_ulps(i) * precision_.compute_format().ulp(y);
    outputs[i] = precision_.add_underflow_error({y, error, {-infinity, 0}});
  }
  return outputs;
}

ExpectedValue ExactRow::logsumexp() const {
  if (has_nan_) return expected_nan;
  if (std::isinf(max_logit_)) return make_exact_value(max_logit_);
  const Real result = max_logit_ + log_sum_;
  return precision_.add_underflow_error({result, precision_.ulps(output_ulps, max(abs(result), abs(max_logit_)))});
}

// The contract bars underflow, so whatever is lost below the smallest normal number is allowed too.
ExpectedValue ExactRow::make_expected_gradient(const Real& value, const Real& size, const Real& max_term) const {
  if (has_nan_) return expected_nan;
  if (is_all_masked_ || size == 0) return {};
  double relative = gradient_epsilons * precision_.compute_format().epsilon();
  if (precision_.is_fast()) relative = 2 * Precision::fast_error;  // two outputs meet in each term
  if (precision_.storage_format().is_16_bit()) relative = precision_.storage_format().epsilon() / 4;
  // A product that is barely normal may be subnormal before it is normalised, and flush-to-zero then loses all of it.
  const Real flush_threshold = precision_.compute_format().smallest_normal() * (supports_subnormals() ? 1 : 2);
  const Real underflow = flush_threshold * (1 + (1 + max_term) / temperature_);
  return {value / temperature_, relative * size / temperature_ + underflow};
}

ExpectedValues ExactRow::softmax_gradient(const Values& dy) const {
  std::vector<Real> terms;
  Real size = 0;
  for (std::size_t i = 0; i < dy.size(); ++i) {
    terms.push_back(probabilities_[i] * dy[i]);
    size = size + abs(terms.back());
  }
  const Real mean = sum_pairwise(terms);
  ExpectedValues dx;
  for (std::size_t i = 0; i < dy.size(); ++i) {
    const Real& y = probabilities_[i];
    dx.push_back(make_expected_gradient(y * (dy[i] - mean), y * (abs(dy[i]) + size), abs(dy[i]) + size));
  }
  return dx;
}

ExpectedValues ExactRow::log_softmax_gradient(const Values& dy) const {
  const Real sum = sum_pairwise(std::vector<Real>(dy.begin(), dy.end()));
  Real size = 0;
  for (const double term : dy) size = size + abs(term);
  ExpectedValues dx;
  for (std::size_t i = 0; i < dy.size(); ++i) {
    dx.push_back(make_expected_gradient(dy[i] - probabilities_[i] * sum, abs(dy[i]) + probabilities_[i] * size, size));
  }
  return dx;
}

}  // namespace test
