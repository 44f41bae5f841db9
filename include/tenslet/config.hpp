// The switch between the compiled library and header-only use.
//
// A header declares, and the .ipp file beside it defines. With TENSLET_COMPILED, which the CMake target
// tenslet::tenslet sets, the .ipp files are compiled once, into the library. Without it each header includes
// its .ipp file, and the definitions are inline.
#pragma once

#ifdef TENSLET_COMPILED
#define TENSLET_INLINE
#else
#define TENSLET_INLINE inline

// Filter weights, NaN tests and rounding rules would be compiled with the caller's flags.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "-ffast-math would change header-only tenslet's results: link tenslet::tenslet, or add -fno-fast-math"
#endif
#endif
