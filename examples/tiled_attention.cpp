// Causal attention one tile of keys at a time, as flash attention computes it. It never stores more than one tile of
// scores, and is checked against AttentionSoftmax on the whole score matrix.
#include <actfn/attention_softmax.hpp>
#include <actfn/online_softmax.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <print>
#include <random>
#include <span>
#include <vector>

namespace {

constexpr std::size_t query_count = 48;
constexpr std::size_t key_count = 200;
constexpr std::size_t head_size = 16;
constexpr std::size_t tile_size = 64;
constexpr double scale = 0.25;  // 1 / sqrt(head_size)
constexpr float infinity = std::numeric_limits<float>::infinity();

// Row-major, with head_size columns.
struct Head {
  std::vector<float> queries;
  std::vector<float> keys;
  std::vector<float> values;
};

// Returns the dot products of all queries with `count` keys.
std::vector<float> compute_scores(const Head& head, std::size_t first_key, std::size_t count) {
  std::vector<float> scores;
  for (std::size_t q = 0; q < query_count; ++q) {
    const auto query = std::span(head.queries).subspan(q * head_size, head_size);
    for (std::size_t k = first_key; k < first_key + count; ++k)
      scores.push_back(std::inner_product(query.begin(), query.end(), &head.keys[k * head_size], 0.0f));
  }
  return scores;
}

// output += weights x the values from first_key on.
void add_weighted_values(const Head& head, std::span<const float> weights, std::size_t first_key,
                         std::span<float> output) {
  const std::size_t count = weights.size() / query_count;
  for (std::size_t i = 0; i < output.size(); ++i) {
    for (std::size_t k = 0; k < count; ++k)
      output[i] += weights[i / head_size * count + k] * head.values[(first_key + k) * head_size + i % head_size];
  }
}

std::vector<float> compute_full_attention(const Head& head) {
  std::vector<float> weights = compute_scores(head, 0, key_count);
  actfn::AttentionSoftmax{{.scale = scale}}(weights, weights, actfn::Causal{query_count, key_count});
  std::vector<float> output(query_count * head_size);
  add_weighted_values(head, weights, 0, output);
  return output;
}

std::vector<float> compute_tiled_attention(const Head& head) {
  const actfn::OnlineSoftmax online_softmax{1 / scale};
  std::vector<float> running_max(query_count, -infinity);
  std::vector<float> running_sum(query_count);
  std::vector<float> rescale(query_count);
  std::vector<float> output(query_count * head_size);

  for (std::size_t first_key = 0; first_key < key_count; first_key += tile_size) {
    const std::size_t count = std::min(tile_size, key_count - first_key);
    std::vector<float> tile = compute_scores(head, first_key, count);
    for (std::size_t i = 0; i < tile.size(); ++i) {
      if (first_key + i % count > i / count + key_count - query_count) tile[i] = -infinity;
    }
    online_softmax(actfn::Rows{tile, query_count, count}, running_max, running_sum, rescale);
    for (std::size_t i = 0; i < output.size(); ++i) output[i] *= rescale[i / head_size];
    add_weighted_values(head, tile, first_key, output);
  }
  for (std::size_t i = 0; i < output.size(); ++i) output[i] /= running_sum[i / head_size];
  return output;
}

}  // namespace

int main() {
  std::mt19937 generator(1);
  const auto make_rows = [&](std::size_t row_count) {
    std::vector<float> rows(row_count * head_size);
    std::ranges::generate(rows, [&] { return std::normal_distribution<float>()(generator); });
    return rows;
  };
  const Head head{make_rows(query_count), make_rows(key_count), make_rows(key_count)};
  const std::vector<float> expected = compute_full_attention(head);
  const std::vector<float> actual = compute_tiled_attention(head);

  float max_difference = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const float difference = std::abs(actual[i] - expected[i]);
    if (difference > max_difference || std::isnan(difference)) max_difference = difference;
  }
  std::println("Maximum difference from AttentionSoftmax: {:.1e}", max_difference);
}
