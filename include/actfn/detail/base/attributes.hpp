// Compiler attributes. Every function of the library is either always inlined or has internal linkage, so the linker
// cannot substitute a copy that another translation unit compiled with different flags.
#pragma once

#ifdef __CUDACC__
#define ACTFN_DEVICE __host__ __device__
// Precedes a __host__ __device__ template that calls a user's formula, which may be host-only.
#define ACTFN_DISABLE_EXEC_CHECK _Pragma("nv_exec_check_disable")
#else
#define ACTFN_DEVICE
#define ACTFN_DISABLE_EXEC_CHECK
#endif

// Keeps a variable out of a shared library's dynamic symbols. GCC would export an inline variable as a GNU unique
// symbol, which all plug-ins of a process share, and which prevents dlclose from unloading the first of them.
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__) && !defined(__CUDACC__)
#define ACTFN_HIDDEN __attribute__((visibility("hidden")))
#else
#define ACTFN_HIDDEN
#endif

// Declares a function object such as actfn::relu. nvcc leaves `inline constexpr` objects undefined in device code.
#ifdef __CUDA_ARCH__
#define ACTFN_OBJECT static __device__ constexpr
#else
#define ACTFN_OBJECT ACTFN_HIDDEN inline constexpr
#endif

#if defined(__GNUC__) || defined(__clang__)
#define ACTFN_GNU 1
#else
#define ACTFN_GNU 0
#endif

#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define ACTFN_GCC 1
#else
#define ACTFN_GCC 0
#endif

#if defined(__OPTIMIZE__) || (!ACTFN_GNU && !defined(_DEBUG))
#define ACTFN_OPTIMIZED_BUILD 1
#else
#define ACTFN_OPTIMIZED_BUILD 0
#endif

// GCC can optimise individual functions at -O0, which keeps span calls fast in a debug build.
#if ACTFN_GCC && !ACTFN_OPTIMIZED_BUILD
#define ACTFN_OPTIMIZE_IN_DEBUG __attribute__((optimize("O2", "inline")))
#else
#define ACTFN_OPTIMIZE_IN_DEBUG
#endif

// The GCC options of kernels. Range propagation, jump threading and partial redundancy elimination take 15% of their
// compile time, and only duplicate their loops. Loop distribution would turn short copies into calls of memcpy.
//
// On x86, GCC interleaves independent dependency chains only with -fschedule-insns, which is a gain for AVX2 and
// AVX-512. Registers must then be allocated per loop, or the outer loops' constants cause spills in the innermost loop.
#define ACTFN_SKIPPED_PASSES                                                                      \
  "no-tree-vrp", "no-thread-jumps", "no-tree-dominator-opts", "no-tree-pre", "no-tree-vectorize", \
      "no-tree-loop-distribute-patterns"
#if ACTFN_GCC && ACTFN_OPTIMIZED_BUILD
#define ACTFN_KERNEL_OPTIONS __attribute__((optimize(ACTFN_SKIPPED_PASSES)))
#define ACTFN_AVX_KERNEL_OPTIONS \
  __attribute__((optimize(ACTFN_SKIPPED_PASSES, "schedule-insns", "sched-pressure", "ira-region=all")))
#else
#define ACTFN_KERNEL_OPTIONS
#define ACTFN_AVX_KERNEL_OPTIONS
#endif

#if ACTFN_GNU
#define ACTFN_FORCE_INLINE __attribute__((always_inline)) inline
#define ACTFN_LAMBDA __attribute__((always_inline))
// A function with a target attribute cannot be always_inline: that is an error in a caller without the same target.
#define ACTFN_TARGET(features) __attribute__((target(features))) ACTFN_OPTIMIZE_IN_DEBUG
#define ACTFN_MAY_ALIAS __attribute__((may_alias))
#define ACTFN_FLATTEN __attribute__((flatten))
#define ACTFN_NOINLINE __attribute__((noinline))
#define ACTFN_COLD __attribute__((cold, noinline))
#else
#define ACTFN_FORCE_INLINE __forceinline
#define ACTFN_LAMBDA [[msvc::forceinline]]
#define ACTFN_TARGET(features)
#define ACTFN_MAY_ALIAS
#define ACTFN_FLATTEN
#define ACTFN_NOINLINE __declspec(noinline)
#define ACTFN_COLD __declspec(noinline)
#endif

// Marks a kernel: a function that is never inlined, and inlines all its callees.
#define ACTFN_KERNEL ACTFN_FLATTEN ACTFN_NOINLINE

#define ACTFN_INLINE ACTFN_DEVICE ACTFN_FORCE_INLINE

// At -O0 Clang gives every inlined temporary a stack slot of its own, so inlining would multiply the size of a frame.
#if defined(__clang__) && !ACTFN_OPTIMIZED_BUILD && !defined(__CUDACC__)
#define ACTFN_HOST_INLINE __attribute__((internal_linkage)) inline
#else
#define ACTFN_HOST_INLINE ACTFN_FORCE_INLINE
#endif

// Marks a free function that validates arguments. At -O0 its many temporaries would stay in the caller's frame.
#if ACTFN_OPTIMIZED_BUILD
#define ACTFN_VALIDATION_INLINE ACTFN_HOST_INLINE
#else
#define ACTFN_VALIDATION_INLINE static inline
#endif

// Marks code that is part of a kernel: a template on a back end, which therefore has internal linkage. It has no target
// attribute, and is compiled for the instruction set of the kernel that inlines it.
#if ACTFN_GCC && !defined(__NO_INLINE__)
// `flatten` inlines it, in half the compile time of always_inline at every level, but skips constant-propagation
// clones.
#define ACTFN_KERNEL_INLINE __attribute__((noclone)) inline
#define ACTFN_KERNEL_LAMBDA ACTFN_LAMBDA
#elif defined(__clang__) && !ACTFN_OPTIMIZED_BUILD
#define ACTFN_KERNEL_INLINE inline
#define ACTFN_KERNEL_LAMBDA
#else
#define ACTFN_KERNEL_INLINE ACTFN_HOST_INLINE
#define ACTFN_KERNEL_LAMBDA ACTFN_LAMBDA
#endif

// Marks maths on packs: kernel code that also runs in constant expressions and in device code.
#define ACTFN_FORMULA ACTFN_DEVICE ACTFN_KERNEL_INLINE constexpr

// Ends the declaration of a deleted function, with the reason that C++26 lets a compiler print. ACTFN_BEGIN_DELETED and
// ACTFN_END_DELETED enclose such declarations.
#if (defined(__cpp_deleted_function) || (ACTFN_GCC && __GNUC__ >= 15)) && ACTFN_GNU && !defined(__CUDACC__)
#define ACTFN_DELETE(reason) delete (reason)
#define ACTFN_BEGIN_DELETED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wc++26-extensions\"")
#define ACTFN_END_DELETED _Pragma("GCC diagnostic pop")
#else
#define ACTFN_DELETE(reason) delete
#define ACTFN_BEGIN_DELETED
#define ACTFN_END_DELETED
#endif

#ifdef __CUDACC__
#define ACTFN_NO_UNIQUE_ADDRESS  // nvcc rejects a kernel parameter whose members all have this attribute
#elif defined(_MSC_VER)
#define ACTFN_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#else
#define ACTFN_NO_UNIQUE_ADDRESS [[no_unique_address]]
#endif

// Precedes a loop of at most 8 iterations, which GCC would not unroll at -O2.
#if ACTFN_GNU && !defined(__CUDACC__) && ACTFN_OPTIMIZED_BUILD
#define ACTFN_UNROLL _Pragma("GCC unroll 8")
#else
#define ACTFN_UNROLL
#endif

// Names a function of the C maths library. Including <cmath> would add 20% to the compile time of one call.
#if ACTFN_GNU
#define ACTFN_LIBM(name) __builtin_##name
#else
#include <math.h>
#define ACTFN_LIBM(name) ::name
#endif

// Precedes a statement that calls a user's formula. Clang's `flatten` inlines only a function's direct calls, and
// MSVC's applies to statements.
#if defined(__clang__) && ACTFN_OPTIMIZED_BUILD
#define ACTFN_INLINE_CALLS [[clang::always_inline]]
#elif !ACTFN_GNU && !defined(__CUDACC__)
#define ACTFN_INLINE_CALLS [[msvc::flatten]]
#else
#define ACTFN_INLINE_CALLS
#endif

// 1 if the compiler flags allow reassociation, reciprocal approximation, or the assumption that values are finite.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||                     \
    (defined(__GCC_IEC_559) && defined(__NO_SIGNED_ZEROS__))
#define ACTFN_FAST_MATH ACTFN_GNU
#else
#define ACTFN_FAST_MATH 0
#endif

// Opens a block whose arithmetic follows IEEE 754 and is not contracted. Clang's individual fast-math flags, and
// combinations such as -ffast-math -fhonor-nans, define no macro.
#if defined(__clang__) && !defined(__wasm__) && !defined(__arm__) && !defined(__CUDA_ARCH__)
#define ACTFN_STRICT_FP _Pragma("float_control(precise, on)") _Pragma("clang fp contract(off)")
#elif defined(__clang__)  // these targets lack float_control
#define ACTFN_STRICT_FP _Pragma("clang fp reassociate(off) reciprocal(off) contract(off)")
#else
#define ACTFN_STRICT_FP
#endif

// The same for MSVC's /fp:fast, whose pragma is valid only at namespace scope.
#if !ACTFN_GNU && !defined(__CUDA_ARCH__)
#define ACTFN_BEGIN_PRECISE_FUNCTIONS __pragma(float_control(precise, on, push))
#define ACTFN_END_PRECISE_FUNCTIONS __pragma(float_control(pop))
#else
#define ACTFN_BEGIN_PRECISE_FUNCTIONS
#define ACTFN_END_PRECISE_FUNCTIONS
#endif
