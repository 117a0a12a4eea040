// The error of one result, counted as the contract counts it.
#pragma once

#include <functional>
#include <string>

#include "support/registry.hpp"

namespace test::sweep {

struct Options {
  std::string function = {};  // empty: all
  std::vector<std::string> backends = {};
  std::uint32_t stride = 1;
  std::size_t threads = 1;
  std::string table = {};  // empty: all
};

struct MaxError {
  double error = 0;  // infinite for a wrong NaN, limit or sign, or a result past an asymptote
  double x = 0;
  std::string backend = {};

  void update(const MaxError& other) {
    if (backend.empty() || other.error > error) *this = other;
  }
};

// In ULP, or for the fast tier as a fraction of max(1, |exact|). Where the function may round its argument, only the
// error beyond that counts.
class ErrorMeter {
 public:
  struct ReferencePoint {
    Real exact;
    Real argument_tolerance;
    Real unit;
    Bound accepted_range;  // the sign and the asymptotes; for NaN and the infinities, the whole rule
  };

  explicit ErrorMeter(const OperatorInfo& op);

  const OperatorInfo& op() const { return op_; }
  const Reference& reference() const { return reference_; }
  double get_error_bound() const;

  ReferencePoint compute_reference_point(double x) const;
  double compute_error(const ReferencePoint& point, double actual) const;

  // The span call of the predefined object.
  void call(const void* x, void* y, std::size_t count) const;

 private:
  const OperatorInfo& op_;
  Precision precision_;
  Reference reference_;
  Arguments arguments_{};
};

// Calls task(i) for each i below count, on several threads.
void parallel_for(const Options& options, std::size_t count, const std::function<void(std::size_t)>& task);

// Every stride-th float, on the current back end.
MaxError find_max_error_over_floats(const ErrorMeter& meter, const Options& options);

// Seeded samples: one result for each back end, and a last for the scalar call.
std::vector<MaxError> find_max_error_over_samples(const ErrorMeter& meter, const Options& options);

// Seeded rows of the softmax family. The error is a fraction of the bound, and x is the row's length.
MaxError find_max_error_over_rows(const OperatorInfo& op, const Options& options);

}  // namespace test::sweep
