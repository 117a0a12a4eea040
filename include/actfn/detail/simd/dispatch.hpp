// The list of back ends, and the selection of one at run time.
#pragma once

#include <atomic>
#include <cstddef>

#include "pack.hpp"
#include "portable.hpp"

// The values of ACTFN_MAX_ISA, the widest back end to compile.
#define ACTFN_ISA_PORTABLE 1
#define ACTFN_ISA_SSE2 2
#define ACTFN_ISA_NEON 2
#define ACTFN_ISA_WASM 2
#define ACTFN_ISA_AVX2 3
#define ACTFN_ISA_AVX512 4

#ifndef ACTFN_MAX_ISA
#define ACTFN_MAX_ISA ACTFN_ISA_AVX512
#elif ACTFN_MAX_ISA < ACTFN_ISA_PORTABLE || ACTFN_MAX_ISA > ACTFN_ISA_AVX512
#error "actfn: ACTFN_MAX_ISA must be one of the ACTFN_ISA_* macros, such as ACTFN_ISA_AVX2"
#endif

#if defined(__CUDA_ARCH__) || ACTFN_MAX_ISA == ACTFN_ISA_PORTABLE  // nvcc's device pass cannot parse the intrinsics
#define ACTFN_BACKENDS Portable
#elif (defined(__x86_64__) || defined(_M_X64)) && !defined(__arm64ec__) && !defined(_M_ARM64EC)
// MinGW GCC misaligns wider registers on the stack (GCC bug 54412).
#if ACTFN_MAX_ISA == ACTFN_ISA_SSE2 || (defined(__GNUC__) && !defined(__clang__) && defined(_WIN32))
#include "sse2.hpp"
#define ACTFN_BACKENDS Portable, Sse2
#elif ACTFN_MAX_ISA == ACTFN_ISA_AVX2
#include "avx2.hpp"
#define ACTFN_BACKENDS Portable, Sse2, Avx2
#else
#include "avx512.hpp"
#define ACTFN_BACKENDS Portable, Sse2, Avx2, Avx512
#endif
#elif ((defined(__AARCH64EL__) || defined(__arm64ec__)) && defined(__ARM_NEON)) || \
    (!ACTFN_GNU && (defined(_M_ARM64) || defined(_M_ARM64EC)))
#include "neon.hpp"
#define ACTFN_BACKENDS Portable, Neon
#elif defined(__wasm_simd128__)
#include "wasm.hpp"
#define ACTFN_BACKENDS Portable, Wasm
#else
#define ACTFN_BACKENDS Portable
#endif

namespace actfn::detail {

// The 1-based index of the selected back end in a list of `backend_count`, or 0 before the first call. This is the
// library's only state, and each executable or shared library has its own. It is constant-initialised, so calls before
// main are safe.
template <std::size_t backend_count>
ACTFN_HIDDEN inline std::atomic<std::size_t> selected_backend_index{0};

namespace {

// For code with a large stack buffer. Inlined into an unoptimised caller, each call site would get its own buffer.
template <class F, class... Args>
ACTFN_NOINLINE auto call_noinline(const F& f, Args... args) {
  return f(args...);
}

}  // namespace

// A task that does not fit in two registers is passed by pointer. A copy on the stack would be loaded with different
// widths than it was stored with, which stalls store forwarding.
template <class Task>
struct TaskPointer {
  const Task* task;

  template <class B, class... Args>
  ACTFN_KERNEL_INLINE void run(Args... args) const {
    task->template run<B>(args...);
  }
};

template <class Task>
ACTFN_HOST_INLINE auto make_kernel_argument(const Task& task) {
  if constexpr (sizeof(Task) > 16) {
    return TaskPointer<Task>{&task};
  } else {
    return task;
  }
}

// Calls task.run<B>(args...) as a separate kernel.
template <class B, class Task, class... Args>
ACTFN_HOST_INLINE void call_kernel(const Task& task, Args... args) {
  B::run_kernel(make_kernel_argument(task), args...);
}

// Back ends, narrowest first. A CPU that supports one supports all before it.
template <Backend... B>
struct BackendList {
  static constexpr std::size_t count = sizeof...(B);
  static constexpr std::size_t first_unrolled_index = (1 + ... + std::size_t{unroll_count<B> == 1});

  ACTFN_COLD static std::size_t detect_max_index() { return (std::size_t{B::is_supported()} + ...); }

  static void set_index(std::size_t index) { selected_backend_index<count>.store(index, std::memory_order_relaxed); }

  ACTFN_HOST_INLINE static std::size_t get_index() {
    const std::size_t index = load_index();
    return index != 0 ? index : initialize_index();
  }

  // The same, or 0 before the first call, in which case run_on selects the back end.
  ACTFN_HOST_INLINE static std::size_t load_index() {
    return selected_backend_index<count>.load(std::memory_order_relaxed);
  }

  // Calls task.run<B>(args...) for the back end B at `index`, with one indirect call.
  template <class Task, class... Args>
  ACTFN_HOST_INLINE static void run_on(std::size_t index, const Task& task, Args... args) {
    KernelTable<decltype(make_kernel_argument(task)), Args...>::entries[index](make_kernel_argument(task), args...);
  }

  // The same for a task that is compiled only for the back ends from first_unrolled_index on.
  template <class Task, class... Args>
  ACTFN_HOST_INLINE static void run_unrolled_on(std::size_t index, const Task& task, Args... args) {
    using Argument = decltype(make_kernel_argument(task));
    if (first_unrolled_index > count) return;  // no back end is unrolled, so this is unreachable
    UnrolledKernelTable<Argument, Args...>::entries[index - 1](make_kernel_argument(task), args...);
  }

  template <template <class...> class Template>
  using Apply = Template<B...>;

 private:
  ACTFN_COLD static std::size_t initialize_index() {
    std::size_t expected = 0;
    selected_backend_index<count>.compare_exchange_strong(expected, detect_max_index(), std::memory_order_relaxed);
    return load_index();
  }

  template <class Task, class... Args>
  struct KernelTable {
    ACTFN_COLD static void initialize_and_run(Task task, Args... args) { entries[initialize_index()](task, args...); }
    static constexpr void (*entries[count + 1])(Task, Args...) = {initialize_and_run,
                                                                  B::template run_kernel<Task, Args...>...};
  };

  template <class Backend, class Task, class... Args>
  static consteval auto get_unrolled_kernel() -> void (*)(Task, Args...) {
    if constexpr (unroll_count<Backend> > 1) {
      return Backend::template run_kernel<Task, Args...>;
    } else {
      return nullptr;
    }
  }
  template <class Task, class... Args>
  struct UnrolledKernelTable {
    static constexpr void (*entries[count])(Task, Args...) = {get_unrolled_kernel<B, Task, Args...>()...};
  };
};

using Backends = BackendList<ACTFN_BACKENDS>;

}  // namespace actfn::detail

#undef ACTFN_BACKENDS
