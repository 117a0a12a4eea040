// The interface and its errors. contract/attention_and_losses.cpp checks the accuracy, with random options.
#include <actfn/actfn.hpp>
#include <array>
#include <numbers>

#include "api/common.hpp"

namespace test {
namespace {

TEST_CASE("An ignored row has no loss and no gradient, and does not count in the mean", "[losses]") {
  const Floats logits{0, 0, std::numeric_limits<float>::quiet_NaN(), 1};
  const actfn::CrossEntropy loss{{.ignore_index = -100}};
  Floats gradient(4, 77);
  CHECK(std::abs(loss(logits, std::array{1, -100}, gradient) - std::numbers::ln2) < 1e-7);
  CHECK(gradient == Floats{0.5f, -0.5f, 0, 0});
  CHECK(loss(logits, std::array{-100, -100}, gradient) == 0);
  CHECK(gradient == Floats(4));
}

TEST_CASE("Rows of no classes along an outer axis have a loss of 0", "[losses]") {
  const Floats empty;
  const actfn::Axis axis{{2, 0, 3}, 1};
  CHECK(actfn::cross_entropy(empty, empty, axis) == 0);
  CHECK(actfn::CrossEntropy{{.ignore_index = 0}}(empty, std::array<int, 6>{}, axis) == 0);
}

TEST_CASE("Binary cross-entropy is accurate at a confident logit", "[losses]") {
  Floats gradient(1);
  const double loss = actfn::binary_cross_entropy(Floats{20}, Floats{1}, gradient);
  CHECK(are_close({static_cast<float>(loss), gradient[0]}, {2.06115362e-9f, -2.06115362e-9f}));
}

TEST_CASE("Invalid loss arguments are errors that name the parameter, and write nothing", "[losses]") {
  using actfn::cross_entropy;
  const Floats logits(6);
  const Floats two(2);
  const std::array targets{0, 2};
  Floats output(6, 77);
  CHECK(throws_invalid_argument([] { actfn::CrossEntropy{{.label_smoothing = 2}}; }, "label_smoothing is 2"));
  CHECK(throws_invalid_argument([&] { cross_entropy(logits, std::array{0, -100}, output); }, "targets[1] is -100"));
  CHECK(throws_invalid_argument([&] { cross_entropy(logits, targets, output, actfn::ClassWeights{two}); },
                                "class_weights.size() is 2"));
  CHECK(throws_invalid_argument([&] { cross_entropy(logits, targets, output, actfn::Axis{{2, 3}, 0}); },
                                "targets.size() is 2"));
  CHECK(throws_invalid_argument([&] { cross_entropy.compute_row_losses(logits, targets, output); },
                                "losses.size() is 6"));
  CHECK(throws_invalid_argument([&] { cross_entropy.backward(logits, targets, std::span(output).first(2), output); },
                                "overlaps"));
  CHECK(throws_invalid_argument([&] { actfn::binary_cross_entropy(logits, two, output); }, "targets.size() is 2"));
  CHECK(output == Floats(6, 77));
}

}  // namespace
}  // namespace test
