// Plans kernels/arrange/frame.cl, which fills around a box and zeroes block tails.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <tenslet/kernels/arrange.hpp>
#include <tenslet/plan/device_info.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

inline indices words_of(const coordinate& values) { return {values.begin(), values.end()}; }

/// Adds the arguments behind FILL_PARAMETERS. An integer type gets the nearest value that it has.
inline void pass_fill(launch_builder& launch, data_type type, double fill) {
  const integer_range range = range_of(type).value_or(integer_range{});
  const double nearest = std::isnan(fill) ? 0 : std::clamp(std::nearbyint(fill), range.lowest, range.highest);
  const std::int64_t integer = nearest >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(nearest);
  launch.floats("float", "fill_float", std::array{static_cast<float>(fill)});
  launch.number("fill_high", integer >> 32).number("fill_low", static_cast<std::int32_t>(integer));
}

/// Fills the plan's output outside the box of `inner` at `begin`. Needs a layout without a plane.
inline void fill_frame(plan& steps, const device_info& device, const descriptor& output, const shape& begin,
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
  launch_builder launch(steps, "fill_frame", {sources::arrange_fill, sources::arrange_frame});
  launch.tensor("output", output_buffer(), output)
      .numbers("coordinate", "begin", words_of(on_all_axes(begin, 0)));
  launch.numbers("coordinate", "box", words_of(box))
      .numbers("coordinate", "slab_items", words_of(slabs))
      .number("run", run);
  pass_fill(launch, output.type, fill);
  launch.items(total).finish();
}

/// For a kernel that writes logical elements only. Adds nothing if the output has no tails.
inline void zero_block_tails(plan& steps, const device_info& device, const descriptor& output) {
  fill_frame(steps, device, output, shape::filled(output.extents.size(), 0), output.extents, 0);
}

}  // namespace tenslet::detail
