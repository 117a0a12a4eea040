#include "operators/elementwise.hpp"
#include "operators/softmax_family.hpp"

namespace test {

static const StaticInitializer registration([] {
  using T = actfn::bfloat16;
  register_all_functions<T, Kind::value>();
  register_representative_functions<T, Kind::derivative, Kind::backward>();
  register_elementwise<T, Kind::backward_add>({"sigmoid"}, ACTFN_TEST_FIXED_FACTORY(actfn::sigmoid));
  register_row_function<T, Kind::value>({"softmax", Family::softmax}, make_softmax);
  register_row_function<T, Kind::backward>({"softmax", Family::softmax}, make_softmax);
});

}  // namespace test
