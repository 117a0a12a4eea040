#include <actfn/actfn.hpp>

#include "operators/threads.hpp"

namespace test {
namespace {

constexpr auto masked = ACTFN_TEST_FACTORY(actfn::masked_softmax, actfn::MaskedSoftmax<>(a));
constexpr auto causal = ACTFN_TEST_FACTORY(actfn::causal_softmax, actfn::CausalSoftmax<>(a));
constexpr auto cross_entropy = ACTFN_TEST_FACTORY(actfn::cross_entropy, actfn::CrossEntropy<>(actfn::Reduction::sum));

const StaticInitializer fused_softmax_registration([] {
  const Label masked_label{"masked_softmax", Family::fused};
  register_serial_and_threaded(masked_label, masked, [](const Label& label, auto make) {
    register_operator<float, Kind::value, Layout::last_axis, in, in, out>(label, make);
  });
  register_operator<actfn::bfloat16, Kind::value, Layout::last_axis, in, in, out>(masked_label, masked);
  register_operator<float, Kind::backward, Layout::last_axis, in, in, in, out>(masked_label, masked);
  register_operator<float, Kind::backward_add, Layout::last_axis, in, in, in, added>(masked_label, masked);
  register_plain_operator<float, Kind::backward_from_output, Layout::last_axis>(masked_label, masked);

  const Label causal_label{"causal_softmax", Family::fused};
  register_serial_and_threaded(causal_label, causal, [](const Label& label, auto make) {
    register_plain_operator<float, Kind::value, Layout::causal>(label, make);
  });
  register_plain_operator<actfn::bfloat16, Kind::value, Layout::causal>(causal_label, causal);
  register_plain_operator<float, Kind::backward, Layout::causal>(causal_label, causal);
  register_plain_operator<float, Kind::backward_add, Layout::causal>(causal_label, causal);
  register_plain_operator<float, Kind::backward_from_output, Layout::causal>(causal_label, causal);

  const Label loss_label{"cross_entropy", Family::fused};
  register_serial_and_threaded(loss_label, cross_entropy, [](const Label& label, auto make) {
    register_operator<float, Kind::value, Layout::rows, in, targets, out>(label, make);
  });
  register_operator<float, Kind::value, Layout::rows, in, targets>(loss_label, cross_entropy);
  register_operator<float, Kind::value, Layout::rows, in, targets, out, out>(loss_label, cross_entropy);
  register_operator<actfn::bfloat16, Kind::value, Layout::rows, in, targets, out>(loss_label, cross_entropy);
  register_operator<float, Kind::backward_add, Layout::rows, in, targets, added>(loss_label, cross_entropy);
});

}  // namespace
}  // namespace test
