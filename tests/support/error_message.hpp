#pragma once

#include <functional>
#include <optional>
#include <string>

namespace test {

// False where the library aborts and this platform cannot recover from that.
bool can_observe_errors();

// The error message of the call: that of its std::invalid_argument or, where it was built
// without exceptions, what it printed before aborting. Empty if the call succeeded.
std::optional<std::string> get_error_message(const std::function<void()>& call);

// Whether the call fails with a message that contains `expected_substring`.
inline bool throws_invalid_argument(const std::function<void()>& call, const std::string& expected_substring) {
  return get_error_message(call).value_or("").contains(expected_substring);
}

}  // namespace test
