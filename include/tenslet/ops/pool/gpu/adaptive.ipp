// Plans kernels/pool/gpu/adaptive.cl.
#pragma once

#include <algorithm>
#include <vector>

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/pool/gpu/adaptive_arguments.hpp>
#include <tenslet/ops/pool/gpu/stage.hpp>
#include <tenslet/ops/pool/kernels.hpp>
#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {
namespace for_pool_adaptive {

/// The stage for a group's windows. They may start at the end of one row of windows, and run on into the next
/// plane.
inline std::int64_t stage_bytes_for(const pool_launch& pool, std::int64_t items) {
  const pool_axis &y = pool.windows.y(), &x = pool.windows.x();
  const std::int64_t output_rows = ceil_divide(items - 1, x.output) + 1;
  const std::int64_t input_rows = ceil_divide(output_rows * y.input, y.output) + 1;
  return stretch_stage_bytes(input_rows * x.input, pool.task.input().type);
}

/// The input rows of each output row, and then the input columns of each output column.
inline std::vector<kernel::pool_range> list_ranges(const pool_geometry& windows) {
  std::vector<kernel::pool_range> ranges;
  for (const pool_axis& along : {windows.y(), windows.x()}) {
    for (std::int64_t each = 0; each < along.output; ++each) {
      ranges.push_back({.begin = static_cast<int>(each * along.input / along.output),
                        .end = static_cast<int>(ceil_divide((each + 1) * along.input, along.output))});
    }
  }
  return ranges;
}

}  // namespace for_pool_adaptive

/// Variant 1 takes large groups.
TENSLET_INLINE planning pool_adaptive::plan(const problem& task, const target& where) {
  using namespace for_pool_adaptive;
  pool_launch pool(task, where);
  const pool_axis &y = pool.windows.y(), &x = pool.windows.x();
  if (pool.definition.slides() || pool.definition.has_argmax() || y.output * x.output == 1)
    return decline("is for several adaptive windows, without argmax");
  if (!is_packed(task.input()) || y.input * x.input == 0) return decline("needs packed planes");
  if (std::max({y.input, x.input, y.output, x.output}) > longest_staged_axis)
    return decline("the planes are too large");

  const std::int64_t room = std::min(pool.usable_local_bytes(), where.profile().most_stage_bytes);
  std::int64_t items =
      std::min(where.variant == 0 ? where.profile().small_group : where.profile().large_group,
               where.device.maximum_group_size);
  if (stage_bytes_for(pool, items) > room) items /= 2;
  if (items < team_size || stage_bytes_for(pool, items) > room)
    return decline("the rows under a group's windows do not fit in local memory");

  const buffer_id ranges = pool.steps.add_table(list_ranges(pool.windows));
  const std::int64_t window_count = element_count(task.output().extents);
  pool.use_vendor_instructions();
  pool.start()
      .groups(ceil_divide(window_count, items), items)
      .finish(kernel::pool_adaptive_arguments{.input = input_buffer(),
                                              .output = output_buffer(),
                                              .input_origin = pool.input_view.strides.offset,
                                              .input_size = pool.from.buffer_size(),
                                              .input_height = y.input,
                                              .input_width = x.input,
                                              .output_view = pool.output_view,
                                              .features = task.input().extents[1],
                                              .output_height = y.output,
                                              .output_width = x.output,
                                              .window_count = window_count,
                                              .ranges = ranges,
                                              .stage = local_bytes(stage_bytes_for(pool, items))});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
