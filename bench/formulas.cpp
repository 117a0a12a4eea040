// A user's formula, with no attributes and with helper templates of its own, against the same formula written the way
// that the library's own functions are.
#include <actfn/actfn.hpp>

#include "harness/benchmark_case.hpp"

namespace user {

template <class V>
V scaled_tanh(V x) {
  return 1.7159 * actfn::tanh(x * (2.0 / 3));
}

template <class V>
V scaled_tanh_derivative(V x) {
  return (1.7159 * 2 / 3) * actfn::tanh.derivative(x * (2.0 / 3));
}

struct Ramp {
  auto value(auto x) const { return x * scaled_tanh(x); }
  auto derivative(auto x) const { return scaled_tanh(x) + x * scaled_tanh_derivative(x); }
};

template <class V>
V density(V x) {
  return actfn::exp(-0.5 * x * x);
}

struct Notch {
  auto value(auto x) const { return actfn::select(x > 0, x, x * density(x)); }
  auto derivative(auto x) const { return actfn::select(x > 0, 1, (1 - x * x) * density(x)); }
};

}  // namespace user

namespace library {

struct Ramp {
  template <class V>
  ACTFN_INLINE V value(const V& x) const {
    return x * (1.7159 * actfn::tanh(x * (2.0 / 3)));
  }
  template <class V>
  ACTFN_INLINE V derivative(const V& x) const {
    const V inner = x * (2.0 / 3);
    return 1.7159 * actfn::tanh(inner) + x * ((1.7159 * 2 / 3) * actfn::tanh.derivative(inner));
  }
};

struct Notch {
  template <class V>
  ACTFN_INLINE V value(const V& x) const {
    return actfn::select(x > 0, x, x * actfn::exp(-0.5 * x * x));
  }
  template <class V>
  ACTFN_INLINE V derivative(const V& x) const {
    return actfn::select(x > 0, 1, (1 - x * x) * actfn::exp(-0.5 * x * x));
  }
};

}  // namespace library

namespace bench {
namespace {

template <class UserFormula, class LibraryFormula>
void add_formula(const std::string& name) {
  const BenchmarkCase<> benchmark_case{"Formulas on 4,096 floats/" + name, 4096};
  benchmark_case.add_forward("user", actfn::Activation<UserFormula>{});
  benchmark_case.add_forward("library", actfn::Activation<LibraryFormula>{});
  benchmark_case.add_backward("user, backward", actfn::Activation<UserFormula>{});
  benchmark_case.add_backward("library, backward", actfn::Activation<LibraryFormula>{});
}

}  // namespace

void register_benchmarks() {
  add_formula<user::Ramp, library::Ramp>("x times a scaled tanh");
  add_formula<user::Notch, library::Notch>("select and exp");
}

}  // namespace bench
