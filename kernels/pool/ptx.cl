// The NVIDIA instructions that pooling uses. partial.cl has the portable ways.

// The maxima pass NaN on.
static inline float ptx_maximum(float one, float other) {
  float greater;
  __asm__("max.NaN.f32 %0, %1, %2;" : "=f"(greater) : "f"(one), "f"(other));
  return greater;
}

static inline uint ptx_maxima_f16(uint one, uint other) {
  uint greater;
  __asm__("max.NaN.f16x2 %0, %1, %2;" : "=r"(greater) : "r"(one), "r"(other));
  return greater;
}

static inline uint ptx_maxima_bf16(uint one, uint other) {
  uint greater;
  __asm__("max.NaN.bf16x2 %0, %1, %2;" : "=r"(greater) : "r"(one), "r"(other));
  return greater;
}

// Within one unit in the last place.
static inline float ptx_reciprocal(float value) {
  float reciprocal;
  __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(value));
  return reciprocal;
}

// Copies 16 bytes, without holding a register or waiting for them.
static inline void ptx_start_copy(local uint4* to, const global uint4* from) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to), "l"(from) : "memory");
}

static inline void ptx_await_copies(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }

// With this kernel the file can be built alone, as a trial.
kernel void trial(global float* values, global uint* pairs, local uint4* stage) {
  ptx_start_copy(stage, (global uint4*)pairs);
  ptx_await_copies();
  values[0] = ptx_reciprocal(ptx_maximum(values[0], values[1]));
  pairs[0] = ptx_maxima_bf16(ptx_maxima_f16(pairs[0], pairs[1]), pairs[2]);
}
