// Asking a GPU's cache for data before it is needed.
//
// PTX  NVIDIA's instructions are available

// Starts an element on its way into the cache.
INLINE void touch(const global void* address) {
#if PTX
  __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  prefetch((const global uchar*)address, 1);
#endif
}

// See plan/read_ahead.hpp. `start` counts elements, and `pace` 256ths of a byte for each group.
typedef struct {
  index_t groups, start, pace;
} input_stream;

// Each group asks for the share of the input that a later one will read.
INLINE void read_ahead(const global input_type* input, input_stream stream) {
  if (!PTX || group_index() >= stream.groups) return;
  const global char* share = (const global char*)(input + stream.start) +
                             ((ulong)(unsigned_index_t)group_index() * (uint)stream.pace >> 8);
#pragma unroll 1
  for (uint byte = get_local_id(0) * 128; byte < (uint)stream.pace >> 8; byte += get_local_size(0) * 128)
    touch(share + byte);
}
