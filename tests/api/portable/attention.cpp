// The interface and its errors. contract/attention_and_losses.cpp checks the accuracy, with random options.
#include <actfn/actfn.hpp>
#include <array>

#include "api/common.hpp"

namespace test {
namespace {

using actfn::attention_softmax;
using actfn::Axis;
using actfn::Causal;
using actfn::Mask;

TEST_CASE("A padding mask of bool broadcasts over heads and queries", "[attention]") {
  const std::array is_kept{true, true, false, false, true, true, true, true};
  const Floats y =
      compute_output(attention_softmax, Floats(2 * 3 * 2 * 4), Axis{{2, 3, 2, 4}}, Mask{is_kept, {2, 1, 1, 4}});
  for (std::size_t i = 0; i < y.size(); ++i) CHECK(y[i] == (i >= 24 ? 0.25f : i % 4 < 2 ? 0.5f : 0));
}

TEST_CASE("masked_softmax takes a 16-bit Mask beside float scores", "[attention]") {
  const std::array mask{actfn::bfloat16(0.0f), actfn::bfloat16(-std::numeric_limits<float>::infinity())};
  Floats y(4);
  actfn::masked_softmax(Floats{1, 2, 3, 4}, Mask{mask, {2}}, y, Axis{{2, 2}});
  CHECK(y == Floats{1, 0, 1, 0});
}

TEST_CASE("Extents of 1 may follow the axis of masked_softmax, but not that of a broadcast argument", "[attention]") {
  constexpr float hidden = -std::numeric_limits<float>::infinity();
  const Floats x(4);
  const Floats mask{0, hidden, hidden, 0};
  const Axis axis{{2, 2, 1}, 1};
  Floats y(4);
  actfn::masked_softmax(x, mask, y, axis);
  CHECK(y == Floats{1, 0, 0, 1});
  const auto one_value = std::span(mask).first(1);
  CHECK(throws_invalid_argument([&] { actfn::masked_softmax(x, one_value, y, axis); }, "mask.size() is 1"));
  CHECK(throws_invalid_argument([&] { attention_softmax(x, y, axis, Mask{one_value, {1}}); }, "axis is 1"));
}

TEST_CASE("Causal with no queries does not match a shape that has rows", "[attention]") {
  Floats empty;
  const Floats sink(1);
  CHECK(throws_invalid_argument(
      [&] { attention_softmax(empty, empty, Axis{{3, 0}}, Causal{0, 0}, actfn::Sinks{sink, {1}}); },
      "causal is 0 queries"));
}

TEST_CASE("Keys outside the window are not read, and a sink adds to the denominator", "[attention]") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const Floats x{nan, 0, 0, nan, nan, nan, 0, 0};
  const Floats sink{std::log(2.0f)};
  const Floats y = compute_output(attention_softmax, x, Causal{2, 4}, actfn::SlidingWindow{2}, actfn::Sinks{sink, {1}});
  CHECK(are_close(y, {0, 0.25f, 0.25f, 0, 0, 0, 0.25f, 0.25f}));
}

TEST_CASE("Invalid attention arguments are errors that name the parameter, and write nothing", "[attention]") {
  const Floats x(12);
  const Floats three(3);
  Floats y(12, 77);
  const Axis rows{{3, 4}};
  CHECK(throws_invalid_argument([] { actfn::AttentionSoftmax{{.scale = 0}}; }, "scale is 0"));
  CHECK(throws_invalid_argument([] { actfn::AttentionSoftmax{{.soft_cap = -1}}; }, "soft_cap is -1"));
  CHECK(throws_invalid_argument([] { actfn::SlidingWindow{0}; }, "size is 0"));
  CHECK(throws_invalid_argument([&] { Mask{three, {2, 2}}; }, "values.size() is 3"));
  CHECK(throws_invalid_argument([&] { attention_softmax(x, y, rows, Mask{three, {3}}); }, "mask does not broadcast"));
  CHECK(throws_invalid_argument([&] { attention_softmax(x, y, Axis{{4, 3}}, actfn::Sinks{three, {3}}); },
                                "sinks does not broadcast"));
  CHECK(throws_invalid_argument([&] { attention_softmax(x, y, rows, Mask{std::span(y).first(4), {4}}); }, "overlaps"));
  CHECK(throws_invalid_argument([&] { attention_softmax(x, y, Axis{{3, 4}, 0}); }, "axis must be the last"));
  CHECK(throws_invalid_argument([&] { attention_softmax(x, y, rows, Causal{4, 3}); }, "causal is 4 queries x 3 keys"));
  CHECK(throws_invalid_argument([&] { actfn::AttentionSoftmax{{.soft_cap = 5}}.backward_from_output(x, x, y); },
                                "call backward with x"));

  Floats maxima(3);
  Floats sums(3);
  Floats factors(2);
  const actfn::Rows tile{y, 3, 4};
  CHECK(throws_invalid_argument([&] { actfn::online_softmax(tile, maxima, sums, factors); }, "rescale.size() is 2"));
  CHECK(throws_invalid_argument([&] { actfn::online_softmax(tile, maxima, sums, sums); }, "overlaps"));
  CHECK(y == Floats(12, 77));
}

}  // namespace
}  // namespace test
