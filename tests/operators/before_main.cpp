#include <actfn/sigmoid.hpp>
#include <actfn/softmax.hpp>

#include "operators/operator_info.hpp"

namespace test::library {
namespace {

constinit EarlyResults results{};

// The earliest priority open to programs: this runs before any initialiser that the library could have.
[[gnu::constructor(101)]] void compute_before_main() {
  const float x[] = {1, 2, 3};
  actfn::sigmoid(x, results.sigmoid);
  actfn::softmax(x, results.softmax);
}

}  // namespace

const EarlyResults& get_results_before_main() { return results; }

}  // namespace test::library
