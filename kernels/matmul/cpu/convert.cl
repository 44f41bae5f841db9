// Converts a line of a tensor to floats.
#pragma once

#include "matmul/cpu/sweep.cl"

// Defines `name`, which sets `length` floats at `to` from elements that are `stride` apart, and fills their
// last strip up with zeros. `to_float` converts one element, from which `zero_point` is then taken.
#define DEFINE_LINE_CONVERSION(name, type, to_float)                                                        \
  INLINE void name(local float16* to, const global type* from, long stride, int length, float zero_point) { \
    int done = 0;                                                                                           \
    _Pragma("unroll 1") for (; stride == 1 && done + STRIP_LENGTH <= length; done += STRIP_LENGTH) {        \
      float strip[STRIP_LENGTH];                                                                            \
      _Pragma("unroll") for (int lane = 0; lane < STRIP_LENGTH; ++lane) strip[lane] =                       \
          to_float((from + done)[lane]);                                                                    \
      to[done / STRIP_LENGTH] = vload16(0, strip) - zero_point;                                             \
    }                                                                                                       \
    if (length % STRIP_LENGTH != 0) to[length / STRIP_LENGTH] = 0;                                          \
    _Pragma("unroll 1") for (; done < length; ++done)((local float*)to)[done] =                             \
        to_float(from[done * stride]) - zero_point;                                                         \
  }
