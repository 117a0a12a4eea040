#pragma once

#include <vector>

#include "compare/adapter.hpp"

namespace bench {

/// A workload's expected result in long double, for its first 262,144 elements or for the whole rows that cover them.
class Reference {
 public:
  explicit Reference(const Workload& workload);

  /// Clears the output, runs the job once, and returns its maximum error in ULP of the element type.
  double measure_max_error(const Job& job) const;

  /// Where a result is a difference that may cancel, its error is counted in ULP of no less than `scale`.
  struct Exact {
    long double value;
    long double scale = 0;
  };

 private:
  Workload workload_;
  std::vector<Exact> expected_;
};

}  // namespace bench
