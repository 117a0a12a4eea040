#include <actfn/actfn.hpp>
#include <array>
#include <mdspan>

#include "api/common.hpp"

namespace test {
namespace {

template <std::size_t rank>
using Indices = std::array<std::size_t, rank>;
template <std::size_t rank>
using Dimensions = std::dextents<std::size_t, rank>;
using LeftMatrix = std::mdspan<float, Dimensions<2>, std::layout_left>;

template <std::size_t rank>
auto make_strided(Floats& buffer, const Indices<rank>& extents, const Indices<rank>& strides) {
  return std::mdspan(buffer.data(), std::layout_stride::mapping(Dimensions<rank>(extents), strides));
}

// Returns the elements of a rank-3 mdspan in row-major order.
Floats flatten(const auto& array) {
  Floats values;
  for (std::size_t i = 0; i < array.extent(0); ++i) {
    for (std::size_t j = 0; j < array.extent(1); ++j) {
      for (std::size_t k = 0; k < array.extent(2); ++k) values.push_back(array[i, j, k]);
    }
  }
  return values;
}

TEST_CASE("An mdspan of any layout gives the results of its row-major copy", "[mdspan]") {
  const Indices<3> extents{2, 3, 5};
  // Row-major, column-major and permuted, each dense and padded.
  for (const Indices<3>& strides : {Indices<3>{15, 5, 1},
                                    {24, 8, 1},
                                    {40, 8, 1},
                                    {20, 5, 1},
                                    {1, 2, 6},
                                    {1, 4, 12},
                                    {1, 4, 16},
                                    {5, 10, 1},
                                    {3, 1, 6},
                                    {4, 1, 10}}) {
    INFO("strides " << strides[0] << ", " << strides[1] << ", " << strides[2]);
    Floats input = make_ordinary_floats(100);
    Floats upstream = make_ordinary_floats(100, 2);
    Floats output(100, 77);
    const auto x = make_strided(input, extents, strides);
    const auto dy = make_strided(upstream, extents, strides);
    const auto y = make_strided(output, extents, strides);
    actfn::tanh(x, y);
    CHECK(flatten(y) == compute_output(actfn::tanh, flatten(x)));
    for (const int axis : {0, 1, 2, -1}) {
      INFO("axis " << axis);
      const actfn::Axis dense_axis{extents, axis};
      actfn::softmax(x, y, axis);
      CHECK(are_close(flatten(y), compute_output(actfn::softmax, flatten(x), dense_axis)));
      Floats expected(30);
      actfn::softmax.backward(flatten(x), flatten(dy), expected, dense_axis);
      actfn::softmax.backward(x, dy, y, axis);
      CHECK(std::ranges::equal(flatten(y), expected, [](float a, float b) { return std::abs(a - b) < 1e-5f; }));
    }
    CHECK(std::ranges::count(output, 77) == 70);
  }
}

TEST_CASE("Static extents, rank 0 and empty mdspans work", "[mdspan]") {
  Floats values{-1, 2, -3, 4};
  const std::mdspan<float, std::extents<int>> scalar(values.data());
  actfn::relu(scalar, scalar);
  CHECK(values == Floats{0, 2, -3, 4});
  const std::mdspan<const float, std::extents<int, 2, 2>> matrix(values.data());
  Floats y(4);
  actfn::relu(matrix, y);
  CHECK(y == Floats{0, 2, 0, 4});
  actfn::softmax(matrix, y);
  CHECK(y == compute_output(actfn::softmax, values, actfn::Axis{{2, 2}}));
  const std::mdspan empty(values.data(), 0, 3);
  actfn::softmax(empty, empty, 0);
  CHECK(values == Floats{0, 2, -3, 4});
}

TEST_CASE("The fused calls take mdspans", "[mdspan]") {
  Floats input = make_ordinary_floats(12);
  Floats actual(12);
  Floats expected(12);
  const std::mdspan x(input.data(), 3, 4);
  const std::mdspan y(actual.data(), 3, 4);
  const actfn::Axis rows{{3, 4}};
  const Floats parameters{1, 2, 3, 4};

  actfn::swiglu(x, x, y);
  actfn::swiglu(input, input, expected);
  CHECK(actual == expected);
  actfn::transform(x, y, [](auto t) { return t; });
  CHECK(actual == input);
  actfn::Biased{actfn::relu}(x, parameters, y);
  actfn::Biased{actfn::relu}(input, parameters, expected);
  CHECK(actual == expected);
  actfn::prelu(x, parameters, y, 1);
  actfn::prelu(input, parameters, expected, rows);
  CHECK(actual == expected);
  actfn::masked_softmax(x, std::mdspan(parameters.data(), 1, 4), y);
  actfn::masked_softmax(input, parameters, expected, rows);
  CHECK(actual == expected);
  actfn::causal_softmax(x, y, actfn::Causal{3, 4});
  CHECK(actual == compute_output(actfn::causal_softmax, input, actfn::Causal{3, 4}));

  const std::array targets{0, 3, 1};
  CHECK(actfn::cross_entropy(x, targets, y) == actfn::cross_entropy(input, targets, expected));
  CHECK(actual == expected);
  Floats totals(3);
  actfn::logsumexp(x, totals, 1);
  CHECK(are_close({totals[2]}, {actfn::logsumexp(std::span(input).last(4))}));
}

TEST_CASE("Mismatched mdspans are errors that name the cause, and write nothing", "[mdspan]") {
  Floats input(40, 1);
  Floats output(40, 77);
  const std::mdspan x(input.data(), 2, 3);
  const std::mdspan y(output.data(), 2, 3);
  CHECK(throws_invalid_argument([&] { actfn::relu(x, std::mdspan(output.data(), 3, 2)); }, "x.extent(0) is 2"));
  CHECK(throws_invalid_argument([&] { actfn::relu(x, std::mdspan(output.data(), 1, 2, 3)); }, "x has rank 2"));
  CHECK(throws_invalid_argument([&] { actfn::relu(x, LeftMatrix(output.data(), 2, 3)); }, "layout mismatch"));
  CHECK(throws_invalid_argument([&] { actfn::relu(LeftMatrix(input.data(), 5, 8), output); }, "x is not row-major"));
  CHECK(throws_invalid_argument([&] { actfn::softmax(x, y, 2); }, "axis is 2"));
  CHECK(throws_invalid_argument([&] { actfn::relu(y, std::mdspan(output.data() + 1, 2, 3)); }, "overlaps"));
  const auto padded = make_strided<3>(output, {2, 2, 3}, {20, 4, 1});
  CHECK(throws_invalid_argument([&] { actfn::Biased{actfn::relu}(padded, Floats(3), padded); }, "is not supported"));
  CHECK(output == Floats(40, 77));
}

}  // namespace
}  // namespace test
