#pragma once

#include <actfn/actfn.hpp>

#include "operators/formulas.hpp"
#include "operators/registration.hpp"

namespace test {

template <class F>
concept HasBackwardFromOutput =
    requires(const F f, std::span<float> data) { f.backward_from_output(data, data, data); };

template <class T, Kind kind, class Factory>
void register_elementwise(const Label& label, Factory make) {
  using F = std::invoke_result_t<Factory, const Arguments&>;
  if constexpr (kind != Kind::backward_from_output || HasBackwardFromOutput<F>) {
    register_plain_operator<T, kind, Layout::flat>(label, make);
  }
}

// The given kinds of call of every function in the list.
template <class T, Kind... kinds>
void register_all_functions() {
  const auto register_kinds = [](const Label& label, auto make) { (register_elementwise<T, kinds>(label, make), ...); };
#define FUNCTION(name, functor, ...) register_kinds({#name}, ACTFN_TEST_FACTORY(actfn::name, actfn::functor));
#define FAST(name, functor)                                                      \
  if constexpr (std::is_same_v<T, float>) {                                      \
    register_kinds({.function = #name, .tier = Tier::fast},                      \
                   ACTFN_TEST_FACTORY(actfn::fast::name, actfn::fast::functor)); \
  }
#define FORMULA(name, functor, ...)                                                                          \
  {                                                                                                          \
    using namespace listed;                                                                                  \
    register_kinds({.function = #name, .route = Route::formula}, ACTFN_TEST_FACTORY(listed::name, functor)); \
  }
#include "reference/functions.inc"
}

// The variants of the loop are shared by all functions, so these cover them.
template <class T, Kind... kinds>
void register_representative_functions() {
  const auto register_kinds = [](const Label& label, auto make) { (register_elementwise<T, kinds>(label, make), ...); };
  register_kinds({"sigmoid"}, ACTFN_TEST_FACTORY(actfn::sigmoid, actfn::Sigmoid<>()));
  register_kinds({"leaky_relu"}, ACTFN_TEST_FACTORY(actfn::leaky_relu, actfn::LeakyRelu<>(a)));
}

}  // namespace test
