// How a call's work is divided among threads.
//
// An executor has parallel_for(item_count, item_size, work), which calls work(begin, end) on ranges that partition
// [0, item_count). Each item is `item_size` elements. actfn::Threads is the other executor.
#pragma once

#include <cstddef>

#include "../base/attributes.hpp"

namespace actfn::detail {

struct SerialExecutor {
  template <class Work>
  ACTFN_HOST_INLINE void parallel_for(std::size_t item_count, std::size_t /*item_size*/, const Work& work) const {
    work(std::size_t{0}, item_count);
  }
};

// The first argument of a call that .on(threads) forwards. It carries the executor to the call's implementation.
template <class R, class Executor>
struct WithExecutor {
  R& range;
  const Executor& executor;
};

template <class R>
ACTFN_HOST_INLINE SerialExecutor get_executor(const R& /*range*/) {
  return {};
}
template <class R, class Executor>
ACTFN_HOST_INLINE const Executor& get_executor(const WithExecutor<R, Executor>& argument) {
  return argument.executor;
}

}  // namespace actfn::detail
