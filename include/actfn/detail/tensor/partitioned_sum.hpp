// A sum over the items of a call whose bits do not depend on the thread count, and the definition of actfn::Reduction.
#pragma once

#include "../base/checked_integer.hpp"

namespace actfn {

// How losses are combined into the result, whose gradient is computed.
enum class Reduction { mean, sum };

namespace detail {

// Returns the sum of sum_range(begin, end) over partitions of [0, item_count) that depend only on item_count.
ACTFN_HOST_INLINE double sum_partitions(const auto& executor, std::size_t item_count, std::size_t item_size,
                                        const auto& sum_range) {
  constexpr std::size_t max_partition_count = 64;
  const std::size_t partition_size = item_count / max_partition_count + 1;
  const std::size_t partition_count = divide_round_up(item_count, partition_size);
  double sums[max_partition_count];
  executor.parallel_for(partition_count, max_size(partition_size * item_size, 2),
                        [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
                          for (std::size_t i = begin; i < end; ++i)
                            sums[i] = sum_range(i * partition_size, min_size((i + 1) * partition_size, item_count));
                        });
  double total = 0;
  for (std::size_t i = 0; i < partition_count; ++i) total += sums[i];
  return total;
}

}  // namespace detail
}  // namespace actfn
