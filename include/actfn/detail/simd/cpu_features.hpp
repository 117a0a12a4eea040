// Run-time detection of the x86-64 instruction sets.
//
// It uses CPUID directly. __builtin_cpu_supports lacks "f16c" on older Clang releases, and needs a run-time library
// that Zig and clang-cl do not link.
#pragma once

#include "x86_intrinsics.hpp"

#if !ACTFN_GNU
#include <intrin.h>
#endif

namespace actfn::detail {
namespace {

struct CpuidRegisters {
  unsigned eax;
  unsigned ebx;
  unsigned ecx;
  unsigned edx;
};

inline CpuidRegisters read_cpuid(unsigned leaf) {
  CpuidRegisters result{};
#if ACTFN_GNU  // <cpuid.h> defines macros that collide with those of <intrin.h>
  __asm__("cpuid" : "=a"(result.eax), "=b"(result.ebx), "=c"(result.ecx), "=d"(result.edx) : "a"(leaf), "c"(0));
#else
  __cpuidex(reinterpret_cast<int*>(&result), static_cast<int>(leaf), 0);
#endif
  return result;
}

// Returns the low half of XCR0: the register states that the operating system saves. Requires OSXSAVE.
inline unsigned read_xcr0() {
#if ACTFN_GNU
  unsigned low = 0;
  unsigned high = 0;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
#else
  return static_cast<unsigned>(_xgetbv(0));
#endif
}

inline bool cpu_has_features(unsigned leaf_7_ebx, unsigned xcr0) {
  constexpr unsigned fma_osxsave_avx_f16c = 1U << 12 | 1U << 27 | 1U << 28 | 1U << 29;
  return read_cpuid(0).eax >= 7 && (read_cpuid(1).ecx & fma_osxsave_avx_f16c) == fma_osxsave_avx_f16c &&
         (read_cpuid(7).ebx & leaf_7_ebx) == leaf_7_ebx && (read_xcr0() & xcr0) == xcr0;
}

inline bool cpu_has_avx2() { return cpu_has_features(1U << 5, 0x06); }

// AVX2 and AVX-512 F, DQ, BW and VL. macOS sets the AVX-512 bits of XCR0 only after a thread has used it, so it
// normally gets AVX2.
inline bool cpu_has_avx512() { return cpu_has_features(1U << 5 | 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31, 0xe6); }

}  // namespace
}  // namespace actfn::detail
