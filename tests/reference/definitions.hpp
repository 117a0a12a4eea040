// What each elementwise function is, and what the contract allows it: the checkers' reading of functions.inc.
#pragma once

#include <string_view>
#include <vector>

#include "reference/expected_value.hpp"

namespace test {

using Parameters = std::vector<double>;

struct Traits {
  std::vector<Parameters> parameters = {Parameters{}};
  bool exact = false;             // no error at all
  Interval range = {};            // the asymptotes of the value
  double value_ulps = 4;          // a derivative always has 8
  double value_unit = 0;          // the value's ULPs are those of this number at least
  double crossing_scale = 0;      // the derivative crosses zero where this times x is in [-2, -1/4]
  bool rounds_argument = false;   // the result may be that of an input 2 ULP away
  double output_slope = 2;        // the derivative changes by at most this multiple of a change in the value
  bool output_keeps_sign = true;  // otherwise backward_from_output throws
};

struct Definition {
  using Formula = Real (*)(const Real& x, const Real& a, const Real& b);

  std::string_view name;
  Formula value;
  Formula derivative;
  Traits (*traits)(double a, double b);

  std::vector<Parameters> get_parameter_sets() const { return traits(0, 0).parameters; }
};

// Null if the list has no such function.
const Definition* find_definition(std::string_view name);

// One function with its parameters, in one format and tier. Empty parameters are the predefined object's.
class Reference {
 public:
  static constexpr double derivative_ulps = 8;

  Reference(std::string_view function, const Parameters& parameters, const Precision& precision);

  const Traits& traits() const { return traits_; }

  // Kind::value gives the value, and any other kind the derivative.
  Real exact(Kind kind, const Real& x) const;
  ExpectedValue compute_expected_value(Kind kind, double x) const;
  ExpectedValue value(double x) const { return compute_expected_value(Kind::value, x); }
  ExpectedValue derivative(double x) const { return compute_expected_value(Kind::derivative, x); }

  // The parts of an ExpectedValue, for the sweep.
  double get_max_ulps(Kind kind) const;
  double get_min_unit(Kind kind, double x) const;  // errors count in ULPs of a number at least this large
  Interval range(Kind kind, double x, const Real& result) const;
  Real compute_argument_tolerance(Kind kind, double x, const Real& result) const;

 private:
  const Definition& definition_;
  Precision precision_;
  double a_ = 0;
  double b_ = 0;
  Traits traits_;
};

}  // namespace test
