// Runs calls on the caller's own threads: actfn::softmax.on(threads)(x, y, axis). The results have the same bits as on
// one thread.
#pragma once

#include <cfenv>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "detail/base/tuning.hpp"
#include "detail/tensor/view.hpp"

namespace actfn {
namespace detail {

// Forwards the calls of F, with the executor attached to the first argument unless the call is small.
template <class F, class Executor>
class ParallelFunctor {
 public:
  ACTFN_HOST_INLINE ParallelFunctor(const F& f, const Executor& executor) : f_(f), executor_(executor) {}

#define ACTFN_FORWARD(method)                                                            \
  template <class X, class... Rest, class Functor = F>                                   \
  ACTFN_HOST_INLINE auto method(X&& x, Rest&&... rest) const                             \
      -> decltype(std::declval<const Functor&>().method(x, rest...)) {                   \
    return is_small(x) ? f_.method(x, rest...) : f_.method(attach_executor(x), rest...); \
  }
  ACTFN_FORWARD(operator())
  ACTFN_FORWARD(backward)
  ACTFN_FORWARD(backward_add)
  ACTFN_FORWARD(backward_from_output)
  ACTFN_FORWARD(compute_losses)
  ACTFN_FORWARD(compute_row_losses)
#undef ACTFN_FORWARD
  // A Jacobian is much larger than x.
  ACTFN_HOST_INLINE auto derivative(auto&& x, auto&& d, auto&&... rest) const {
    return is_small(d) ? f_.derivative(x, d, rest...) : f_.derivative(attach_executor(x), d, rest...);
  }
  ACTFN_HOST_INLINE auto statistics(auto&& x) const { return f_.statistics(x); }
  ACTFN_HOST_INLINE auto merge(const auto& a, const auto& b) const { return f_.merge(a, b); }
  ACTFN_HOST_INLINE auto finish(auto&& x, auto&&... rest) const { return f_.finish(attach_executor(x), rest...); }

 private:
  template <class R>
  ACTFN_HOST_INLINE static bool is_small(R& range) {
    return make_input(range, "").size() < tuning::min_task_elements;
  }
  template <class R>
  ACTFN_HOST_INLINE WithExecutor<R, Executor> attach_executor(R& range) const {
    return {range, executor_};
  }

  F f_;
  Executor executor_;
};

}  // namespace detail

// Up to `count` threads of an executor. executor(task_count, task) must call task(i) once for each i < task_count, in
// any order and on any threads, and return when all have finished. An lvalue executor is not copied, and must outlive
// this object.
template <class Executor>
class Threads {
 public:
  ACTFN_HOST_INLINE Threads(detail::CheckedInteger count, Executor executor)
      : count_(count.to_size("Threads", "count")), holder_{static_cast<Executor&&>(executor)} {
    if (count_ == 0) detail::throw_invalid_argument({"Threads"}, "count is 0, expected >= 1");
  }

  // The implementation of f.on(*this).
  template <class F>
  ACTFN_HOST_INLINE detail::ParallelFunctor<F, Threads> bind(const F& f) const {
    return {f, *this};
  }

  // See detail/tensor/executor.hpp.
  template <class Work>
  ACTFN_HOST_INLINE void parallel_for(std::size_t item_count, std::size_t item_size, const Work& work) const {
    const std::size_t task_count = detail::min_size(detail::min_size(count_, item_count),
                                                    item_count * item_size / detail::tuning::min_task_elements);
    if (task_count <= 1) return work(std::size_t{0}, item_count);
    const std::size_t alignment = item_size == 1 ? detail::cache_line_bytes : 1;  // avoids false sharing
    const auto get_begin = [=](std::size_t task) ACTFN_LAMBDA {
      if (task == task_count) return item_count;
      return (item_count / task_count * task + detail::min_size(task, item_count % task_count)) / alignment * alignment;
    };
    std::fenv_t environment;
    std::fegetenv(&environment);
    holder_.executor(task_count, Task<Work, std::remove_const_t<decltype(get_begin)>>{work, get_begin, environment});
  }

 private:
  // The executor is instantiated with this type, and the back end argument gives both internal linkage.
  template <class Work, class GetBegin, class Backend = detail::Portable>
  struct Task {
    const Work& work;
    GetBegin get_begin;
    const std::fenv_t& caller_environment;

    // A pool's threads may have another rounding or flush-to-zero mode than the caller.
    void operator()(std::size_t i) const {
      std::fenv_t thread_environment;
      std::fegetenv(&thread_environment);
      std::fesetenv(&caller_environment);
      work(get_begin(i), get_begin(i + 1));
      std::fesetenv(&thread_environment);
    }
  };

  // Executor may be a reference, which cannot be declared mutable directly.
  struct ExecutorHolder {
    Executor executor;
  };

  std::size_t count_;
  mutable ExecutorHolder holder_;
};

template <class Executor>
Threads(detail::CheckedInteger, Executor&&) -> Threads<Executor>;

#ifdef _OPENMP
struct OpenMp {
  template <class Task>
  void operator()(std::size_t task_count, const Task& task) const {
    const auto count = static_cast<int>(task_count);
#pragma omp parallel for num_threads(count) schedule(static, 1)
    for (int i = 0; i < count; ++i) task(static_cast<std::size_t>(i));
  }
};

// Uses omp_get_max_threads() threads.
ACTFN_HOST_INLINE Threads<OpenMp> openmp() { return {omp_get_max_threads(), OpenMp{}}; }
#endif

}  // namespace actfn
