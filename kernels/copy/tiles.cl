// A copy of any shape and alignment. A group reads a tile in the input's order of memory, and writes it in
// the output's, through local memory. Accesses are narrow, but adjacent across items, with many in flight.
//
// In each of the two passes an item starts at its place, which the host has worked out, and takes up to STEPS
// equal steps along one axis. An item with fewer steps repeats its last load, which costs less than a test.

// s0 to s5 are a position in the tile, and s6 the same in local memory. s7 counts the tile's positions from
// there on along the pass's axis; it is 0 for an idle item.
typedef ushort8 place;

// One step: in positions, and in bytes of the tensor and of local memory.
typedef struct {
  index_t axis;
  divider distance;
  index_t bytes, local_bytes;
} pass;

// Narrow elements wait in whole registers, or the compiler would pack and unpack them.
#if JOIN(INPUT_TYPE, _bytes) < 4
typedef int held_type;
#else
typedef input_type held_type;
#endif

INLINE coordinate placed(coordinate origin, place start) {
  const coordinate at = {origin.b + start.s0, origin.f + start.s1, origin.w + start.s2,
                         origin.z + start.s3, origin.y + start.s4, origin.x + start.s5};
  return at;
}

// The number of the last step that stays inside `box`. Negative if even the start does not.
INLINE int last_step(pass moves, coordinate box, coordinate at, place start) {
  const int room = lanes_in(box, at, (int)moves.axis, start.s7);
  return room > 0 ? (int)quotient(room - 1, moves.distance) : -1;
}

INLINE ulong bytes_to(pass moves, int step) { return (ulong)(uint)step * (unsigned_index_t)moves.bytes; }

INLINE local input_type* slot_of(local input_type* tile, place start, pass moves, int step) {
  return (local input_type*)((local char*)(tile + start.s6) + step * (int)moves.local_bytes);
}

INLINE void write_steps(const epilogue_state* fused, global char* to, const held_type* held, pass moves,
                        int last, int shift, coordinate first, int axis) {
#pragma unroll
  for (int step = 0; step < STEPS; ++step) {
    const coordinate at = advanced(first, axis, min(step, last) * moves.distance.divisor);
    const output_type result = transfer(fused, (input_type)held[step], shift, at);
    if (step <= last) *(global output_type*)(to + bytes_to(moves, step)) = result;
  }
}

// If both passes are the same, `staged` is 0 and the elements stay in registers.
KERNEL void copy_tiles(const global input_type* restrict input, global output_type* restrict output,
                       merged_copy copy, walk order, const global place* restrict places, pass reading,
                       pass writing, index_t staged, local input_type* tile EPILOGUE_PARAMETERS) {
  const epilogue_state fused = EPILOGUE_STATE;
  const place read_start = places[2 * get_local_id(0)], write_start = places[2 * get_local_id(0) + 1];
  coordinate origin;
  walk_to(order, group_index(), &origin);

  held_type held[STEPS];
  coordinate at = placed(origin, read_start);
  int last = last_step(reading, copy.extent, at, read_start);
  if (last >= 0) {
    const global char* from = (const global char*)(input + source_of(copy, at));
#pragma unroll
    for (int step = 0; step < STEPS; ++step)
      held[step] = *(const global input_type*)(from + bytes_to(reading, min(step, last)));
    if (staged) {
#pragma unroll
      for (int step = 0; step < STEPS; ++step)
        *slot_of(tile, read_start, reading, min(step, last)) = (input_type)held[step];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  at = placed(origin, write_start);
  last = last_step(writing, copy.extent, at, write_start);
  global char* to = (global char*)(output + target_of(copy, at));
  if (last >= 0) {
    if (staged) {
#pragma unroll
      for (int step = 0; step < STEPS; ++step)
        held[step] = *slot_of(tile, write_start, writing, min(step, last));
    }
    // Where the feature is known to be fixed, per-feature operands are loaded once.
    if (HAS_EPILOGUE && writing.axis == AXIS_F) {
      write_steps(&fused, to, held, writing, last, (int)copy.shift, at, AXIS_F);
    } else {
      write_steps(&fused, to, held, writing, last, (int)copy.shift, at, (int)writing.axis);
    }
  }
  if (OUTPUT_INNER_BLOCK > 1) {
    const int last_stored = last_step(writing, copy.stored, at, write_start);
    for (int step = last + 1; step <= last_stored; ++step)
      *(global output_type*)(to + bytes_to(writing, step)) = 0;
  }
}
