// An exact result with the error that the contract allows it, and the interval of outputs that follows from the two.
#pragma once

#include "reference/format.hpp"

namespace test {

struct Interval {
  double low = -infinity;
  double high = infinity;
};

struct ExpectedValue {
  Real value = 0;
  Real error = 0;
  Interval range = {};  // holds whatever the error: a sign, an asymptote
  bool is_nan = false;
};

inline const ExpectedValue expected_nan{.is_nan = true};

// An input, which has no error.
ExpectedValue make_exact_value(double x);

struct Bound {
  enum class Constraint { interval, nan, none };
  Constraint constraint;
  Interval interval = {};

  bool contains(double x) const;
};

// The contract's rules of error for one format and tier.
class Precision {
 public:
  static constexpr double fast_error = 2.5e-4;

  explicit Precision(const OperatorInfo& op) : Precision(op.type, op.tier) {}
  Precision(Type type, Tier tier)
      : storage_format_(get_format(type)), compute_format_(storage_format_.get_compute_format()), tier_(tier) {}

  const Format& storage_format() const { return storage_format_; }
  const Format& compute_format() const { return compute_format_; }
  bool is_fast() const { return tier_ == Tier::fast; }

  // So many ULPs of a result of this size. A 16-bit format has one ULP in all, of which its rounding takes half.
  Real ulps(double count, const Real& size) const;

  // What a result loses where subnormal numbers are flushed.
  ExpectedValue add_underflow_error(ExpectedValue expected_value) const;

  // IEEE arithmetic in the computed type, with one rounding.
  ExpectedValue sum(const ExpectedValue& a, const ExpectedValue& b) const;
  ExpectedValue product(const ExpectedValue& a, const ExpectedValue& b) const;

  Bound bound(const ExpectedValue& expected_value) const;

 private:
  ExpectedValue add_rounding_error(ExpectedValue expected_value) const;
  Real saturate(const Real& x) const;

  const Format& storage_format_;
  const Format& compute_format_;
  Tier tier_;
};

}  // namespace test
