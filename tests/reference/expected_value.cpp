#include "reference/expected_value.hpp"

#include <algorithm>

#include "support/settings.hpp"

namespace test {
namespace {

// The least double at or above x.
double round_up(const Real& x) {
  const auto nearest = static_cast<double>(x);
  return std::isfinite(nearest) && nearest < x ? std::nextafter(nearest, infinity) : nearest;
}

}  // namespace

ExpectedValue make_exact_value(double x) { return std::isnan(x) ? expected_nan : ExpectedValue{to_real(x)}; }

bool Bound::contains(double x) const {
  if (constraint == Constraint::nan) return std::isnan(x);
  return constraint == Constraint::none || (interval.low <= x && x <= interval.high);
}

Real Precision::ulps(double count, const Real& size) const {
  if (storage_format_.is_16_bit())
    return max(abs(size) * storage_format_.epsilon() / 4, count * compute_format_.ulp(size));
  return count * storage_format_.ulp(size);
}

ExpectedValue Precision::add_underflow_error(ExpectedValue expected_value) const {
  const bool is_zero = expected_value.value == 0 && expected_value.error == 0;
  if (!supports_subnormals() && !is_zero &&
      abs(expected_value.value) - expected_value.error < compute_format_.smallest_normal()) {
    expected_value.error = expected_value.error + compute_format_.smallest_normal();
  }
  return expected_value;
}

ExpectedValue Precision::add_rounding_error(ExpectedValue expected_value) const {
  const Real size = abs(expected_value.value) + expected_value.error;
  // Relative, so that it does not depend on the order in which factors are multiplied.
  if (size != 0)
    expected_value.error = expected_value.error + max(size * compute_format_.epsilon(), compute_format_.ulp(0)) / 2;
  return add_underflow_error(expected_value);
}

// An operand that has overflowed stays infinite, however small the other.
Real Precision::saturate(const Real& x) const {
  return abs(x) > compute_format_.largest() ? to_real(x < 0 ? -infinity : infinity) : x;
}

ExpectedValue Precision::sum(const ExpectedValue& a, const ExpectedValue& b) const {
  if (a.is_nan || b.is_nan) return expected_nan;
  return add_rounding_error({saturate(a.value) + saturate(b.value), a.error + b.error});
}

ExpectedValue Precision::product(const ExpectedValue& a, const ExpectedValue& b) const {
  if (a.is_nan || b.is_nan) return expected_nan;
  const Real error = abs(a.value) * b.error + abs(b.value) * a.error + a.error * b.error;
  return add_rounding_error({saturate(a.value) * saturate(b.value), error});
}

Bound Precision::bound(const ExpectedValue& expected_value) const {
  if (expected_value.is_nan) return {Bound::Constraint::nan};
  const double nearest = storage_format_.round(static_cast<double>(expected_value.value));
  Interval interval{nearest, nearest};
  if (expected_value.error != 0) {
    Real error = expected_value.error;
    if (storage_format_.is_16_bit())
      error = max(error + storage_format_.ulp(expected_value.value) / 2, storage_format_.ulp(expected_value.value));
    const auto apply_overflow = [this](double x) { return std::abs(x) > storage_format_.largest() ? x * infinity : x; };
    interval.low = std::max(apply_overflow(round_up(expected_value.value - error)),
                            storage_format_.round(expected_value.range.low));
    interval.high = std::min(apply_overflow(-round_up(-expected_value.value - error)),
                             storage_format_.round(expected_value.range.high));
  }
  if (!supports_infinities() && std::isinf(nearest)) return {Bound::Constraint::none};
  return {Bound::Constraint::interval, interval};
}

}  // namespace test
