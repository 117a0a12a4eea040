#include "support/error_message.hpp"

#include <stdexcept>

#include "operators/operator_info.hpp"

#if defined(__unix__) || defined(__APPLE__)
#define ACTFN_TEST_CAN_RECOVER_FROM_ABORT
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include <cfenv>
#include <cstdlib>
#endif

namespace test {
namespace {

#ifdef ACTFN_TEST_CAN_RECOVER_FROM_ABORT
constexpr bool can_recover_from_abort = true;

bool is_aborted_call(const std::function<void()>& call) {
  static sigjmp_buf jump_buffer;
  if (sigsetjmp(jump_buffer, 1) != 0) return true;
  signal(SIGABRT, [](int) { siglongjmp(jump_buffer, 1); });
  call();
  return false;
}

std::optional<std::string> capture_abort_message(const std::function<void()>& call) {
  int pipe_fds[2];
  if (pipe(pipe_fds) != 0) std::abort();
  const int saved_stderr = dup(STDERR_FILENO);
  dup2(pipe_fds[1], STDERR_FILENO);
  close(pipe_fds[1]);
  const auto saved_handler = signal(SIGABRT, SIG_DFL);
  // A signal handler starts in the default floating-point mode, and jumping out of it would keep that.
  std::fenv_t environment;
  std::fegetenv(&environment);

  const bool aborted = is_aborted_call(call);

  std::fesetenv(&environment);
  signal(SIGABRT, saved_handler);
  dup2(saved_stderr, STDERR_FILENO);
  close(saved_stderr);
  char message[4096];
  const auto length = read(pipe_fds[0], message, sizeof message);
  close(pipe_fds[0]);
  return aborted ? std::optional(std::string(message, message + length)) : std::nullopt;
}
#else
constexpr bool can_recover_from_abort = false;

std::optional<std::string> capture_abort_message(const std::function<void()>&) { return std::nullopt; }
#endif

}  // namespace

bool can_observe_errors() { return library::uses_exceptions() || can_recover_from_abort; }

std::optional<std::string> get_error_message(const std::function<void()>& call) {
  if (!library::uses_exceptions()) return capture_abort_message(call);
#ifdef __cpp_exceptions
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
#endif
  return std::nullopt;
}

}  // namespace test
