// The copy for CPUs. An item takes a tile that stays in the cache, and moves it line by line in plain loops,
// which the compiler turns into vector code. No access assumes alignment.
//
// EPILOGUE_AXIS  the axis of the lines if the epilogue's operands vary along it; otherwise AXIS_PLANE, for
// none

typedef struct {
  index_t axis, from_step, to_step;
  // In bytes, to the same line of the next tile.
  index_t next_input;
} line_direction;

INLINE void move_line(const epilogue_state* fused, global output_type* to, index_t to_step,
                      const global input_type* from, index_t from_step, int count, int shift,
                      coordinate first) {
  for (long each = 0; each < count; ++each) {
    to[each * to_step] =
        transfer(fused, from[each * from_step], shift, advanced(first, EPILOGUE_AXIS, (index_t)each));
  }
}

// Small constant steps become shuffles.
INLINE void move_any_line(const epilogue_state* fused, global output_type* to, const global input_type* from,
                          line_direction line, int count, int shift, coordinate first) {
  const index_t from_step = line.to_step == 1 ? line.from_step : 0;
  if (from_step == 1) {
    move_line(fused, to, 1, from, 1, count, shift, first);
  } else if (from_step == 2) {
    move_line(fused, to, 1, from, 2, count, shift, first);
  } else if (from_step == 3) {
    move_line(fused, to, 1, from, 3, count, shift, first);
  } else {
    move_line(fused, to, line.to_step, from, line.from_step, count, shift, first);
  }
}

// The hardware foresees the accesses of a long line, but not where the next short one lies.
INLINE void fetch_line(global output_type* to, const global input_type* from, line_direction line,
                       int count) {
  if (line.from_step != 1 || count * input_bytes > 1024) return;
  for (int byte = 0; byte < count * input_bytes; byte += 64) fetch_far_ahead(from, line.next_input + byte);
  for (int byte = 0; byte < count * output_bytes; byte += 64) fetch_ahead(to, 1024 + byte);
}

// `starts` is the tile with an extent of 1 along the lines: the box of their first positions.
kernel void copy_lines(const global input_type* restrict input, global output_type* restrict output,
                       merged_copy copy, walk order, coordinate starts, line_direction line,
                       index_t length EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  coordinate origin;
  if (!walk_to(order, item_index(), &origin)) return;
  const int stored = lanes_in(copy.stored, origin, (int)line.axis, (int)length);
  coordinate at = origin;
  do {
    const int elements = OUTPUT_INNER_BLOCK > 1 ? lanes_in(copy.extent, at, (int)line.axis, stored) : stored;
    global output_type* to = output + target_of(copy, at);
    const global input_type* from = input + source_of(copy, at);
    fetch_line(to, from, line, elements);
    move_any_line(&fused, to, from, line, elements, (int)copy.shift, at);
    for (int tail = elements; tail < stored; ++tail) to[tail * line.to_step] = 0;
  } while (step_through(&at, origin, starts, copy.stored));
}
