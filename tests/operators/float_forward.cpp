// Values and derivatives of float, whose kernels the calls by name and the gates by name share.
#include "operators/by_name.hpp"
#include "operators/softmax_family.hpp"

namespace test {

static const StaticInitializer float_forward_registration([] {
  register_all_functions<float, Kind::value, Kind::derivative>();
  register_by_name<Kind::value>();
  register_by_name<Kind::derivative>();
  register_softmax_family<float, Kind::value, Kind::derivative>();
  const Label label{"tanh_sigmoid_gate", Family::fused, Tier::accurate, Route::by_name};
  const auto make_gate = ACTFN_TEST_FIXED_FACTORY(actfn::Gated{actfn::by_name("tanh"), actfn::by_name("sigmoid")});
  register_operator<float, Kind::value, Layout::flat, in, in, out>(label, make_gate);
  register_operator<float, Kind::backward, Layout::flat, in, in, in, out, out>(label, make_gate);
});

}  // namespace test
