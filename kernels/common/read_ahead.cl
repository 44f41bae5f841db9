// Asks a GPU's cache for the input before it is needed.
#pragma once

#include "common/input.cl"
#include "common/read_ahead.h"
#include "vendor/nvidia.cl"

// Each group asks for the share of the input that a later one will read.
INLINE void read_ahead(const global input_type* input, input_stream stream) {
  if (!PTX || group_index() >= stream.groups) return;
  const global char* share = (const global char*)(input + stream.start) +
                             ((ulong)(unsigned_index_t)group_index() * (uint)stream.pace >> 8);
#pragma unroll 1
  for (uint byte = get_local_id(0) * 128; byte < (uint)stream.pace >> 8; byte += get_local_size(0) * 128)
    touch(share + byte);
}
