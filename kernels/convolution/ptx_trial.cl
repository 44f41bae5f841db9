// Builds only where the instructions of ptx.cl exist.
kernel void trial(global float* sums) {
  local uint4 staged[1];
  __asm__ volatile(
      "{ .reg .pred absent; setp.eq.b32 absent, 0, 0; cp.async.ca.shared.global [%0], [%1], 16, absent; }" ::
          "r"((uint)(size_t)staged),
      "l"(sums));
  float a = 0, b = 0, c = 0, d = 0;
  __asm__ volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
      "{%0,%1,%2,%3};"
      : "+f"(a), "+f"(b), "+f"(c), "+f"(d)
      : "r"(staged[0].x));
  sums[0] = a + b + c + d;
}
