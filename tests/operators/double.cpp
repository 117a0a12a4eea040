#include "operators/elementwise.hpp"
#include "operators/softmax_family.hpp"

namespace test {

static const StaticInitializer registration([] {
  register_all_functions<double, Kind::value, Kind::derivative>();
  register_representative_functions<double, Kind::backward, Kind::backward_from_output>();
  register_elementwise<double, Kind::backward_add>({"tanh"}, ACTFN_TEST_FIXED_FACTORY(actfn::tanh));
  register_softmax_family<double, Kind::value, Kind::backward>();
  register_row_function<double, Kind::backward_add>({"softmax", Family::softmax}, make_softmax);
});

}  // namespace test
