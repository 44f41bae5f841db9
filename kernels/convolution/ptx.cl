// NVIDIA's matrix instruction and asynchronous copies, for compute capability 8.0 and later. The planner sets
// PTX only if a trial build takes them; every caller also has a portable way.
#if PTX

#if MATRIX

#define MMA_f16 "m16n8k16.row.col.f32.f16.f16.f32"
#define MMA_bf16 "m16n8k16.row.col.f32.bf16.bf16.f32"
#define MMA_i8 "m16n8k32.row.col.s32.s8.s8.s32"
#define MMA_u8 "m16n8k32.row.col.s32.s8.u8.s32"
#if INTEGER_SUMS
#define SUM_REGISTER "+r"
#else
#define SUM_REGISTER "+f"
#endif

// All 32 items of a team call this together. Each adds to two adjacent features of two pixels.
// Without `volatile`, the compiler may move it into a branch that only some of them take.
INLINE void multiply_matrices(sum_type first[2], sum_type second[2], uint4 weights, uint2 operands) {
  __asm__ volatile(
      "mma.sync.aligned." JOIN(MMA_, INPUT_TYPE) " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : SUM_REGISTER(first[0]), SUM_REGISTER(second[0]), SUM_REGISTER(first[1]), SUM_REGISTER(second[1])
      : "r"(weights.x), "r"(weights.y), "r"(weights.z), "r"(weights.w), "r"(operands.x), "r"(operands.y));
}

#endif

// The copies go through the first-level cache, where neighbouring taps and groups find them again.

// If `wanted`, starts to copy 16 bytes; or, unless `present`, to write as many zeros.
INLINE void start_copy(local uint4* to, const global void* from, bool wanted, bool present) {
  __asm__ volatile(
      "{ .reg .pred wanted, absent; setp.ne.b32 wanted, %2, 0; setp.eq.b32 absent, %3, 0;"
      "  @wanted cp.async.ca.shared.global [%0], [%1], 16, absent; }" ::"r"((uint)(size_t)to),
      "l"(from), "r"((int)wanted), "r"((int)present)
      : "memory");
}

// If `wanted`, starts to copy `bytes` bytes, and to fill the rest of the 16 with zeros.
INLINE void start_short_copy(local uint4* to, const global void* from, bool wanted, int bytes) {
  __asm__ volatile(
      "{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0; @wanted cp.async.ca.shared.global [%0], [%1], 16, %3; "
      "}" ::"r"((uint)(size_t)to),
      "l"(from), "r"((int)wanted), "r"(bytes)
      : "memory");
}

// A plain read, which the compiler may not put off until it is needed.
INLINE uint4 read_early(const global uint4* from) {
  uint x, y, z, w;
  __asm__ volatile("ld.global.nc.v4.u32 {%0,%1,%2,%3}, [%4];"
                   : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                   : "l"(from));
  return (uint4)(x, y, z, w);
}

// The copies since the last call become one batch.
INLINE void close_batch(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until at most PENDING_BATCHES of this item's batches are under way.
INLINE void await_batch(void) {
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(PENDING_BATCHES) : "memory");
}

#else

INLINE uint4 read_early(const global uint4* from) { return *from; }
INLINE void close_batch(void) {}
INLINE void await_batch(void) {}

#endif
