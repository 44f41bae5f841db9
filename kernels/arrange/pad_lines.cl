// Padding with the input's own elements, in one pass.
//
// EDGE  the rule of edges.cl, other than EDGE_CONSTANT

#include "arrange/edges.cl"
#include "arrange/lines.cl"
#include "arrange/pad_lines_arguments.h"

KERNEL void pad_lines(pad_lines_arguments given, const epilogue_state* fused) {
  coordinate at, line = {0};
  if (!walk_to(given.order, item_index(), &at)) return;
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis) {
    if (axis == LINE_AXIS) continue;
    const index_t position = component(at, axis) - component(given.begin, axis);
    line = advanced(line, axis, folded(position, component(given.input_view.extent, axis), EDGE));
  }
  const global input_type* from = given.input + input_offset(given.input_view, line);
  global output_type* to = given.output + output_offset(given.output_view, at);

  const index_t first = component(at, LINE_AXIS) - component(given.begin, LINE_AXIS),
                extent = component(given.input_view.extent, LINE_AXIS);
  const int length = lanes_in(given.output_view.extent, at, LINE_AXIS, STRETCH_LENGTH);
  for (int done = 0; done < length;) {
    const index_t position = first + done;
    const coordinate place = advanced(at, LINE_AXIS, done);
    if (done + RUN_LENGTH <= length && position >= 0 && position + RUN_LENGTH <= extent) {
      move_run(to + done, from + position, fused, place);
      done += RUN_LENGTH;
    } else {
      to[done++] = transfer(fused, from[folded(position, extent, EDGE)], 0, place);
    }
  }
}
