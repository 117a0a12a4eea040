#include <actfn/sharded_softmax.hpp>
#include <span>

#include "api/common.hpp"
#include "reference/exact_row.hpp"

namespace test {
namespace {

static_assert(std::is_trivially_copyable_v<actfn::SoftmaxStatistics>);

// Splits the row at random, so that some shards are empty, and merges the statistics in a random tree.
template <class T>
std::vector<T> compute_sharded_softmax(const std::vector<T>& row, double temperature, std::size_t count,
                                       Random& random) {
  const actfn::ShardedSoftmax softmax{temperature};
  std::vector<std::size_t> boundaries{0, row.size()};
  while (boundaries.size() <= count) boundaries.push_back(static_cast<std::size_t>(random() % (row.size() + 1)));
  std::ranges::sort(boundaries);
  const auto get_shard = [&](auto& values, std::size_t i) {
    return std::span(values).subspan(boundaries[i], boundaries[i + 1] - boundaries[i]);
  };

  std::vector<actfn::SoftmaxStatistics> statistics(1);
  for (std::size_t i = 0; i < count; ++i) statistics.push_back(softmax.statistics(get_shard(row, i)));
  for (; statistics.size() > 1; statistics.pop_back()) {
    std::ranges::shuffle(statistics, random);
    statistics.front() = softmax.merge(statistics.front(), statistics.back());
  }
  std::vector<T> y(row.size());
  for (std::size_t i = 0; i < count; ++i) softmax.finish(get_shard(row, i), statistics.front(), get_shard(y, i));
  return y;
}

template <class T>
void check_shards(Type type) {
  const Precision precision(type, Tier::accurate);
  Random random(1);
  for (std::size_t iteration = 0; iteration < scale_sample_count(400); ++iteration) {
    const auto length = static_cast<std::size_t>(1 + random() % (iteration % 8 == 0 ? 3000 : 40));
    const double temperature = iteration % 3 == 0 ? 0.7 : 1;
    const Values x = make_logits(precision.storage_format(), Logits::mixed, 1, length, random);
    const ExpectedValues expected = ExactRow(x, temperature, precision).softmax();
    for_each_backend([&] {
      const auto count = static_cast<std::size_t>(1 + random() % (iteration % 5 == 0 ? 200 : 4));
      const std::vector<T> y = compute_sharded_softmax(std::vector<T>(x.begin(), x.end()), temperature, count, random);
      CAPTURE(iteration, length, count, x[0], y[0]);
      REQUIRE(std::ranges::equal(expected, y, [&](const ExpectedValue& expected_value, T actual) {
        return precision.bound(expected_value).contains(static_cast<double>(actual));
      }));
    });
  }
}

TEST_CASE("Shards merged in any order keep softmax's bound and its special rules", "[sharded]") {
  check_shards<float>(Type::float32);
  check_shards<double>(Type::float64);
}

TEST_CASE("A shard and its output must be of one size", "[sharded]") {
  const Floats x(4);
  Floats y(3);
  CHECK(throws_invalid_argument([&] { actfn::sharded_softmax.finish(x, actfn::sharded_softmax.statistics(x), y); },
                                "size mismatch"));
}

}  // namespace
}  // namespace test
