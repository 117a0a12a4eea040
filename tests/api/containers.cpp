#include <actfn/relu.hpp>
#include <array>
#include <memory>
#include <span>

#include "api/common.hpp"

namespace test {
namespace {

const Floats relu_input{-2, -1, 0, 1, 6};
const Floats relu_output{0, 0, 0, 1, 6};

TEST_CASE("std::vector is accepted directly", "[containers]") {
  Floats y(5);
  actfn::relu(relu_input, y);
  CHECK(y == relu_output);
}

TEST_CASE("std::array is accepted directly", "[containers]") {
  std::array x{-2.0f, -1.0f, 0.0f, 1.0f, 6.0f};
  actfn::relu(x, x);
  CHECK(std::ranges::equal(x, relu_output));
}

TEST_CASE("A C array is accepted directly", "[containers]") {
  const float x[] = {-2, -1, 0, 1, 6};
  float y[5];
  actfn::relu(x, y);
  CHECK(std::ranges::equal(y, relu_output));
}

TEST_CASE("A pointer and a length are accepted through std::span", "[containers]") {
  const auto y = std::make_unique<float[]>(5);
  actfn::relu(std::span(relu_input.data(), 5), std::span(y.get(), 5));
  CHECK(std::ranges::equal(std::span(y.get(), 5), relu_output));
}

TEST_CASE("Containers mix, and an input may be a temporary", "[containers]") {
  std::array<float, 5> y{};
  actfn::relu(Floats(relu_input), std::span<float, 5>(y));
  CHECK(std::ranges::equal(y, relu_output));
}

TEST_CASE("Empty containers do nothing", "[containers]") {
  Floats empty_vector;
  CHECK_FALSE(get_error_message([&] { actfn::relu(empty_vector, empty_vector); }));
}

}  // namespace
}  // namespace test
