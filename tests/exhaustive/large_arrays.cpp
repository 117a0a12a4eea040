// Arrays beyond 32-bit indices. They need 9 GiB.
#include <algorithm>
#include <memory>

#include "support/repeated_input.hpp"

namespace test {
namespace {

TEST_CASE("A span may have more than 2^31 elements", "[large]") {
  const OperatorInfo& op = *find_operator({"sigmoid"}, Type::float32, Kind::value);
  Random random(2);
  check_repeated_input(op, make_ordinary_input(op, {1, 1001}, random), 2'150'000, true);
}

TEST_CASE("A batch may have 2^28 rows of nine", "[large]") {
  const OperatorInfo& op = *find_operator({"softmax"}, Type::float32, Kind::value);
  Random random(3);
  const TestInput ones = make_test_input(op, {1, 9}, Values(9, 1), random);
  check_error_bounds(op, ones);
  check_repeated_input(op, ones, 1UZ << 28, true);
}

TEST_CASE("One softmax row may have more than 2^31 elements", "[large]") {
  const OperatorInfo& op = *find_operator({"softmax"}, Type::float32, Kind::value);
  const std::size_t size = (1UZ << 31) + 5;
  const auto memory = std::make_unique_for_overwrite<float[]>(size);
  const std::span row(memory.get(), size);
  Arguments arguments{};
  arguments.use_predefined_object = true;
  arguments.operands[0] = arguments.operands[1] = {row.data(), 1, size, size};
  const Precision precision(op);
  const Real probability = Real(1) / static_cast<double>(size);
  const Bound bound = precision.bound({probability, precision.ulps(8, probability)});
  check_on_all_backends(op, [&] {
    std::ranges::fill(row, 0.3f);
    op.call(arguments);
    const bool is_uniform = std::ranges::all_of(row, [&](float y) { return y == row[0]; });
    return is_uniform && bound.contains(static_cast<double>(row[0])) ? "" : "is not 1 / size throughout";
  });
}

}  // namespace
}  // namespace test
