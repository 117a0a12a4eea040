#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <utility>

namespace bench {

/// Makes one prepared call a given number of times.
using Job = std::function<void(std::size_t calls)>;

/// The loop lives inside the job, so that the cost of type erasure is not charged to a call of a few nanoseconds.
/// The fence makes the compiler reload the call's arguments and store its results on every iteration.
template <std::invocable Call>
Job make_job(Call call) {
  return [call = std::move(call)](std::size_t calls) mutable {
    for (; calls > 0; --calls) {
      call();
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
  };
}

}  // namespace bench
