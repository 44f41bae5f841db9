// Plans kernels/resample/gpu/same_size.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/resample/gpu/same_size_arguments.hpp>
#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/kernels.hpp>
#include <tenslet/ops/resample/tile.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>

namespace tenslet::detail {
namespace for_resample_same_size {

/// The side of an item's squares.
inline constexpr std::int64_t unit = 4;

struct constants {
  TENSLET_CONSTANTS(aligned_runs, cuts_squares, reverses_x, luma_place, newer_ptx);
};

inline bool is_kept_whole(const axis_mapping& along) {
  return along.source_begin == 0 && along.placed_begin == 0 && along.length == along.input &&
         along.resized == along.input && along.output == along.input;
}

/// Whether the samples under each row of a whole square are one aligned run. Chroma with gaps is loaded one
/// by one.
inline bool has_aligned_runs(const frame_input& frame, const problem& task) {
  const frame_planes& planes = frame.planes;
  if (planes.in_images() || (frame.turn.reverses_x && planes.format().width % unit != 0)) return false;
  const std::size_t count = planes.has_spread_chroma() ? 1 : facts_of(planes.format().pixels).plane_count();
  for (std::size_t plane = 0; plane < count; ++plane) {
    const std::int64_t run =
        plane == 0 ? unit * planes.constants().frame_pixel : unit / 2 * planes.constants().chroma_pixel;
    if (!runs_are_aligned(task.inputs[plane], run & -run, {axis::x})) return false;
  }
  return true;
}

/// Squares start at the output's corner. If that is the far end of an odd side, they cut through the blocks
/// of pixels that share their chroma.
inline bool cuts_chroma(const frame_input& frame) {
  const frame_format& format = frame.planes.format();
  return (frame.turn.reverses_x && frame.planes.is_yuv() && format.width % 2 != 0) ||
         (frame.turn.reverses_y && format.height % frame.planes.constants().chroma_rows != 0);
}

/// A transposed tile's rows take six to eight sectors in each plane. Other tiles are low, and broad where
/// they must overlap; an item makes one square, or two if its pixels are single bytes.
inline tile_wish wish_for(const descriptor& output, bool transposes, int variant) {
  const std::int64_t bytes = size_of(output.type),
                     pixel_bytes = bytes * output_pixels::of(output, output.extents[1]).pixel();
  const std::int64_t breadth = transposes ? 64 : runs_are_aligned(output, 32 / bytes, {axis::x}) ? 128 : 256;
  const std::int64_t length = transposes ? (pixel_bytes <= 2 ? 256 / pixel_bytes : 64)
                                         : (bytes * output.extents[1] == 1 ? 4096 : 2048) / breadth;
  return {.unit = unit,
          .team_lanes = variant % 2 == 0 ? 16 : 8,
          .transposes = transposes,
          .length = length << variant / 2,
          .breadth = breadth,
          .has_large_group = transposes};
}

}  // namespace for_resample_same_size

TENSLET_INLINE planning resample_same_size::plan(const problem& task, const target& where) {
  using namespace for_resample_same_size;
  const resample_job job = task.as<resampler>().job(task);
  const descriptor& output = task.output();
  if (job.regions || job.has_own_items || !is_kept_whole(job.along(axis::y)) ||
      !is_kept_whole(job.along(axis::x)))
    return decline("is for whole frames that keep their size");
  if (cuts_chroma(*job.frame)) return decline("cannot flip YUV along a side of odd length");
  if (const std::string_view reason = tile_refusal(job, task, 1); !reason.empty()) return decline(reason);
  const frame_planes& planes = job.frame->planes;
  if (output_pixels::of(output, output.extents[1]).direct != 0) return decline("needs rows without gaps");
  const bool aligned_runs = has_aligned_runs(*job.frame, task);
  // With so few bytes for each item, resample_images is faster at shifting them.
  if (!aligned_runs && output.extents[1] == 1 && job.needs_gathering().empty() && !where.forced)
    return decline("is slow for grey in rows that are not aligned");
  job_sampler sampler(job, task, 0);
  if (job.mixes_colours()) sampler.allow_subnormal_samples(where.device);
  sampler.allow_vendor_instructions(where, instruction_set::maxima);

  detail::plan steps;
  launch_builder launch(steps, where);
  sampler.add_options(launch);
  const tile_wish wish = wish_for(output, job.frame->turn.transposes, where.variant);
  const kernel::resample_same_size_arguments given{.source = add_source(launch, task, job),
                                                   .output = add_tiles(launch, task, where, wish)};
  add_images(launch, job)
      .constants(constants{.aligned_runs = aligned_runs,
                           .cuts_squares = planes.format().width % unit != 0,
                           .reverses_x = job.frame->turn.reverses_x,
                           .luma_place = planes.format().pixels == pixel_format::uyvy,
                           .newer_ptx = where.takes(instruction_set::maxima)})
      .fuse(task)
      .finish(given);
  return steps;
}

}  // namespace tenslet::detail
