// The x86-64 intrinsics.
#pragma once

#if defined(__GNUC__) && __GNUC__ <= 16 && !defined(__clang__) && !defined(__CUDACC__) && \
    !defined(_IMMINTRIN_H_INCLUDED)
// GCC takes longer to parse <immintrin.h> than the rest of the library, so tested versions include only the headers in
// use. The consumer can still include <immintrin.h>, before or after.
#include <smmintrin.h>
#define _IMMINTRIN_H_INCLUDED
// clang-format off
#include <avxintrin.h>
#include <avx2intrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#include <avx512fintrin.h>
#include <avx512dqintrin.h>
using __mmask32 = unsigned;  // older versions declare it in the VL header
#include <avx512bwintrin.h>
// clang-format on
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif

#include "../base/attributes.hpp"
