// Plans the part of a kernel that kernels/arrange/lines.cl gives it.
#pragma once

#include <algorithm>

#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/transfer.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// Cuts the output's lines along its innermost axis into stretches, one for each item.
class line_stretches {
public:
  /// Position `p` of a line comes from position `p - shift` of a line of the input.
  line_stretches(const problem& task, const device_info& device, std::int64_t shift)
      : constants_(constants_for(task, device, shift)),
        order_(on_all_axes(task.output().extents, 1),
               line_along(task.tags().output.innermost(), constants_.stretch_length)),
        group_size_(device.kind == device_kind::cpu ? 4 : profile_of(device).large_group) {
    order_.through(task.output().layout);
  }

  launch_builder cover(launch_builder builder) const {
    builder.constants(constants_).constants(order_.constants()).items(order_.count(), group_size_);
    return builder;
  }

  const kernel::walk& order() const { return order_.argument(); }

private:
  struct constants {
    TENSLET_CONSTANTS(run_length, stretch_length, input_alignment, output_alignment);
  };

  static constants constants_for(const problem& task, const device_info& device, std::int64_t shift) {
    if (device.kind == device_kind::cpu)
      return {.run_length = 16, .stretch_length = 4096, .input_alignment = 1, .output_alignment = 1};
    const std::int64_t run = 16 / std::max(size_of(task.input().type), size_of(task.output().type));
    return {.run_length = run,
            .stretch_length = run,
            .input_alignment = shift % run == 0 && runs_are_aligned(task.input(), run) ? run : 1,
            .output_alignment = runs_are_aligned(task.output(), run) ? run : 1};
  }

  constants constants_;
  walk order_;
  std::int64_t group_size_;
};

}  // namespace tenslet::detail
