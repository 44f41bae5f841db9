// The geometry of kernels whose items each fill a stretch of one line of the output, from several inputs.
#pragma once

#include <algorithm>

#include <tenslet/plan/merged_axes.hpp>

namespace tenslet::detail {

struct stretch_constants {
  TENSLET_CONSTANTS(run_axis, width);
};

/// On a GPU a stretch is one run, which moves by aligned accesses. On a CPU it is long, and `width` is 1.
struct output_stretches {
  coordinate extent;
  axis along;
  std::int64_t width = 1, length;

  output_stretches(const problem& task, const device_info& device, const coordinate& merged)
      : extent(merged),
        along(long_axes(task.output().layout, merged)[0]),
        length(device.kind == device_kind::cpu ? 4096 : 16) {
    const auto fit = [&](const descriptor& tensor) {
      if (device.kind != device_kind::cpu) length = std::min<std::int64_t>(length, 16 / size_of(tensor.type));
      const axis_addressing line = addressing(tensor)[along];
      while (line.extent > 1 && !is_even(line, length)) length /= 2;
    };
    std::for_each(task.inputs.begin(), task.inputs.end(), fit);
    fit(task.output());
    if (device.kind == device_kind::cpu) return;
    while (!runs_are_aligned(task.output(), extent, along, length)) length /= 2;
    width = length;
  }

  /// Gives the launch an item for each stretch in `box`, and returns their order.
  kernel::walk cover(launch_builder& launch, const problem& task, const target& where,
                     const coordinate& box) const {
    walk order(box, line_along(along, length));
    order.through(task.output().layout);
    // A CPU's group should move a few pages.
    const std::int64_t items = where.device.kind != device_kind::cpu        ? where.profile().large_group
                               : std::min(length, box[slot(along)]) >= 1024 ? 1
                                                                            : 64;
    launch.constants(order.constants())
        .constants(stretch_constants{.run_axis = static_cast<int>(along), .width = width})
        .items(order.count(), items);
    return order.argument();
  }
};

}  // namespace tenslet::detail
