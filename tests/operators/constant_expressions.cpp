// Scalar calls in constant expressions, where overflow, inf * 0 and arithmetic on NaN are compile errors.
#include <actfn/actfn.hpp>
#include <limits>

#include "operators/formulas.hpp"

namespace {

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
constexpr bool is_constant_evaluable(auto f) {
  // These make every result of every function representable, so any overflow would be the formula's own.
  constexpr T max_magnitude = Limits<T>::digits > 24 ? static_cast<T>(1e150) : static_cast<T>(1e18);
  for (const T magnitude :
       {T{0}, Limits<T>::denorm_min(), Limits<T>::min(), T{0.5}, T{3}, T{20}, T{100}, T{800}, max_magnitude}) {
    for (const T x : {magnitude, -magnitude}) {
      if (f(x) != f(x) || f.derivative(x) != f.derivative(x)) return false;
    }
  }
#ifndef __FAST_MATH__
  for (const T x : {Limits<T>::max(), Limits<T>::lowest(), Limits<T>::infinity(), -Limits<T>::infinity()}) {
    if (f(x) != f(x) || f.derivative(x) != f.derivative(x)) return false;
  }
  constexpr T nan = Limits<T>::quiet_NaN();
  if (f(nan) == f(nan) || f.derivative(nan) == f.derivative(nan)) return false;
#endif
  return true;
}

#define FUNCTION(name, ...)                                 \
  static_assert(is_constant_evaluable<float>(actfn::name)); \
  static_assert(is_constant_evaluable<double>(actfn::name));
#define FAST(name, ...) static_assert(is_constant_evaluable<float>(actfn::fast::name));
#define FORMULA(...)
#include "reference/functions.inc"

constexpr bool is_close(double actual, double exact) {
  return actual / exact > 1 - 1e-15 && actual / exact < 1 + 1e-15;
}

static_assert(is_close(actfn::sigmoid(1.0), 0.73105857863000488));
static_assert(is_close(actfn::sigmoid(-56.0), 4.7808928838854691e-25));
static_assert(is_close(actfn::sigmoid.derivative(37.0), 8.5330476257440643e-17));
static_assert(is_close(actfn::tanh(1.0), 0.76159415595576489));
static_assert(is_close(test::listed::lisht(1.0), 0.76159415595576489));
static_assert(actfn::LeakyRelu{0.25}(-2.0f) == -0.5f);
static_assert(actfn::Step{2}(2.0) == 1 && actfn::Step{2}(1.0) == 0);
static_assert(actfn::sigmoid(Limits<float>::max()) == 1 && actfn::sigmoid(Limits<float>::lowest()) == 0);
static_assert(actfn::gelu_tanh(Limits<double>::max()) == Limits<double>::max());

#ifndef __FAST_MATH__
constexpr float infinity = Limits<float>::infinity();
static_assert(actfn::sigmoid(infinity) == 1 && actfn::sigmoid(-infinity) == 0);
static_assert(actfn::tanh(infinity) == 1 && actfn::tanh(-infinity) == -1);
static_assert(actfn::silu(infinity) == infinity && actfn::silu(-infinity) == 0);
static_assert(actfn::gelu(infinity) == infinity && actfn::gelu(-infinity) == 0);
static_assert(actfn::LeakyRelu{0}(-infinity) == 0);
#endif

}  // namespace
