// One softmax over a vocabulary that is split across MPI ranks. Only a few numbers a rank cross the network.
//
//   mpirun -n 2 sharded_softmax
#include <mpi.h>

#include <actfn/sharded_softmax.hpp>
#include <actfn/softmax.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <print>
#include <random>
#include <span>
#include <vector>

namespace {

void softmax_across_ranks(std::span<const float> shard, std::span<float> probabilities, int rank_count) {
  const actfn::SoftmaxStatistics local_statistics = actfn::sharded_softmax.statistics(shard);

  std::vector<actfn::SoftmaxStatistics> rank_statistics(static_cast<std::size_t>(rank_count));
  MPI_Allgather(&local_statistics, sizeof local_statistics, MPI_BYTE, rank_statistics.data(), sizeof local_statistics,
                MPI_BYTE, MPI_COMM_WORLD);

  actfn::SoftmaxStatistics global_statistics;
  for (const auto& statistics : rank_statistics)
    global_statistics = actfn::sharded_softmax.merge(global_statistics, statistics);
  actfn::sharded_softmax.finish(shard, global_statistics, probabilities);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int rank_count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);

  // A real rank has only its shard. Here each generates the whole row, to check its shard of the result.
  std::vector<float> logits(128'256);
  std::mt19937 random;
  std::normal_distribution<float> normal(0, 3);
  std::ranges::generate(logits, [&] { return normal(random); });
  std::vector<double> expected(logits.begin(), logits.end());
  actfn::softmax(expected, expected);

  const auto get_shard_start = [&](int r) {
    return logits.size() * static_cast<std::size_t>(r) / static_cast<std::size_t>(rank_count);
  };
  const std::size_t first = get_shard_start(rank);
  std::vector<float> probabilities(get_shard_start(rank + 1) - first);
  softmax_across_ranks(std::span(logits).subspan(first, probabilities.size()), probabilities, rank_count);

  double probability_sum = 0;
  double error = 0;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    const auto probability = static_cast<double>(probabilities[i]);
    probability_sum += probability;
    error = std::max(error, std::abs(probability / expected[first + i] - 1));
  }
  std::println("rank {} of {}: {} logits hold {:.6f} of the mass; largest relative error {:.1e}", rank, rank_count,
               probabilities.size(), probability_sum, error);

  MPI_Finalize();
  constexpr double eight_ulp = 8 * static_cast<double>(std::numeric_limits<float>::epsilon());
  return error <= eight_ulp && std::isfinite(probability_sum) ? EXIT_SUCCESS : EXIT_FAILURE;
}
