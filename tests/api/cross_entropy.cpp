#include <actfn/cross_entropy.hpp>
#include <cstdint>

#include "api/common.hpp"

namespace test {
namespace {

using Targets = std::vector<int>;
constexpr float float_max = std::numeric_limits<float>::max();
constexpr float masked = -std::numeric_limits<float>::infinity();

TEST_CASE("Targets may be of any integer type", "[cross-entropy]") {
  const Floats x = make_ordinary_floats(6);
  const double loss = actfn::cross_entropy(x, Targets{2, 0});
  CHECK(actfn::cross_entropy(x, std::vector<std::uint8_t>{2, 0}) == loss);
  CHECK(actfn::cross_entropy(x, std::vector<std::int64_t>{2, 0}) == loss);
}

TEST_CASE("A target out of range throws before anything is written", "[cross-entropy]") {
  const Floats x = make_ordinary_floats(6);
  Floats gradient(6, 9);
  for (const std::int64_t target : {std::int64_t{3}, std::int64_t{-100}, std::int64_t{1} << 32}) {
    CHECK(throws_invalid_argument([&] { actfn::cross_entropy(x, std::vector<std::int64_t>{0, target}, gradient); },
                                  std::to_string(target)));
    CHECK(gradient == Floats(6, 9));
  }
}

TEST_CASE("The loss stays finite at any gap between logits that the type can hold", "[cross-entropy]") {
  for_each_backend([] {
    Floats gradient(2);
    CHECK(actfn::cross_entropy(Floats{0, -200}, Targets{1}) == 200);
    CHECK(actfn::cross_entropy(Floats{float_max / 2, -float_max / 2}, Targets{1}, gradient) ==
          static_cast<double>(float_max));
    CHECK(gradient == Floats{1, -1});
    // The mean of two such losses is finite although their sum is not.
    CHECK(actfn::cross_entropy(Floats{float_max, 0, float_max, 0}, Targets{1, 1}) == static_cast<double>(float_max));
    CHECK(actfn::cross_entropy(Values{DBL_MAX, 0, DBL_MAX, 0}, Targets{1, 1}) == DBL_MAX);
  });
}

TEST_CASE("A masked class has no gradient, and gives an infinite loss only as the target", "[cross-entropy]") {
  for_each_backend([] {
    Floats gradient(3);
    CHECK(std::abs(actfn::cross_entropy(Floats{1, masked, 1}, Targets{0}, gradient) - std::log(2.0)) < 1e-6);
    CHECK(are_close(gradient, {-0.5f, 0, 0.5f}));
    CHECK(actfn::cross_entropy(Floats{1, masked, 1}, Targets{1}) == infinity);
  });
}

TEST_CASE("A NaN propagates to the loss, and to the gradient of its own row only", "[cross-entropy]") {
  for_each_backend([] {
    Floats gradient(4);
    CHECK(std::isnan(actfn::cross_entropy(Floats{0, std::nanf(""), 0, 0}, Targets{0, 0}, gradient)));
    CHECK((std::isnan(gradient[0]) && std::isnan(gradient[1])));
    CHECK(are_close({gradient[2], gradient[3]}, {-0.25f, 0.25f}));
  });
}

}  // namespace
}  // namespace test
