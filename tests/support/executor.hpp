// The state of the executor that the threaded operators run on.
#pragma once

#include <cstddef>

namespace test {

inline std::size_t requested_thread_count = 3;
inline std::size_t executor_call_count = 0;

}  // namespace test
