#include <actfn/gated.hpp>
#include <actfn/relu.hpp>
#include <actfn/rows.hpp>

#include "api/common.hpp"

namespace test {
namespace {

using actfn::Rows;

TEST_CASE("Rows must fit in their buffer, whose last row needs no padding", "[rows]") {
  Floats buffer(11);
  CHECK_FALSE(get_error_message([&] { Rows{buffer, 3, 3, 4}; }));
  CHECK(throws_invalid_argument([&] { Rows{buffer, 3, 4}; }, "11"));
  CHECK(throws_invalid_argument([&] { Rows{buffer, 3, 3, 5}; }, "11"));
}

TEST_CASE("A plain span beside Rows counts as dense rows of their shape", "[rows]") {
  Floats padded{-1, 2, 9, 3, -4, 9};
  Floats dense(4);
  actfn::relu(Rows{padded, 2, 2, 3}, dense);
  CHECK(dense == Floats{0, 2, 3, 0});
  actfn::relu(Floats{5, -6, -7, 8}, Rows{padded.data(), 2, 2, 3});
  CHECK(padded == Floats{5, 0, 9, 0, 8, 9});
}

TEST_CASE("Rows too large for the caches keep their padding, wherever each one starts", "[rows]") {
  for (const std::size_t columns : {std::size_t{301}, std::size_t{2051}}) {
    const std::size_t rows = 9'000'000 / columns;
    const std::size_t stride = columns + 2;
    const Floats row = make_ordinary_floats(stride);
    Floats expected_row = compute_output(actfn::relu, row);
    std::fill_n(expected_row.rbegin(), stride - columns, -1.0f);
    Floats x;
    Floats expected;
    for (std::size_t i = 0; i < rows; ++i) {
      x.insert(x.end(), row.begin(), row.end());
      expected.insert(expected.end(), expected_row.begin(), expected_row.end());
    }
    for_each_backend([&] {
      Floats y(x.size(), -1);
      actfn::relu(Rows{x, rows, columns, stride}, Rows{y, rows, columns, stride});
      const bool are_equal = y == expected;
      CHECK(are_equal);
    });
  }
}

TEST_CASE("The interleaved halves of a gate's buffer do not overlap, and either may take the output", "[rows]") {
  constexpr std::size_t rows = 5;
  constexpr std::size_t width = 19;
  for_each_backend([&] {
    Floats gate_and_up = make_ordinary_floats(rows * 2 * width);
    const Rows gate{gate_and_up.data(), rows, width, 2 * width};
    const Rows up{gate_and_up.data() + width, rows, width, 2 * width};
    Floats expected(rows * width);
    actfn::swiglu(gate, up, expected);
    actfn::swiglu(gate, up, up);
    for (std::size_t i = 0; i < expected.size(); ++i)
      CHECK(up.data()[i / width * 2 * width + i % width] == expected[i]);
  });
}

TEST_CASE("Overlap is determined by element, for every small pair of views", "[rows]") {
  Floats buffer(100);
  const auto get_indices = [](std::size_t start, std::size_t rows, std::size_t columns, std::size_t stride) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < rows * columns; ++i) indices.push_back(start + i / columns * stride + i % columns);
    return indices;
  };
  Random random(1);
  for (int iteration = 0; iteration < 5000; ++iteration) {
    const auto generate_index = [&](std::size_t limit) { return static_cast<std::size_t>(random() % limit); };
    const std::size_t rows = 1 + generate_index(4);
    const std::size_t columns = 1 + generate_index(3);
    const std::size_t starts[] = {generate_index(12), generate_index(12)};
    const std::size_t strides[] = {columns + generate_index(8), columns + generate_index(8)};
    const auto x = get_indices(starts[0], rows, columns, strides[0]);
    const auto y = get_indices(starts[1], rows, columns, strides[1]);
    const bool has_partial_overlap = x != y && std::ranges::find_first_of(x, y) != x.end();
    const auto call = [&] {
      actfn::relu(Rows{&buffer[starts[0]], rows, columns, strides[0]},
                  Rows{&buffer[starts[1]], rows, columns, strides[1]});
    };
    CAPTURE(rows, columns, starts[0], starts[1], strides[0], strides[1]);
    REQUIRE(throws_invalid_argument(call, "overlap") == has_partial_overlap);
  }
}

TEST_CASE("Inputs may overlap each other, but two outputs may not alias", "[rows]") {
  Floats x = make_ordinary_floats(9);
  Floats y(8);
  const std::span first = std::span(x).first(8);
  CHECK_FALSE(get_error_message([&] { actfn::swiglu(first, std::span(x).last(8), y); }));
  CHECK(throws_invalid_argument([&] { actfn::swiglu.backward(first, first, first, y, y); }, "overlap"));
}

}  // namespace
}  // namespace test
