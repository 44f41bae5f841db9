// The rare path of resample_interpolate.
//
// A tap whose weight is 0 must contribute nothing. But testing a weight costs as much as multiplying by it,
// so the usual path does not test. Such a tap can then do only one harm: over an infinity or NaN, it turns
// the sum into NaN. So where a sum is not finite, the cell is made again, element by element and with the
// tests.
//
// A kernel gets as many registers as any of its paths needs, and more registers mean fewer items at a time.
// So this path must stay light, however slow that makes it:
// - Its loops are not unrolled.
// - It adds a volatile zero to its inputs, or the compiler would keep the usual path's results alive for it.
// - It indexes no array. NVIDIA's compiler would put that in memory, and the usual path's arrays with it.
//
// TAPS        see interpolate.cl
// FROM_FRAME  see source.h
// HAS_TABLES  see windows/sampler.h
#pragma once

#include "resample/gpu/cells.cl"
#include "resample/tap_by_tap.cl"

INLINE float remade_value(const tensor_source* source, const sampler* taps, coordinate at, float4 fill) {
  const window z = window_at(taps, AXIS_Z, at.z, 0);
  // As a loop, the two windows share one copy of the code, which takes fewer registers.
  window y, x = z;
#pragma unroll 1
  for (int axis = AXIS_Y; axis <= AXIS_X; ++axis) {
    y = x;
    x = window_at(taps, axis, component(at, axis), TAPS);
  }
  return filled(sum_tap_by_tap(source, taps, z, y, x, TAPS, at), z.coverage * y.coverage * x.coverage,
                of_feature(fill, at.f));
}

// Leaves block tails alone: they are zeros already.
INLINE void remake_cell(resample_source source, resample_windows windows, cell_grid grid, view output,
                        destination base, float4 fill, const epilogue_state* fused) {
#if !FROM_FRAME  // Frames hold no floats.
  const volatile int zero = 0;
#if HAS_TABLES
  windows.tables.words += zero;
#else
  windows.formulas.words += zero;
#endif
  const sampler taps = sampler_for(windows, 0);
  cell_origin origin;
  find_origin(&origin, (int)get_local_id(0) + zero, grid, output);

#pragma unroll 1
  for (int lane = 0; lane < LANES; ++lane) {
    coordinate at = run_element(origin, grid, lane / WIDTH, lane % WIDTH);
    if (run_start(origin, grid, lane / WIDTH) >= grid.row_length || !is_element(output, at)) continue;
    destination to = base + (output_offset(output, at) + origin.shift);
#pragma unroll 1
    for (; at.y < origin.y_end; ++at.y, to += origin.row_step)
      *to = result_of(epilogue(fused, remade_value(&source.tensor, &taps, at, fill), at));
  }
#endif
}
