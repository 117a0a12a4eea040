#include <actfn/actfn.hpp>
#include <utility>

#include "operators/threads.hpp"

namespace test {
namespace {

template <class T>
constexpr auto register_gate = [](const Label& label, auto make) {
  register_operator<T, Kind::value, Layout::flat, in, in, out>(label, make);
  register_operator<T, Kind::backward, Layout::flat, in, in, in, out, out>(label, make);
};

template <class T, Layout layout>
constexpr auto register_per_column = [](const Label& label, auto make) {
  register_operator<T, Kind::value, layout, in, column_in, out>(label, make);
  register_operator<T, Kind::backward, layout, in, column_in, in, out, column_out>(label, make);
};

// A transform with its formula bound, so that it is called as the other fused calls are.
template <class Formula, class Transform = decltype(actfn::transform)>
struct BoundTransform {
  Transform transform = {};
  void operator()(const auto&... operands) const { transform(operands..., Formula()); }
  auto on(const auto& threads) const {
    return BoundTransform<Formula, decltype(transform.on(threads))>{transform.on(threads)};
  }
};

constexpr auto lstm_cell = [](auto input, auto forget, auto candidate, auto cell) {
  const auto next = actfn::sigmoid(input) * actfn::tanh(candidate) + actfn::sigmoid(forget) * cell;
  return std::pair{next, actfn::tanh(next)};
};

constexpr auto tanh_sigmoid_gate = [](auto p, auto q) { return actfn::tanh(p) * actfn::sigmoid(q); };

const StaticInitializer registration([] {
  constexpr Family fused = Family::fused;
  const auto swiglu = ACTFN_TEST_FIXED_FACTORY(actfn::swiglu);
  register_serial_and_threaded({"swiglu", fused}, swiglu, register_gate<float>);
  register_gate<double>({"swiglu", fused}, swiglu);
  register_gate<actfn::bfloat16>({"swiglu", fused}, swiglu);
  register_operator<float, Kind::backward_add, Layout::flat, in, in, in, added, added>({"swiglu", fused}, swiglu);
  register_gate<float>({"geglu", fused}, ACTFN_TEST_FIXED_FACTORY(actfn::geglu));
  register_gate<float>({"reglu", fused}, ACTFN_TEST_FIXED_FACTORY(actfn::reglu));
  register_gate<float>({"glu", fused}, ACTFN_TEST_FIXED_FACTORY(actfn::glu));
  register_gate<float>({"tanh_sigmoid_gate", fused},
                       ACTFN_TEST_FIXED_FACTORY(actfn::Gated{actfn::tanh, actfn::sigmoid}));

  register_operator<double, Kind::value, Layout::flat, in, in, out>(
      {"tanh_sigmoid_gate", fused}, ACTFN_TEST_FIXED_FACTORY(BoundTransform<decltype(tanh_sigmoid_gate)>()));
  register_serial_and_threaded({"lstm_cell", fused}, ACTFN_TEST_FIXED_FACTORY(BoundTransform<decltype(lstm_cell)>()),
                               [](const Label& label, auto make) {
                                 register_operator<float, Kind::value, Layout::flat, in, in, in, in, out, out>(label,
                                                                                                               make);
                               });

  const auto biased_gelu = ACTFN_TEST_FIXED_FACTORY(actfn::Biased{actfn::gelu});
  register_serial_and_threaded({"biased_gelu", fused}, biased_gelu, register_per_column<float, Layout::rows>);
  register_operator<float, Kind::backward_add, Layout::rows, in, column_in, in, added, column_added>(
      {"biased_gelu", fused}, biased_gelu);
  register_per_column<double, Layout::rows>({"biased_tanh", fused},
                                            ACTFN_TEST_FIXED_FACTORY(actfn::Biased{actfn::tanh}));
  register_per_column<actfn::float16, Layout::rows>({"biased_relu", fused},
                                                    ACTFN_TEST_FIXED_FACTORY(actfn::Biased{actfn::relu}));

  const auto prelu = ACTFN_TEST_FIXED_FACTORY(actfn::prelu);
  register_serial_and_threaded({"prelu", fused}, prelu, register_per_column<float, Layout::any_axis>);
  register_per_column<double, Layout::any_axis>({"prelu", fused}, prelu);
  register_operator<float, Kind::backward_add, Layout::any_axis, in, column_in, in, added, column_added>(
      {"prelu", fused}, prelu);
});

}  // namespace
}  // namespace test
