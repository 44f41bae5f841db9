// Plans kernels/resample/gather.cl.
#pragma once

#include <tenslet/kernels/resample/gather_arguments.hpp>
#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/kernels.hpp>
#include <tenslet/ops/resample/tile.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning resample_gather::plan(const problem& task, const target& where) {
  const resample_job job = task.as<resampler>().job(task);
  if (job.needs_gathering().empty()) return decline("is for frames that are turned, or lie in images");
  if (const std::string_view reason = tile_refusal(job, task, job.fixed_taps()); !reason.empty())
    return decline(reason);
  job_sampler sampler(job, task, job.fixed_taps());
  sampler.allow_subnormal_samples(where.device);
  sampler.allow_vendor_instructions(where);
  const bool copies = sampler.has_tables() && !job.has_own_items && sampler.table(axis::x).only_copies() &&
                      sampler.table(axis::y).only_copies();

  detail::plan steps;
  launch_builder launch(steps, where);
  const std::int64_t taps = copies ? 1 : job.fixed_taps();
  const bool transposes = job.frame->turn.transposes,
             shrinks = job.along(transposes ? axis::y : axis::x).ratio() > 1;
  // Long windows leave enough work in a short tile. Otherwise it is narrow, which keeps its stage small.
  const std::int64_t length = taps == 0 ? 16 : 64;
  const tile_wish wish{.unit = 1,
                       .team_lanes = 32,
                       .transposes = transposes,
                       .length = where.variant == 2 ? length / 2 : length << where.variant,
                       .breadth = taps == 0 ? 64 : 32};
  window_constants window = window_constants::of(taps);
  window.cuts_words = taps > 1 && can_cut_words(job, task, where, shrinks);
  window.shares_chroma = taps == 2 && sampler.windows_share_chroma();
  if (taps == 2 && !job.frame->planes.in_images() && where.has_registers(128)) window.longest_batch = 4;
  launch.constants(window);
  const kernel::resample_gather_arguments given{.source = add_source(launch, task, job),
                                                .output = add_tiles(launch, task, where, wish),
                                                .windows = sampler.add_to(launch, steps),
                                                .fill = job.fill,
                                                .step_windows = local_array("2 * TILE_LENGTH")};
  add_images(launch, job).fuse(task).finish(given);
  return steps;
}

}  // namespace tenslet::detail
