#include <actfn/causal_softmax.hpp>

#include "api/common.hpp"

namespace test {
namespace {

using actfn::Causal;

TEST_CASE("By default the queries are the last of the keys", "[causal]") {
  const float third = 1.0f / 3;
  CHECK(are_close(compute_output(actfn::causal_softmax, Floats(4), Causal{2, 2}), {1, 0, 0.5f, 0.5f}));
  CHECK(
      are_close(compute_output(actfn::causal_softmax, Floats(6), Causal{2, 3}), {0.5f, 0.5f, 0, third, third, third}));
}

TEST_CASE("A batch must be of whole matrices", "[causal]") {
  CHECK(
      throws_invalid_argument([] { compute_output(actfn::causal_softmax, Floats(9), Causal{2, 3}); }, "x.size() is 9"));
  CHECK(throws_invalid_argument([] { compute_output(actfn::causal_softmax, Floats(9), Causal{0, 3}); },
                                "queries x keys = 0 x 3"));
}

}  // namespace
}  // namespace test
