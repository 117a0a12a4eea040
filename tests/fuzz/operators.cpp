// One call for each of the library's loops and argument checks.
#include <actfn/actfn.hpp>
#include <actfn/by_name.hpp>

#include "fuzz/fuzz.hpp"
#include "operators/softmax_family.hpp"

namespace test {

std::string_view find_canonical_name(std::string_view name, const double* alpha) {
  return (alpha != nullptr ? actfn::by_name(name, {.alpha = *alpha}) : actfn::by_name(name)).name();
}

static const StaticInitializer registration([] {
  constexpr Family softmax = Family::softmax;
  constexpr Family fused = Family::fused;
  register_plain_operator<float, Kind::value, Layout::flat>({"sigmoid"}, ACTFN_TEST_FIXED_FACTORY(actfn::sigmoid));
  register_plain_operator<double, Kind::backward_add, Layout::flat>({"relu"}, ACTFN_TEST_FIXED_FACTORY(actfn::relu));
  register_row_function<float, Kind::value>({"softmax", softmax}, make_softmax);
  register_row_function<float, Kind::derivative>({"softmax", softmax}, make_softmax);
  register_row_function<double, Kind::backward>({"softmax", softmax}, make_softmax);
  register_row_function<actfn::float16, Kind::value>({"log_softmax", softmax}, make_log_softmax);
  register_logsumexp<float, Kind::value>({"logsumexp", softmax}, make_logsumexp);
  register_operator<float, Kind::backward, Layout::flat, in, in, in, out, out>({"reglu", fused},
                                                                               ACTFN_TEST_FIXED_FACTORY(actfn::reglu));
  register_operator<float, Kind::backward, Layout::rows, in, column_in, in, out, column_out>(
      {"biased_relu", fused}, ACTFN_TEST_FIXED_FACTORY(actfn::Biased{actfn::relu}));
  register_operator<float, Kind::backward, Layout::any_axis, in, column_in, in, out, column_out>(
      {"prelu", fused}, ACTFN_TEST_FIXED_FACTORY(actfn::prelu));
  register_operator<float, Kind::value, Layout::last_axis, in, in, out>(
      {"masked_softmax", fused}, ACTFN_TEST_FIXED_FACTORY(actfn::masked_softmax));
  register_plain_operator<float, Kind::value, Layout::causal>({"causal_softmax", fused},
                                                              ACTFN_TEST_FIXED_FACTORY(actfn::causal_softmax));
  register_operator<float, Kind::value, Layout::rows, in, targets, out>({"cross_entropy", fused},
                                                                        ACTFN_TEST_FIXED_FACTORY(actfn::cross_entropy));
});

}  // namespace test
