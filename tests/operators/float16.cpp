#include "operators/elementwise.hpp"
#include "operators/softmax_family.hpp"

namespace test {

static const StaticInitializer registration([] {
  using T = actfn::float16;
  register_all_functions<T, Kind::value>();
  register_representative_functions<T, Kind::backward_from_output>();
  register_elementwise<T, Kind::derivative>({"gelu_tanh"}, ACTFN_TEST_FIXED_FACTORY(actfn::gelu_tanh));
  register_softmax_family<T, Kind::value>();
});

}  // namespace test
