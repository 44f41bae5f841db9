// A copy at any alignment, which reads aligned chunks and writes whole sectors. On each side a tile is a set
// of equally long stretches of memory. A group
//
//   1. copies the input's stretches to one stage,
//   2. moves each element to its place in a second stage, and
//   3. copies the output's stretches from there.
//
// As in common/stage.cl, an element has the same place within its chunk in a stage as in its tensor. All
// tiles are whole, so the host lists their stretches and places once. Tiles may overlap, and then write equal
// values.
//
// A store that fills only a part of a memory sector costs as much as several whole ones. So where one tile
// continues the output's stretches of another, they overlap by a sector, and both store only whole sectors.
//
// CUTS          the strands along which tiles follow one another, or more
// HALVINGS      a place stands for 2^HALVINGS elements
// SECTOR_BYTES  a power of two, from 16 to 32

#include "common/stage.cl"
#include "copy/gpu/stretches_arguments.h"
#include "copy/merged.cl"

// The chunks whose stretches an item looks up together, so that it waits for the table only once.
enum { batch = 4 };
enum { twins = 1 << HALVINGS, sector = SECTOR_BYTES / output_bytes };

// `position` is that of the chunk's first element in its stretch.
typedef struct {
  index_t in_tensor;
  int in_stage, position;
} chunk_place;

// The chunk with this number in a tile. A stretch's first chunk lies at its start plus `slack`, rounded down
// to a multiple of `alignment`. Past the tile's last chunk, `position` is the stretches' length.
INLINE chunk_place find_chunk(const global int2* starts, tile_stretches side, index_t origin, int number,
                              int chunk_size, int alignment, int slack) {
  const int chunk = take_small_digit(&number, side.chunks);
  const int2 start = starts[min(number, (int)side.count - 1)];
  const int position = chunk * chunk_size + slack - (((int)origin + start.x + slack) & (alignment - 1));
  return (chunk_place){origin + (start.x + position), start.y + position,
                       number < side.count ? position : (int)side.length};
}

INLINE void read_tile(local input_type* stage, const global input_type* input, index_t size,
                      const global int2* starts, tile_stretches side, index_t origin) {
  const int items = (int)get_local_size(0);
#pragma unroll 1
  for (int first = (int)get_local_id(0); first < (int)(side.count * side.chunks.divisor);
       first += batch * items) {
    chunk_place found[batch];
#pragma unroll
    for (int each = 0; each < batch; ++each)
      found[each] = find_chunk(starts, side, origin, first + each * items, input_chunk, input_chunk, 0);
#pragma unroll
    for (int each = 0; each < batch; ++each) {
      if (found[each].position < side.length && found[each].in_tensor <= size - input_chunk) {
        start_streaming_copy((local uint4*)(stage + found[each].in_stage),
                             (const global uint4*)(input + found[each].in_tensor));
      }
    }
  }
}

// If `size` cuts the buffer's last chunk short, its elements come one by one.
INLINE void read_last_chunk(local input_type* stage, const global input_type* input, index_t size,
                            const global int2* starts, tile_stretches side, index_t origin) {
  const index_t loose = size & -(index_t)input_chunk;
  if (origin + starts[side.count - 1].x + side.length <= loose) return;
#pragma unroll 1
  for (int row = (int)get_local_id(0); row < side.count; row += (int)get_local_size(0)) {
    const index_t begin = origin + starts[row].x;
#pragma unroll 1
    for (index_t at = max(begin, loose); at < min(begin + side.length, size); ++at)
      stage[starts[row].y + (int)(at - begin)] = input[at];
  }
}

INLINE void write_sectors(global output_type* output, const local output_type* stage,
                          const global int2* starts, tile_stretches side, index_t origin) {
  const int items = (int)get_local_size(0);
#pragma unroll 1
  for (int first = (int)get_local_id(0); first < (int)(side.count * side.chunks.divisor);
       first += batch * items) {
    chunk_place found[batch];
#pragma unroll
    for (int each = 0; each < batch; ++each)
      found[each] = find_chunk(starts, side, origin, first + each * items, output_chunk, sector, sector - 1);
#pragma unroll
    for (int each = 0; each < batch; ++each) {
      const int sector_end = found[each].position + sector - (int)(found[each].in_tensor & (sector - 1));
      if (sector_end <= side.length)
        *(global uint4*)(output + found[each].in_tensor) =
            *(const local uint4*)(stage + found[each].in_stage);
    }
  }
}

// Writes the parts of sectors at the stretches' starts and ends, as far as they are this tile's. Each item
// takes one lane of a sector, so that a part costs one store, even if it is the tail of one stretch and the
// head of the next.
INLINE void write_ends(global output_type* output, const local output_type* stage, const global int2* starts,
                       tile_stretches side, index_t origin, bool heads, bool tails) {
  const int lane = get_local_id(0) % sector, length = (int)side.length, count = (int)side.count;
#pragma unroll 2
  for (int row = get_local_id(0) / sector; row <= count; row += get_local_size(0) / sector) {
    const int2 before = starts[max(row - 1, 0)], after = starts[min(row, count - 1)];
    const int tail_lanes = ((int)origin + before.x + length) & (sector - 1),
              lead = ((int)origin + after.x) & (sector - 1);
    const int tail = length - tail_lanes + lane, head = lane - lead;
    // A stretch that lies inside one sector is all head.
    const bool in_tail = tails && row > 0 && lane < tail_lanes && tail_lanes <= length;
    const bool in_head = heads && row < count && lead > 0 && head >= 0 && head < length;
    const bool shares_sector = before.x + tail == after.x + head;
    const int2 own = in_tail ? before + tail : after + head;
    if (in_tail || (in_head && shares_sector)) output[origin + own.x] = stage[own.y];
    if (in_head && !shares_sector) output[origin + (after.x + head)] = stage[after.y + head];
  }
}

// A store to a part of a sector waits for the rest of it to come from memory, unless the cache has it
// already.
INLINE void fetch_ends(const global output_type* output, const global int2* starts, tile_stretches side,
                       index_t origin) {
#pragma unroll 1
  for (int row = (int)get_local_id(0); row < side.count; row += (int)get_local_size(0)) {
    const index_t begin = origin + starts[row].x, end = begin + side.length;
    const index_t next = row + 1 < side.count ? origin + starts[row + 1].x : 0;
    if ((begin & (sector - 1)) != 0) touch(output + begin);
    if ((end & (sector - 1)) != 0 && (end ^ next) >= sector) touch(output + (end - 1));
  }
}

INLINE coordinate sum_of(coordinate one, coordinate other) {
  return (coordinate){one.b + other.b, one.f + other.f, one.w + other.w,
                      one.z + other.z, one.y + other.y, one.x + other.x};
}

// The way from a place to one of its elements: a bit of `twin` for each halving.
INLINE tile_halving way_to(const tile_halving* halvings, int twin) {
  tile_halving way = {0};
#pragma unroll
  for (int each = 0; each < HALVINGS; ++each) {
    if ((twin >> each & 1) == 0) continue;
    way.from_bytes += halvings[each].from_bytes;
    way.to_bytes += halvings[each].to_bytes;
    way.distance = sum_of(way.distance, halvings[each].distance);
  }
  return way;
}

INLINE bool is_in_tail(coordinate extent, coordinate at) {
  return TAILS && (component(at, OUTPUT_INNER_AXIS) >= component(extent, OUTPUT_INNER_AXIS) ||
                   (OUTPUT_OUTER_BLOCK > 1 &&
                    component(at, OUTPUT_OUTER_AXIS) >= component(extent, OUTPUT_OUTER_AXIS)));
}

KERNEL void copy_stretches(copy_stretches_arguments given, const epilogue_state* fused) {
  const int item = (int)get_local_id(0), items = (int)get_local_size(0);
  index_t source = given.reading.origin, target = given.writing.origin;
  coordinate origin = given.corner;
  int number = (int)get_group_id(0);
  bool heads = given.splits_sectors, tails = given.splits_sectors;
#pragma unroll
  for (int each = 0; each < CUTS; ++each) {
    const strand_cut cut = given.cuts[each];
    const index_t start = min(take_small_digit(&number, cut.tiles) * cut.distance, cut.last_start);
    heads = heads && !(cut.overlaps && start > 0);
    tails = tails && !(cut.overlaps && start < cut.last_start);
    source += start * cut.input_stride;
    target += start * cut.output_stride;
    origin = advanced(origin, (int)cut.axis, start * cut.unit);
  }
  local input_type* from = (local input_type*)given.stages + ((int)source & (input_chunk - 1));
  local output_type* to = staged_output(given.stages + given.output_stage, target);
  const global int2* output_starts = given.starts + given.reading.count;

  read_tile(from, given.input, given.input_size, given.starts, given.reading, source);
  read_last_chunk(from, given.input, given.input_size, given.starts, given.reading, source);
  if (given.has_holes) fetch_ends(given.output, output_starts, given.writing, target);
  await_copies();
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int each = item; each < given.place_count; each += items) {
    const uint place = given.places[each];
    const ushort8 position = given.positions[each];
    const coordinate first = sum_of(
        origin, (coordinate){position.s0, position.s1, position.s2, position.s3, position.s4, position.s5});
    output_type results[twins];
#pragma unroll
    for (int twin = 0; twin < twins; ++twin) {
      const tile_halving way = way_to(given.halvings, twin);
      const coordinate at = sum_of(first, way.distance);
      const input_type element =
          *(const local input_type*)((local char*)from + (place & 0xffff) + (int)way.from_bytes);
      results[twin] = is_in_tail(given.extent, at) ? 0 : transfer(fused, element, (int)given.shift, at);
    }
#pragma unroll
    for (int twin = 0; twin < twins; ++twin)
      *(local output_type*)((local char*)to + (place >> 16) + (int)way_to(given.halvings, twin).to_bytes) =
          results[twin];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  write_sectors(given.output, to, output_starts, given.writing, target);
  if (heads || tails) write_ends(given.output, to, output_starts, given.writing, target, heads, tails);
}
