// Gather in layouts without blocks, a stretch of a line at a time.
//
// ONE_INDEX  one index serves a whole line, as it does the row of an embedding, so that runs can move

#include "arrange/lines.cl"
#include "gather/lines_arguments.h"
#include "gather/source.cl"

KERNEL void gather_lines(gather_lines_arguments arguments, const epilogue_state* fused) {
  const gather_tensors given = arguments.tensors;
  coordinate at, source;
  if (!walk_to(arguments.order, item_index(), &at)) return;
  const bool is_valid = find_source(&given, at, &source);
  const index_t from = input_offset(given.input_view, source);
  global output_type* to = given.output + output_offset(given.output_view, at);

  const int length = lanes_in(given.output_view.extent, at, LINE_AXIS, STRETCH_LENGTH);
  int done = 0;
  for (; ONE_INDEX && is_valid && done + RUN_LENGTH <= length; done += RUN_LENGTH)
    move_run(to + done, given.input + (from + done), fused, advanced(at, LINE_AXIS, done));
  for (; done < length; ++done) to[done] = picked_element(&given, fused, advanced(at, LINE_AXIS, done));
}
