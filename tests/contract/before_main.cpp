#include "support/check.hpp"

namespace test {
namespace {

TEST_CASE("Calls work before main, and before any other initialiser", "[real-time]") {
  const library::EarlyResults& results = library::get_results_before_main();
  const double sigmoid[] = {0.731058579, 0.880797078, 0.952574127};
  const double softmax[] = {0.0900305732, 0.244728471, 0.665240956};
  for (int i = 0; i < 3; ++i) {
    CHECK(std::abs(static_cast<double>(results.sigmoid[i]) - sigmoid[i]) < 1e-6);
    CHECK(std::abs(static_cast<double>(results.softmax[i]) - softmax[i]) < 1e-6);
  }
}

}  // namespace
}  // namespace test
