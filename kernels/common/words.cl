// Wide memory accesses for GPUs. Data moves as 32-bit words, up to four at a time: vloadN and vstoreN of
// narrow types are split into single elements by some compilers, and are then slower than scalar code.
#pragma once

#include "common/index.cl"

// The most elements in a run: one 16-byte access of the narrowest type.
#define LONGEST_RUN 16

// The widest access that `bytes` bytes can be moved by, at an address that is a multiple of `alignment`.
INLINE int access_bytes(int bytes, int alignment) {
  const int bits = bytes | alignment | 16;
  return bits & -bits;
}

// `access` is 4, 8 or 16, and divides both `bytes` and the address.
INLINE void load_words(uint* words, const global void* from, int bytes, int access) {
#pragma unroll
  for (int each = 0; each < bytes / access; ++each) {
    if (access == 16) {
      const uint4 four = ((const global uint4*)from)[each];
      words[4 * each] = four.x, words[4 * each + 1] = four.y, words[4 * each + 2] = four.z,
                words[4 * each + 3] = four.w;
    } else if (access == 8) {
      const uint2 two = ((const global uint2*)from)[each];
      words[2 * each] = two.x, words[2 * each + 1] = two.y;
    } else {
      words[each] = ((const global uint*)from)[each];
    }
  }
}

INLINE void store_words(global void* to, const uint* words, int bytes, int access) {
#pragma unroll
  for (int each = 0; each < bytes / access; ++each) {
    if (access == 16) {
      ((global uint4*)to)[each] =
          (uint4)(words[4 * each], words[4 * each + 1], words[4 * each + 2], words[4 * each + 3]);
    } else if (access == 8) {
      ((global uint2*)to)[each] = (uint2)(words[2 * each], words[2 * each + 1]);
    } else {
      ((global uint*)to)[each] = words[each];
    }
  }
}
