#include <actfn/logsumexp.hpp>
#include <actfn/softmax.hpp>
#include <array>
#include <cstdint>

#include "api/common.hpp"

namespace test {
namespace {

using actfn::Axis;

Floats compute_softmax(const Floats& x, const Axis& axis) { return compute_output(actfn::softmax, x, axis); }

TEST_CASE("An axis counts from the front or the back, and is the last by default", "[axis]") {
  const Floats x = make_ordinary_floats(120);
  CHECK(compute_softmax(x, Axis{{2, 3, 4, 5}}) == compute_softmax(x, Axis{{24, 5}, 1}));
  CHECK(compute_softmax(x, Axis{{2, 3, 4, 5}, -1}) == compute_softmax(x, Axis{{24, 5}, 1}));
  CHECK(compute_softmax(x, Axis{{2, 3, 4, 5}, -3}) == compute_softmax(x, Axis{{2, 3, 20}, 1}));
  CHECK(compute_softmax(x, Axis{{2, 3, 4, 5}, 0}) == compute_softmax(x, Axis{{1, 2, 60}, 1}));
}

TEST_CASE("Axis{{5}, 0} has rank one", "[axis]") {
  const Floats x = make_ordinary_floats(5);
  CHECK(compute_softmax(x, Axis{{5}, 0}) == compute_output(actfn::softmax, x));
  CHECK(compute_softmax(x, Axis{{5}}) == compute_output(actfn::softmax, x));
}

TEST_CASE("Extents may be of any integer types, or a range that is modified or destroyed before the call", "[axis]") {
  const Floats x = make_ordinary_floats(24);
  const Floats expected = compute_softmax(x, Axis{{2, 3, 4}, 1});
  const std::size_t batch = 2;
  const std::int64_t channels = 3;
  const std::uint8_t width = 4;
  CHECK(compute_softmax(x, Axis{{batch, channels, width}, 1}) == expected);
  CHECK(compute_softmax(x, Axis{std::array<unsigned, 3>{2, 3, 4}, 1}) == expected);

  std::vector<std::int64_t> shape{2, 3, 4};
  const Axis axis{shape, -2};
  shape.assign(3, 0);
  CHECK(compute_softmax(x, axis) == expected);
}

TEST_CASE("A zero extent is a no-op at any position", "[axis]") {
  for (const int axis : {0, 1, 2}) {
    CHECK_FALSE(get_error_message([&] { compute_softmax({}, Axis{{3, 0, 4}, axis}); }));
    CHECK(throws_invalid_argument([&] { compute_softmax(Floats(12), Axis{{3, 0, 4}, axis}); }, "has 0 elements"));
  }
}

TEST_CASE("A shape of no extents is an error", "[axis]") {
  CHECK(throws_invalid_argument([] { compute_softmax(Floats(1), Axis{std::vector<int>(), -1}); }, "rank 0"));
}

TEST_CASE("With Rows, an axis must end in their columns", "[axis]") {
  Floats x(24);
  const actfn::Rows rows{x, 4, 5, 6};
  CHECK(throws_invalid_argument([&] { actfn::softmax(rows, rows, Axis{{5, 4}}); }, "expected the last extent 4"));
  CHECK(x == Floats(24));
}

TEST_CASE("logsumexp of a span is a scalar, and of an empty span is -inf", "[axis]") {
  constexpr float minus_infinity = -std::numeric_limits<float>::infinity();
  for_each_backend([&] {
    const Floats x = make_ordinary_floats(1000);
    Floats single_result(1);
    actfn::logsumexp(x, single_result);
    CHECK(actfn::logsumexp(x) == single_result[0]);
    CHECK(actfn::logsumexp(Floats()) == minus_infinity);

    Floats row_results(6);
    actfn::logsumexp(Floats(), row_results, Axis{{2, 0, 3}, 1});
    CHECK(row_results == Floats(6, minus_infinity));
    row_results.assign(6, 0);
    actfn::logsumexp(Floats(), row_results, Axis{{6, 0}});
    CHECK(row_results == Floats(6, minus_infinity));
  });
}

}  // namespace
}  // namespace test
