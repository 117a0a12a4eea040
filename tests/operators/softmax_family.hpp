#pragma once

#include <actfn/log_softmax.hpp>
#include <actfn/logsumexp.hpp>
#include <actfn/softmax.hpp>

#include "operators/registration.hpp"

namespace test {

constexpr auto make_softmax = ACTFN_TEST_FACTORY(actfn::softmax, actfn::Softmax<>(a));
constexpr auto make_fast_softmax = ACTFN_TEST_FACTORY(actfn::fast::softmax, actfn::fast::Softmax<>(a));
constexpr auto make_log_softmax = ACTFN_TEST_FACTORY(actfn::log_softmax, actfn::LogSoftmax<>(a));
constexpr auto make_logsumexp = ACTFN_TEST_FACTORY(actfn::logsumexp, actfn::LogSumExp<>());

template <class T, Kind kind>
void register_row_function(const Label& label, auto make) {
  if constexpr (kind == Kind::derivative) {
    register_operator<T, kind, Layout::one_row, in, Role{Access::write, Extent::square}>(label, make);
  } else {
    register_plain_operator<T, kind, Layout::any_axis>(label, make);
  }
}

template <class T, Kind kind>
void register_logsumexp(const Label& label, auto make) {
  if constexpr (kind == Kind::value) register_operator<T, kind, Layout::any_axis, in, row_out>(label, make);
  if constexpr (kind == Kind::derivative) register_operator<T, kind, Layout::any_axis, in, out>(label, make);
  if constexpr (kind == Kind::backward) register_operator<T, kind, Layout::any_axis, in, row_in, out>(label, make);
  if constexpr (kind == Kind::backward_add)
    register_operator<T, kind, Layout::any_axis, in, row_in, added>(label, make);
}

template <class T, Kind... kinds>
void register_softmax_family() {
  (register_row_function<T, kinds>({"softmax", Family::softmax}, make_softmax), ...);
  (register_row_function<T, kinds>({"log_softmax", Family::softmax}, make_log_softmax), ...);
  (register_logsumexp<T, kinds>({"logsumexp", Family::softmax}, make_logsumexp), ...);
  if constexpr (std::is_same_v<T, float>) {
    (register_row_function<T, kinds>({"softmax", Family::softmax, Tier::fast}, make_fast_softmax), ...);
  }
}

}  // namespace test
