// Plans kernels/resample/gpu/nearest.cl.
#pragma once

#include <tenslet/kernels/resample/gpu/nearest_arguments.hpp>
#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/exact_fill.hpp>
#include <tenslet/ops/resample/gpu/cells.hpp>
#include <tenslet/ops/resample/kernels.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning resample_nearest::plan(const problem& task, const target& where) {
  const resample_job job = task.as<resampler>().job(task);
  const cell_layout cells(job, task, where, 1);
  if (cells.is_too_large()) return decline("would need 2^31 items");
  job_sampler sampler(job, task, 1);
  sampler.allow_subnormal_samples(where.device);
  sampler.allow_vendor_instructions(where);

  detail::plan steps;
  launch_builder launch(steps, where);
  const kernel::cell_grid grid = cells.add_to(launch);
  const kernel::resample_nearest_arguments given{
      .input = input_buffer(),
      .output = output_buffer(),
      .input_view = kernel_view(task.input()),
      .output_view = kernel_view(task.output()),
      .grid = grid,
      .windows = sampler.add_to(launch, steps),
      .fill = job.fill,
      .exact_fill = add_exact_fill(launch, task, job),
      .stream = sampler.stream(where, launch.group_count(), cells.follows_input())};
  launch.constants(saturating_transfer(task.input().type, task.output().type))
      .fuse(task, {.aligned_runs = cells.has_aligned_operands(task.fused)})
      .finish(given);
  return steps;
}

}  // namespace tenslet::detail
