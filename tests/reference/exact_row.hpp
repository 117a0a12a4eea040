// The softmax family of one row, in Real, with the contract's rules for special values and for error.
#pragma once

#include "reference/expected.hpp"

namespace test {

class ExactRow {
 public:
  static constexpr double output_ulps = 8;
  static constexpr double gradient_epsilons = 32;

  ExactRow(const Values& logits, double temperature, const Precision& precision);

  // A row known by its outputs: probabilities, or their logarithms. It has gradients only.
  static ExactRow from_output(const Values& y, bool is_logarithm, double temperature, const Precision& precision);

  ExpectedValues softmax() const;
  ExpectedValues log_softmax() const;
  ExpectedValue logsumexp() const;
  ExpectedValues softmax_gradient(const Values& dy) const;
  ExpectedValues log_softmax_gradient(const Values& dy) const;

 private:
  Real compute_temperature_ulps(std::size_t i) const;
  ExpectedValue make_expected_gradient(const Real& value, const Real& size, const Real& max_term) const;

  Precision precision_;
  Values logits_;
  double temperature_;
  double max_logit_ = -infinity;
  bool has_nan_ = false;
  bool is_all_masked_ = true;
  std::vector<Real> probabilities_;
  Real log_sum_ = 0;  // of exp((x - max_logit_) / temperature)
};

}  // namespace test
