// Parameters at the edges of their ranges, and beside rounded outputs.
#include <actfn/actfn.hpp>
#include <limits>

#include "api/common.hpp"

namespace test {
namespace {

// Returns backward_from_output for dy = 1 and the y that f gives for x in the type S.
template <class S>
float compute_gradient_from_output(const auto& f, float x) {
  const std::vector<S> dy{S(1.0F)};
  std::vector<S> values{S(x)};
  f(values, values);
  f.backward_from_output(values, dy, values);
  return static_cast<float>(values[0]);
}

template <class S>
void check_saturated_outputs() {
  for (double bound = 0.01; bound < 8; bound *= 1.37) {
    CAPTURE(bound);
    CHECK(compute_gradient_from_output<S>(actfn::HardTanh{-bound, bound}, 9) == 0);
    CHECK(compute_gradient_from_output<S>(actfn::HardTanh{-bound, bound}, -9) == 0);
    CHECK(compute_gradient_from_output<S>(actfn::HardTanh{-bound, bound}, static_cast<float>(bound * 0.98)) == 1);
    CHECK(compute_gradient_from_output<S>(actfn::Elu{bound}, -20) >= 0);
  }
  CHECK(compute_gradient_from_output<S>(actfn::HardTanh{-0.1, 0.1}, 5) == 0);
  CHECK(compute_gradient_from_output<S>(actfn::Elu{0.1}, -8) >= 0);
  CHECK(compute_gradient_from_output<S>(actfn::selu, -20) >= 0);
}

TEST_CASE("backward_from_output recognises a saturated output that was rounded to 16 bits", "[parameters]") {
  for_each_backend([] {
    check_saturated_outputs<actfn::float16>();
    check_saturated_outputs<actfn::bfloat16>();
  });
}

TEST_CASE("HardTanh takes an open bound", "[parameters]") {
  const actfn::HardTanh open_above{0.5, infinity};
  const actfn::HardTanh open_below{-infinity, 0.5};
  const Floats x{-float_infinity, -1, 2, float_infinity};
  for_each_backend([&] {
    CHECK(compute_output(open_above, x) == Floats{0.5, 0.5, 2, float_infinity});
    CHECK(compute_output(open_below, x) == Floats{-float_infinity, -1, 0.5, 0.5});
    Floats derivatives(x.size());
    open_above.derivative(x, derivatives);
    CHECK(derivatives == Floats{0, 0, 1, 1});
    open_below.derivative(x, derivatives);
    CHECK(derivatives == Floats{1, 1, 0, 0});
    CHECK(compute_gradient_from_output<actfn::float16>(open_above, float_infinity) == 1);
  });
  STATIC_REQUIRE(actfn::HardTanh{0.5, infinity}.derivative(2.0) == 1);
  CHECK(throws_invalid_argument([] { actfn::HardTanh{infinity, infinity}; }, "min is inf"));
}

TEST_CASE("HardSigmoid takes a negative alpha", "[parameters]") {
  const actfn::HardSigmoid f{-0.785, 0.5};
  for_each_backend(
      [&] { CHECK(are_close(compute_output(f, {-float_infinity, 0.25, float_infinity}), {1, 0.30375F, 0})); });
}

TEST_CASE("A gate's gradient is 0 where its derivative is, however large the other factors are", "[parameters]") {
  for_each_backend([] {
    const Floats gate{-1, -1000};
    const Floats large(2, 2e19F);
    Floats dgate(2);
    Floats dup(2);
    actfn::reglu.backward(gate, large, large, dgate, dup);
    CHECK(dgate == Floats{0, 0});
    actfn::Gated{actfn::linear, actfn::relu}.backward(large, gate, large, dup, dgate);
    CHECK(dgate == Floats{0, 0});
    // The product of up and dy overflows, and the gradient does not.
    actfn::glu.backward(Floats{-20, 20}, large, large, dgate, dup);
    CHECK(are_close(dgate, Floats(2, 8.24461446e29F)));
  });
}

}  // namespace
}  // namespace test
