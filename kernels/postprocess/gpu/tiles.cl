// A group makes a tile of blocks in local memory, plane by plane, and writes its rows out by aligned stores
// or as texels. Past the frame's edge, items make its last blocks again, which the stage has room for. The
// tensor has no blocked axis.
//
// RUN_BLOCKS               the blocks that an item makes side by side. Several are four pixels wide, and then
//                          each row of them is an aligned run in the tensor
// TILE_LANES, TILE_STRIPS  the runs across a tile, and the rows of them that the group makes at a time
// TILE_STEPS               the runs that an item makes
// BATCH                    those of them whose loads it has under way together
// PTX                      see vendor/nvidia.cl

#include "common/row_stage.cl"
#include "postprocess/gpu/tiles_arguments.h"
#include "postprocess/picture.cl"

#define PLANES (CHROMA_PIXEL == 0 || HAS_PACKED_CHROMA ? 1 : CHROMA_PAIR != 0 ? 2 : 3)

// The channel's first sample lies so far into its plane.
INLINE int lead_of(const frame_channel* channels, int channel) {
  if (!HAS_PACKED_CHROMA) return channel == 2 ? CHROMA_PAIR : 0;
  return (channel == 2 ? CHROMA_PAIR : 0) + ((channel == 0) != starts_with_luma(channels));
}

// `columns` are where the first block's pixels lie in the tensor's first row.
INLINE void load_run(block_features loaded[RUN_BLOCKS], const postprocess_tiles_arguments* given,
                     const global input_type* const* columns, int y) {
  enum { RUN = RUN_BLOCKS == 1 ? 1 : 4, IS_PACKED = INPUT_INNER_AXIS == AXIS_F };
  const coordinate strides = given->input.view.strides.stride;
#pragma unroll
  for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += RUN == 1 ? 1 : BLOCK_COLUMNS) {
    const global input_type* first =
        displaced_address(columns[pixel % BLOCK_COLUMNS], pixel_of_block(&given->target, 0, y, pixel).y,
                          (uint)strides.y * input_bytes);
    input_type run[FEATURES * RUN];
    if (IS_PACKED) input_load_run(run, first, FEATURES * RUN, RUN);
#pragma unroll
    for (int feature = 0; !IS_PACKED && feature < FEATURES; ++feature)
      input_load_run(run + feature * RUN, first + (ulong)feature * (unsigned_index_t)strides.f, RUN, RUN);
#pragma unroll
    for (int each = 0; each < FEATURES * RUN; ++each) {
      const int column = IS_PACKED ? each / FEATURES : each % RUN,
                feature = IS_PACKED ? each % FEATURES : each / RUN;
      loaded[column / BLOCK_COLUMNS][pixel + column % BLOCK_COLUMNS][feature] = run[each];
    }
  }
}

#if IMAGE_KIND != 0

// Neighbouring items write neighbouring texels. `plane` is a constant, and `end` counts from `corner`.
INLINE void write_texels(write_only image2d_t image, int plane, sample_place corner, sample_place end,
                         const local frame_sample* staged, int pitch) {
  const uint samples = plane != 0 || HAS_PACKED_CHROMA ? CHROMA_PIXEL : FRAME_PIXEL;
  const uint length = place_in_block(TILE_LANES * RUN_BLOCKS, 0, plane == 0 ? 0 : OWN_SAMPLES).place;
#pragma unroll 4
  for (uint each = get_local_id(0) * samples; each < end.row * length;
       each += TILE_LANES * TILE_STRIPS * samples) {
    const uint row = each / length, place = each % length;
    if (place >= end.place) continue;
    const local frame_sample* from = staged + row * pitch + place;
    write_texel(image, (corner.place + place) / samples, corner.row + row,
                (uint4)(from[0], from[1 % samples], from[2 % samples], from[3 % samples]));
  }
}

#endif

KERNEL void postprocess_tiles(postprocess_tiles_arguments given, IMAGE_PARAMETERS) {
  const frame_target* target = &given.target;
  index_t frame = group_index();
  const int left = (int)take_digit(&frame, given.tiles.across) * TILE_LANES * RUN_BLOCKS,
            top = (int)take_digit(&frame, given.tiles.down) * TILE_STRIPS * TILE_STEPS;
  const int width = min((int)target->last_column / BLOCK_COLUMNS + 1 - left, TILE_LANES * RUN_BLOCKS),
            height = min((int)target->last_row / CHROMA_ROWS + 1 - top, TILE_STRIPS * TILE_STEPS);
  const int lane = min((int)(get_local_id(0) % TILE_LANES) * RUN_BLOCKS, width - RUN_BLOCKS),
            strip = (int)(get_local_id(0) / TILE_LANES);

  sample_place corners[PLANES];
  index_t begins[PLANES];
  local frame_sample* staged[PLANES];
#pragma unroll
  for (int plane = 0; plane < PLANES; ++plane) {
    const frame_channel to = target->channels[plane];
    corners[plane] = place_in_block(left, top, plane == 0 ? 0 : OWN_SAMPLES);
    begins[plane] = to.offset - lead_of(target->channels, plane) + frame * to.frame_stride +
                    corners[plane].row * to.row_stride + corners[plane].place;
    staged[plane] = staged_output(given.memory + (int)given.stages[plane].start, begins[plane]);
  }

  const global input_type* columns[BLOCK_COLUMNS];
#pragma unroll
  for (int each = 0; each < BLOCK_COLUMNS; ++each) {
    const coordinate at = {.b = frame, .x = pixel_of_block(target, left + lane, 0, each).x};
    columns[each] = given.input.elements + input_offset(given.input.view, at);
  }

#pragma unroll 1
  for (int row = strip; row < height; row += BATCH * TILE_STRIPS) {
    block_features loaded[BATCH][RUN_BLOCKS];
#pragma unroll
    for (int each = 0; each < BATCH; ++each)
      load_run(loaded[each], &given, columns, top + row + each * TILE_STRIPS);
#pragma unroll
    for (int each = 0; each < BATCH * RUN_BLOCKS; ++each) {
      const pixel_block block = converted(loaded[each / RUN_BLOCKS][each % RUN_BLOCKS], &given.input);
#pragma unroll
      for (int sample = 0; sample < BLOCK_SAMPLES; ++sample) {
        const sample_place at =
            place_in_block(lane + each % RUN_BLOCKS, row + each / RUN_BLOCKS * TILE_STRIPS, sample);
        const int plane = min(at.channel, PLANES - 1);
        staged[plane][at.row * (int)given.stages[plane].pitch + at.place +
                      lead_of(target->channels, at.channel)] = block.samples[sample];
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int plane = 0; plane < PLANES; ++plane) {
    sample_place end = place_in_block(width, height, plane == 0 ? 0 : OWN_SAMPLES);
    if (PLANES > 1 && plane == 0) {
      end.row = min(end.row, (int)target->last_row + 1 - corners[0].row);
      end.place = min(end.place, (int)target->last_column + 1 - corners[0].place);
    }
#if IMAGE_KIND == 0
    const frame_channel to = target->channels[plane];
    write_rows((global frame_sample*)to.samples, begins[plane], to.row_stride, staged[plane],
               given.stages[plane], end.row, end.place);
#else
    const int pitch = (int)given.stages[plane].pitch;
    if (plane == 0) write_texels(first_image, 0, corners[0], end, staged[0], pitch);
    if (plane == 1) write_texels(second_image, 1, corners[plane], end, staged[plane], pitch);
    if (plane == 2) write_texels(third_image, 2, corners[plane], end, staged[plane], pitch);
#endif
  }
}
