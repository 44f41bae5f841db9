// The NVIDIA instructions that resampling uses. sampling.cl has the portable twins.

// One instruction, where the compiler would share the product and spend two or three on each address.
static inline const global void* ptx_displaced(const global void* address, uint count, uint bytes) {
  const global void* displaced;
  __asm__("mad.wide.u32 %0, %1, %2, %3;" : "=l"(displaced) : "r"(count), "r"(bytes), "l"(address));
  return displaced;
}

static inline uint ptx_byte(uint word, int position) {
  uint byte;
  __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(byte) : "r"(word), "r"(0x4440 + position));
  return byte;
}

// With this kernel the file can be built alone, as a trial.
kernel void trial(global int* values) {
  values[0] = ptx_byte(*(const global int*)ptx_displaced(values, 1, 4), 2);
}
