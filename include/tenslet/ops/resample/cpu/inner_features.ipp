// Plans kernels/resample/cpu/inner_features.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/resample/cpu/inner_features_arguments.hpp>
#include <tenslet/ops/resample/cpu/tiles.hpp>
#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/kernels.hpp>

namespace tenslet::detail {

struct resample_inner_features_constants {
  TENSLET_CONSTANTS(lanes, taps, same_type);
};

TENSLET_INLINE planning resample_inner_features::plan(const problem& task, const target& where) {
  using namespace resample_tiles;
  if (!task.leading_integer_steps().fit_f32()) return decline("has only f32 for these integers");
  const resample_job job = task.as<resampler>().job(task);
  if (job.has_byte_passes()) return decline("does not round between its passes");
  const addressing from(task.input()), to(task.output());
  const axis_addressing& features = to[axis::f];
  const std::int64_t channels = features.block > 1 ? features.block : features.extent;
  const std::int64_t pixel = from[axis::x].stride;
  if (features.extent <= 4 || channels < 8) return decline("needs more features");
  if (from[axis::f].pad_begin % features.block != 0 || features.pad_begin % features.block != 0 ||
      features.stored() % channels != 0) {
    return decline("needs whole blocks");
  }

  const int lanes = channels >= 16 ? lanes_for(where) : 8;
  const job_sampler sampler(job, task, job.fixed_taps());
  const axis_mapping& along = job.along(axis::x);
  const std::int64_t most_columns =
      std::max(wanted_floats(where) / pixel, spanned_windows * sampler.taps(axis::x));
  const row_cut row = cut_row(&sampler, along, 1, most_columns, along.output);
  const std::int64_t stage_bytes = 4 * round_up(row.span * pixel, lanes);
  if (stage_bytes > where.device.local_memory_bytes) return decline("its line passes local memory");

  detail::plan steps;
  launch_builder launch(steps, where);
  const kernel::resample_inner_features_arguments given{
      .input = input_buffer(),
      .output = output_buffer(),
      .input_view = kernel_view(task.input()),
      .output_view = kernel_view(task.output()),
      .input_size = from.buffer_size(),
      .grid = add_grid(launch, task, where, row, channels, false),
      .stage = local_bytes(stage_bytes),
      .windows = sampler.add_to(launch, steps),
      .fill = job.fill};
  launch
      .constants(resample_inner_features_constants{
          .lanes = lanes, .taps = job.fixed_taps(), .same_type = task.input().type == task.output().type})
      .fuse(task)
      .finish(given);
  return steps;
}

}  // namespace tenslet::detail
