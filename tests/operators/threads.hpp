#pragma once

#include <actfn/parallel.hpp>

#include "operators/registration.hpp"

namespace test {

// Submits the library's tasks to the checkers' executor.
inline auto make_threads() {
  return actfn::Threads{
      get_thread_count(), [](std::size_t count, const auto& task) {
        using Task = std::remove_reference_t<decltype(task)>;
        run_tasks(count, [](const void* context, std::size_t index) { (*static_cast<Task*>(context))(index); }, &task);
      }};
}

// Calls register_calls(label, make) for the callable itself, and again for it on threads.
template <class Factory>
void register_serial_and_threaded(Label label, Factory make, auto register_calls) {
  register_calls(label, make);
  label.route = Route::threads;
  register_calls(label, [](const Arguments& arguments) { return Factory()(arguments).on(make_threads()); });
}

}  // namespace test
