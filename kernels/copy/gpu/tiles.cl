// A copy of any shape and alignment. A group reads a tile in the input's order of memory, and writes it in
// the output's, through local memory. Accesses are narrow, but adjacent across items, with many in flight.
//
// In each of the two passes an item starts at its place, which the host has worked out, and takes up to STEPS
// equal steps along one axis. An item with fewer steps repeats its last load, which costs less than a test.

#include "common/walk.cl"
#include "copy/gpu/tiles_arguments.h"
#include "copy/merged.cl"

// A `tile_place` is loaded as one vector: s0 to s5 are its position, s6 its local offset and s7 its length.

// Narrow elements wait in whole registers, or the compiler would pack and unpack them.
#if JOIN(INPUT_TYPE, _bytes) < 4
typedef int held_type;
#else
typedef input_type held_type;
#endif

INLINE coordinate placed(coordinate origin, ushort8 start) {
  const coordinate at = {origin.b + start.s0, origin.f + start.s1, origin.w + start.s2,
                         origin.z + start.s3, origin.y + start.s4, origin.x + start.s5};
  return at;
}

// The number of the last step that stays inside `box`. Negative if even the start does not.
INLINE int last_step(tile_pass moves, coordinate box, coordinate at, ushort8 start) {
  const int room = lanes_in(box, at, (int)moves.axis, start.s7);
  return room > 0 ? (int)quotient(room - 1, moves.distance) : -1;
}

INLINE ulong bytes_to(tile_pass moves, int step) { return (ulong)(uint)step * (unsigned_index_t)moves.bytes; }

INLINE local input_type* slot_of(local input_type* tile, ushort8 start, tile_pass moves, int step) {
  return (local input_type*)((local char*)(tile + start.s6) + step * (int)moves.local_bytes);
}

INLINE void write_steps(const epilogue_state* fused, global char* to, const held_type* held, tile_pass moves,
                        int last, int shift, coordinate first, int axis) {
#pragma unroll
  for (int step = 0; step < STEPS; ++step) {
    const coordinate at = advanced(first, axis, min(step, last) * moves.distance.divisor);
    const output_type result = transfer(fused, (input_type)held[step], shift, at);
    if (step <= last) *(global output_type*)(to + bytes_to(moves, step)) = result;
  }
}

KERNEL void copy_tiles(copy_tiles_arguments given, const epilogue_state* fused) {
  const ushort8 read_start = given.places[2 * get_local_id(0)],
                write_start = given.places[2 * get_local_id(0) + 1];
  coordinate origin;
  walk_to(given.order, group_index(), &origin);

  held_type held[STEPS];
  coordinate at = placed(origin, read_start);
  int last = last_step(given.reading, given.copy.extent, at, read_start);
  if (last >= 0) {
    const global char* from = (const global char*)(given.input + source_of(given.copy, at));
#pragma unroll
    for (int step = 0; step < STEPS; ++step)
      held[step] = *(const global input_type*)(from + bytes_to(given.reading, min(step, last)));
    if (given.staged) {
#pragma unroll
      for (int step = 0; step < STEPS; ++step)
        *slot_of(given.tile, read_start, given.reading, min(step, last)) = (input_type)held[step];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  at = placed(origin, write_start);
  last = last_step(given.writing, given.copy.extent, at, write_start);
  global char* to = (global char*)(given.output + target_of(given.copy, at));
  if (last >= 0) {
    if (given.staged) {
#pragma unroll
      for (int step = 0; step < STEPS; ++step)
        held[step] = *slot_of(given.tile, write_start, given.writing, min(step, last));
    }
    // Where the feature is known to be fixed, per-feature operands are loaded once.
    if (HAS_EPILOGUE && given.writing.axis == AXIS_F) {
      write_steps(fused, to, held, given.writing, last, (int)given.copy.shift, at, AXIS_F);
    } else {
      write_steps(fused, to, held, given.writing, last, (int)given.copy.shift, at, (int)given.writing.axis);
    }
  }
  if (TAILS) {
    const int last_stored = last_step(given.writing, given.copy.stored, at, write_start);
    for (int step = last + 1; step <= last_stored; ++step)
      *(global output_type*)(to + bytes_to(given.writing, step)) = 0;
  }
}
