// Exact values, from mpmath, for inputs on which the textbook formulas fail.
#include <actfn/actfn.hpp>
#include <limits>

#include "api/common.hpp"

namespace test {
namespace {

Floats compute_backward(const auto& f, const Floats& x, const Floats& dy) {
  Floats dx(x.size());
  f.backward(x, dy, dx);
  return dx;
}

Floats compute_masked(const actfn::MaskedSoftmax<>& f, const Floats& x, const Floats& mask, const auto&... axis) {
  Floats y(x.size());
  f(x, mask, y, axis...);
  return y;
}

TEST_CASE("The gradient at a dominant logit does not cancel", "[softmax]") {
  for_each_backend([] {
    CHECK(are_close(compute_backward(actfn::softmax, {18, 0}, {3, 0}), {4.56899378e-8F, -4.56899378e-8F}));
    CHECK(are_close(compute_backward(actfn::log_softmax, {18, 0}, {-1, 0}), {-1.52299795e-8F, 1.52299795e-8F}));
    CHECK(compute_backward(actfn::softmax, {18}, {3}) == Floats{0});

    Floats jacobian(4);
    actfn::softmax.derivative(Floats{21, 0}, jacobian);
    constexpr float entry = 7.58256042e-10F;
    CHECK(are_close(jacobian, {entry, -entry, -entry, entry}));
    actfn::log_softmax.derivative(Floats{21, 0}, jacobian);
    CHECK(are_close(jacobian, {entry, -entry, -1, 1}));
  });
}

TEST_CASE("The gradient from an output that has rounded to 1 does not cancel", "[softmax]") {
  for_each_backend([] {
    const Floats x{18, 0};
    Floats dx(2);
    actfn::softmax.backward_from_output(compute_output(actfn::softmax, x), Floats{3, 0}, dx);
    CHECK(are_close(dx, {4.56899378e-8F, -4.56899378e-8F}));
    actfn::log_softmax.backward_from_output(compute_output(actfn::log_softmax, x), Floats{-1, 0}, dx);
    CHECK(are_close(dx, {-1.52299795e-8F, 1.52299795e-8F}));
  });
}

TEST_CASE("log_softmax divides by the temperature before a difference overflows", "[softmax]") {
  for_each_backend([] { CHECK(are_close(compute_output(actfn::LogSoftmax{4}, {2e38F, -2e38F}), {0, -1e38F})); });
}

TEST_CASE("A mask is added after the temperature", "[mask]") {
  for_each_backend([] {
    const Floats expected{0.119202922F, 0.880797078F};
    CHECK(are_close(compute_masked(actfn::MaskedSoftmax{8}, {8, 8}, {-2, 0}), expected));
    CHECK(are_close(compute_masked(actfn::MaskedSoftmax{0.3}, {0, 0}, {-2, 0}), expected));

    Floats dx(2);
    actfn::MaskedSoftmax{8}.backward(Floats{8, 8}, Floats{-2, 0}, Floats{1, 0}, dx);
    CHECK(are_close(dx, {0.0131241982F, -0.0131241982F}));
  });
}

TEST_CASE("A mask of -inf gives probability 0 for any score", "[mask]") {
  for_each_backend([] {
    for (const float score : {float_infinity, std::numeric_limits<float>::quiet_NaN()}) {
      // One short row, a transposed block and long rows.
      for (const auto& [row_count, length] : {std::pair{1UZ, 3UZ}, {40UZ, 3UZ}, {2UZ, 70UZ}}) {
        Floats x(row_count * length, score);
        Floats mask(length, -float_infinity);
        Floats expected(x.size());
        mask[1] = mask[2] = 0;
        for (std::size_t i = 0; i < x.size(); i += length) {
          x[i + 1] = 1, x[i + 2] = 2;
          expected[i + 1] = 0.268941421F, expected[i + 2] = 0.731058579F;
        }
        CHECK(are_close(compute_masked(actfn::masked_softmax, x, mask, actfn::Axis{{row_count, length}}), expected));
      }
    }
  });
}

TEST_CASE("The sum of a finite score and a finite mask does not overflow", "[mask]") {
  constexpr float lowest = std::numeric_limits<float>::lowest();
  for_each_backend([] {
    CHECK(compute_masked(actfn::MaskedSoftmax{8}, {1, 1}, {lowest, lowest}) == Floats{0.5, 0.5});
    CHECK(compute_masked(actfn::masked_softmax, {3e38F, 2e38F}, {3e38F, 3e38F}) == Floats{1, 0});
    CHECK(compute_masked(actfn::MaskedSoftmax{0.5}, {3e38F, 2e38F}, {0, 0}) == Floats{1, 0});
  });
}

TEST_CASE("With a shape of rank 3 or more, a mask must match its trailing extents", "[mask]") {
  const actfn::Axis axis{{2, 4, 1, 3}};
  const auto apply_mask = [](std::size_t mask_size, const actfn::Axis& shape) {
    return [=] { compute_masked(actfn::masked_softmax, Floats(24), Floats(mask_size), shape); };
  };
  CHECK(throws_invalid_argument(apply_mask(6, axis), "mask.size() is 6"));
  for (const std::size_t mask_size : {3UZ, 12UZ, 24UZ}) CHECK_FALSE(get_error_message(apply_mask(mask_size, axis)));
  CHECK_FALSE(get_error_message(apply_mask(6, actfn::Axis{{8, 3}})));
}

}  // namespace
}  // namespace test
