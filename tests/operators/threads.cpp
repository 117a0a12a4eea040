#include "operators/threads.hpp"

#include "operators/softmax_family.hpp"

#include <actfn/sigmoid.hpp>

namespace test {

static const StaticInitializer threads_registration([] {
  register_serial_and_threaded({"sigmoid"}, ACTFN_TEST_FACTORY(actfn::sigmoid, actfn::Sigmoid<>()),
                               [](const Label& label, auto make) {
                                 register_operator<float, Kind::value, Layout::flat, in, out>(label, make);
                                 register_plain_operator<double, Kind::backward_add, Layout::flat>(label, make);
                               });
  register_serial_and_threaded({"softmax", Family::softmax}, make_softmax, [](const Label& label, auto make) {
    register_row_function<float, Kind::value>(label, make);
    register_row_function<float, Kind::backward>(label, make);
  });
  register_serial_and_threaded({"logsumexp", Family::softmax}, make_logsumexp, [](const Label& label, auto make) {
    register_logsumexp<float, Kind::value>(label, make);
  });
});

}  // namespace test
