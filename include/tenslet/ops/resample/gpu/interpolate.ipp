// Plans kernels/resample/gpu/interpolate.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/resample/gpu/interpolate_arguments.hpp>
#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/gpu/cells.hpp>
#include <tenslet/ops/resample/kernels.hpp>
#include <tenslet/ops/resample/source.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>

namespace tenslet::detail {

namespace for_resample_interpolate {

struct constants {
  TENSLET_CONSTANTS(pace, cuts_words, shares_chroma, prefetches, shares_rows);
};

}  // namespace for_resample_interpolate

TENSLET_INLINE planning resample_interpolate::plan(const problem& task, const target& where) {
  using namespace for_resample_interpolate;
  const resample_job job = task.as<resampler>().job(task);
  if (!job.needs_gathering().empty()) return decline(job.needs_gathering());
  const int natural = job.rule.natural_taps();
  const bool is_wide_enough = job.along(axis::x).input >= natural;
  job_sampler sampler(job, task, is_wide_enough ? natural : 0);
  sampler.allow_subnormal_samples(where.device);
  sampler.allow_vendor_instructions(where);

  // Tables show whether a filter that may widen really does.
  const bool is_natural = is_wide_enough && (sampler.has_tables() ? sampler.taps(axis::x) == natural &&
                                                                        sampler.taps(axis::y) == natural
                                                                  : !job.rule.widens());
  const int taps = is_natural ? natural : 0;
  const int pace = is_natural && sampler.has_tables() ? sampler.table(axis::x).pace() : 0;
  const cell_layout cells(job, task, where, taps);
  if (cells.is_too_large()) return decline("would need 2^31 items");

  const bool cuts_words = is_natural && job.fixed_taps() > 1 && cells.has_whole_pixels() &&
                          can_cut_words(job, task, where, job.along(axis::x).ratio() > 1);
  // An item that works out its own windows, or cuts words for a single pixel, is limited by its instructions
  // rather than by memory.
  const bool prefetches = is_natural && sampler.has_tables() && !(cuts_words && cells.width() == 1);

  detail::plan steps;
  launch_builder launch(steps, where);
  const kernel::cell_grid grid = cells.add_to(launch);
  const kernel::resample_interpolate_arguments given{
      .source = add_source(launch, task, job),
      .output = output_buffer(),
      .output_view = kernel_view(task.output()),
      .grid = grid,
      .windows = sampler.add_to(launch, steps),
      .fill = job.fill,
      .stream = sampler.stream(where, launch.group_count(), cells.follows_input()),
      .row_windows =
          cells.shares_rows()
              ? std::optional(local_bytes(launch.group_size() * std::int64_t{sizeof(kernel::row_window)}))
              : std::nullopt};
  launch
      .constants(constants{.pace = cells.has_runs_along_x() ? pace : 0,
                           .cuts_words = cuts_words,
                           .shares_chroma = is_natural && sampler.windows_share_chroma(),
                           .prefetches = prefetches,
                           .shares_rows = cells.shares_rows()})
      .fuse(task, {.aligned_runs = cells.has_aligned_operands(task.fused)})
      .finish(given);
  return steps;
}

}  // namespace tenslet::detail
