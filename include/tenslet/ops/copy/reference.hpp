// The copy that takes everything.
#pragma once

#include <tenslet/kernels/copy.hpp>
#include <tenslet/ops/copy/definition.hpp>
#include <tenslet/plan/candidate.hpp>

namespace tenslet::detail {

struct copy_reference : kernel_defaults {
  static constexpr std::string_view name = "copy_reference";

  static planning plan(const copy_definition& copy, const problem& task, const target& /*where*/) {
    indices output_axis;
    for (const axis which : copy.output_axes(task.input().extents.size())) {
      output_axis.push_back(static_cast<std::int64_t>(which));
    }
    detail::plan steps;
    launch_builder(steps, name, {sources::common_transfer, sources::copy_reference})
        .constants(copy.transfer(task))
        .tensor("input", input_buffer(), task.input())
        .tensor("output", output_buffer(), task.output())
        .numbers("coordinate", "output_axis", output_axis)
        .number("shift", copy.shift())
        .fuse(task)
        .items(stored_count(task.output()))
        .finish();
    return steps;
  }
};

}  // namespace tenslet::detail
