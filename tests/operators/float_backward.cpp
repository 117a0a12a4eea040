#include "operators/elementwise.hpp"

namespace test {

static const StaticInitializer registration([] {
  register_all_functions<float, Kind::backward_from_output>();
  register_representative_functions<float, Kind::backward, Kind::backward_add>();
  register_elementwise<float, Kind::backward>({"squared_relu"}, ACTFN_TEST_FIXED_FACTORY(actfn::squared_relu));
});

}  // namespace test
