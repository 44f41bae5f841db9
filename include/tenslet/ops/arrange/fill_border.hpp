// Plans kernels/arrange/fill_border.cl, which fills around a box and zeroes block tails.
#pragma once

#include <cstdint>

#include <tenslet/kernels/arrange/fill_border_arguments.hpp>
#include <tenslet/plan/fill.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

/// Fills the plan's output outside the box of `inner` at `begin`. Needs a layout without a plane.
inline void fill_border(plan& steps, const device_info& device, const descriptor& output, const shape& begin,
                        const shape& inner, double fill) {
  const coordinate stored = addressing(output).stored_extents(), box = on_all_axes(inner, 1);
  const std::int64_t run = device.kind == device_kind::cpu ? 256 : 4;
  coordinate slabs{};
  std::int64_t total = 0;
  for (std::size_t slab = 0; slab < slabs.size(); ++slab) {
    slabs[slab] = 1;
    for (std::size_t along = 0; along < slabs.size(); ++along) {
      const std::int64_t extent =
          along < slab ? box[along] : stored[along] - (along == slab ? box[along] : 0);
      slabs[slab] *= along == slot(output.layout.innermost().along) ? ceil_divide(extent, run) : extent;
    }
    total += slabs[slab];
  }
  if (total == 0) return;
  launch_builder(steps)
      .declare("output", {output.type, output.layout})
      .items(total)
      .finish(kernel::fill_border_arguments{.output = output_buffer(),
                                            .output_view = kernel_view(output),
                                            .begin = on_all_axes(begin, 0),
                                            .box = box,
                                            .slab_items = slabs,
                                            .run = run,
                                            .fill = fill_for(output.type, fill)});
}

/// For a kernel that writes logical elements only. Adds nothing if the output has no tails.
inline void zero_block_tails(plan& steps, const device_info& device, const descriptor& output) {
  fill_border(steps, device, output, shape::filled(output.extents.size(), 0), output.extents, 0);
}

}  // namespace tenslet::detail
