#include "operators/softmax_family.hpp"

namespace test {

static const StaticInitializer float_softmax_backward_registration([] {
  register_softmax_family<float, Kind::backward, Kind::backward_add, Kind::backward_from_output>();
});

}  // namespace test
