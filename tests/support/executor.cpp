#include "support/executor.hpp"

#include <vector>

#ifndef __wasi__
#include <thread>
#endif

#include "operators/operator_info.hpp"

namespace test {

std::size_t get_thread_count() { return requested_thread_count; }

// Starts the tasks in reverse, so that nothing can rely on their order.
void run_tasks(std::size_t count, void (*task)(const void*, std::size_t), const void* context) {
  ++executor_call_count;
#ifdef __wasi__
  while (count > 0) task(context, --count);
#else
  std::vector<std::thread> workers;
  while (count > 0) workers.emplace_back(task, context, --count);
  for (std::thread& worker : workers) worker.join();
#endif
}

}  // namespace test
