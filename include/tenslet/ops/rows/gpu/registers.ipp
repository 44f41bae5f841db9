// Plans kernels/rows/gpu/registers.cl.
#pragma once

#include <algorithm>
#include <bit>

#include <tenslet/kernels/rows/gpu/registers_arguments.hpp>
#include <tenslet/ops/rows/sweeps.hpp>

namespace tenslet::detail {
namespace for_rows_registers {

struct constants {
  TENSLET_CONSTANTS(held);
};

inline std::int64_t power_of_two_below(std::int64_t number) {
  return static_cast<std::int64_t>(
      std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(number, 1))));
}

/// Runs are as wide as alignment allows. A long line of a row keeps the widest wherever it starts, since then
/// only its two ends go element by element. The widths in between get programs only for large tensors.
inline run_shape runs_for(const problem& task, const target& where, const merged_rows& rows) {
  const descriptor& input = task.input();
  const axis along = long_axes(input.layout, rows.extent)[0];
  const std::int64_t line = rows.extent[slot(along)], widest = std::min(8, 16 / size_of(input.type));
  const auto suits = [&](std::int64_t width) {
    return width <= line && runs_are_aligned(input, rows.extent, along, width);
  };
  if (suits(widest)) return {along, widest};
  if (rows.spans(along) && line >= 8 * widest && input.layout.block(along) == 1 &&
      has_adjacent_runs(input, along, widest))
    return {along, widest, true};
  std::int64_t width = where.forced || element_count(input.extents) >= 1 << 20 ? widest : 1;
  while (!suits(width)) width /= 2;
  return {along, width};
}

/// Adjacent items load adjacent runs: those of one bundle if runs lie along the rows, and else those of 8
/// bundles or more.
inline sweep_limits limits_for(const row_bundles& bundles, const target& where) {
  const device_profile& profile = where.profile();
  const std::int64_t group =
      power_of_two_below(std::min(profile.large_group, where.device.maximum_group_size));
  return {.group_size = group,
          .least_crew =
              bundles.is_along() ? std::min<std::int64_t>(power_of_two_below(bundles.steps() / 2), 8) : 1,
          .most_crew = bundles.is_along() ? group : group / 8,
          .part_crew = bundles.is_along() ? 32 : 1,
          // The other registers hold totals and addresses.
          .held = std::min<std::int64_t>(profile.loading_registers * 3 / 5 / bundles.width(), 8),
          .batches = 32,
          .busy_items = where.device.compute_units * profile.resident_items / 2};
}

}  // namespace for_rows_registers

TENSLET_INLINE planning rows_registers::plan(const problem& task, const target& where) {
  using namespace for_rows_registers;
  if (const std::string_view reason = refusal_of_sweeps(task); !reason.empty()) return decline(reason);
  const merged_rows rows(task);
  const run_shape runs = runs_for(task, where, rows);
  const row_bundles bundles(task, rows, runs);
  const sweep_limits limits = limits_for(bundles, where);
  const std::vector<const bound_tensor*> operands = tensors_of(task.fused);
  const bool aligned =
      !runs.shifts && std::all_of(operands.begin(), operands.end(), [&](const bound_tensor* each) {
        return runs_are_aligned(each->descriptor, runs.width);
      });
  const auto add_launch = [&](launch_builder& launch, const sweep_geometry& geometry,
                              const kernel::sweeps& sweeps) {
    launch.constants(statistics_of(task, runs.width, false))
        .constants(constants{.held = limits.held})
        .fuse(geometry.phase == sweep_phase::summarize ? task.without_epilogue() : task,
              {.aligned_runs = aligned})
        .groups(ceil_divide(bundles.count() * geometry.parts * geometry.crew, limits.group_size),
                limits.group_size)
        .fixed_group_size()
        .finish(kernel::rows_registers_arguments{
            .sweeps = sweeps, .crew_bits = bits_of(geometry.crew), .stage = local_array("STAGE_LENGTH")});
  };
  return sweep_planner(task, where, bundles, limits, add_launch).run();
}

}  // namespace tenslet::detail
