// The resample that takes everything.
#pragma once

#include <tenslet/ops/resample/sampler.hpp>

namespace tenslet::detail {

struct resample_reference : kernel_defaults {
  static constexpr std::string_view name = "resample_reference";

  struct constants {
    TENSLET_CONSTANTS(picks, from_frame);
  };

  static planning plan(const problem& task, const target& where) {
    const auto& resample = task.as<resampler>();
    const resample_job job = resample.job(task);
    const job_sampler sampler(job, 0);
    detail::plan steps;
    positional_builder launch(
        steps, name,
        {sources::common_transfer, sampler.source(), job.frame ? sources::resample_frame_source : "",
         sources::resample_picked_fill, sources::resample_reference});
    launch.constants(constants{job.picks(), job.frame.has_value()})
        .constants(saturating_transfer(task.input().type, task.output().type));
    if (job.frame) {
      pass_frame(launch, task, *job.frame);
    } else {
      launch.tensor("input", input_buffer(), task.input());
    }
    launch.tensor("output", output_buffer(), task.output());
    sampler.pass(launch, steps, task, where);
    pass_integer_fill(launch, task, job);
    launch.fuse(task).items(stored_count(task.output())).finish();
    return steps;
  }
};

}  // namespace tenslet::detail
