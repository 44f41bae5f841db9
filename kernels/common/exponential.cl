// An exponential for CPUs, which is shorter than PoCL's own.
#pragma once

#include "common/types.cl"

// Defines small_exponential for `float`, or small_exponential16 for `float16`: exp of a power up to 88,
// within two units in the last place. It passes NaN on. Below 2^-115 it gives 0, since subnormal products
// take a hundred times as long. The logarithm of 2 comes in two parts, of which the first is short enough for
// an exact product.
#define DEFINE_SMALL_EXPONENTIAL(width)                                                                \
  INLINE float##width small_exponential##width(float##width power) {                                   \
    const float##width biased = power * M_LOG2E_F + ROUNDING_BIAS, whole = biased - ROUNDING_BIAS;     \
    const float##width rest = power - whole * 0.693359375f + whole * 2.12194440e-4f;                   \
    float##width series = (rest * (1.0f / 5040) + 1.0f / 720) * rest + 1.0f / 120;                     \
    series = ((series * rest + 1.0f / 24) * rest + 1.0f / 6) * rest + 0.5f;                            \
    series = ((series * rest + 1) * rest + 1) * as_float##width((as_uint##width(biased) + 127) << 23); \
    return power < -80.0f ? 0.0f : series;                                                             \
  }

DEFINE_SMALL_EXPONENTIAL()
DEFINE_SMALL_EXPONENTIAL(16)
