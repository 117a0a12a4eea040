#include "reference/definitions.hpp"

#include <algorithm>

#include "reference/exact_maths.hpp"

namespace test {
namespace exact {

#define EXACT_FORMULA(expression)                                                                              \
  []([[maybe_unused]] const Real& x, [[maybe_unused]] const Real& a, [[maybe_unused]] const Real& b) -> Real { \
    return expression;                                                                                         \
  }
#define FUNCTION(name, functor, value, derivative, ...)    \
  {#name, EXACT_FORMULA(value), EXACT_FORMULA(derivative), \
   []([[maybe_unused]] double a, [[maybe_unused]] double b) { return Traits{__VA_ARGS__}; }},
#define FORMULA FUNCTION
#define FAST(...)

constexpr Definition definitions[] = {
#include "reference/functions.inc"
};

}  // namespace exact

const Definition* find_definition(std::string_view name) {
  const auto* found = std::ranges::find(exact::definitions, name, &Definition::name);
  return found != std::end(exact::definitions) ? found : nullptr;
}

Reference::Reference(std::string_view function, const Parameters& parameters, const Precision& precision)
    : definition_(*find_definition(function)), precision_(precision) {
  Parameters padded_parameters = parameters.empty() ? definition_.get_parameter_sets().front() : parameters;
  padded_parameters.resize(2);
  a_ = precision.compute_format().round(padded_parameters[0]);
  b_ = precision.compute_format().round(padded_parameters[1]);
  traits_ = definition_.traits(a_, b_);
}

Real Reference::exact(Kind kind, const Real& x) const {
  return (kind == Kind::value ? definition_.value : definition_.derivative)(x, a_, b_);
}

double Reference::get_max_ulps(Kind kind) const {
  if (traits_.exact) return 0;
  return kind == Kind::value ? traits_.value_ulps : derivative_ulps;
}

double Reference::get_min_unit(Kind kind, double x) const {
  if (kind == Kind::value) return traits_.value_unit;
  const double scaled = traits_.crossing_scale * x;
  return scaled >= -2 && scaled <= -0.25 ? 0.25 : 0;
}

Interval Reference::range(Kind kind, double x, const Real& result) const {
  if (kind != Kind::value && get_min_unit(kind, x) != 0) return {};
  Interval range = kind == Kind::value ? traits_.range : Interval{};
  if (result > 0) range.low = std::max(range.low, 0.0);
  if (result < 0) range.high = std::min(range.high, 0.0);
  return range;
}

Real Reference::compute_argument_tolerance(Kind kind, double x, const Real& result) const {
  if (!traits_.rounds_argument) return 0;
  const Real step = 2 * precision_.compute_format().ulp(x);
  return max(abs(exact(kind, x - step) - result), abs(exact(kind, x + step) - result));
}

ExpectedValue Reference::compute_expected_value(Kind kind, double x) const {
  if (std::isnan(x)) return expected_nan;
  const Real result = exact(kind, to_real(x));
  if (traits_.exact) return {result};
  if (std::isinf(x)) {
    // A limit that the format can hold must be met exactly, in both tiers.
    const double limit = precision_.compute_format().round(static_cast<double>(result));
    if (std::isinf(limit) || abs(result - limit) < power_of_two(-2000)) return make_exact_value(limit);
    return {result, precision_.ulps(get_max_ulps(kind), result)};
  }
  const Real error = precision_.is_fast()
                         ? Precision::fast_error * max(abs(result), 1)
                         : precision_.ulps(get_max_ulps(kind), max(abs(result), get_min_unit(kind, x))) +
                               compute_argument_tolerance(kind, x, result);
  return precision_.add_underflow_error({result, error, range(kind, x, result)});
}

}  // namespace test
