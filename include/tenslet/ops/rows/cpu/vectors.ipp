// Plans kernels/rows/cpu/vectors.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/rows/cpu/vectors_arguments.hpp>
#include <tenslet/ops/rows/sweeps.hpp>

namespace tenslet::detail {
namespace for_rows_vectors {

struct constants {
  TENSLET_CONSTANTS(lanes);
};

/// The vectors of floats that an item holds. They fit in the first cache.
inline constexpr std::int64_t held = 512;

/// The innermost axis that fills half a vector, or else the longest. Gathering lanes costs less than leaving
/// most of them idle.
inline axis run_axis(const problem& task, const merged_rows& rows, std::int64_t lanes) {
  const std::vector<axis> axes = long_axes(task.input().layout, rows.extent);
  const auto filled = [&](axis which) { return std::min(rows.extent[slot(which)], lanes / 2); };
  return *std::max_element(axes.begin(), axes.end(),
                           [&](axis one, axis other) { return filled(one) < filled(other); });
}

}  // namespace for_rows_vectors

TENSLET_INLINE planning rows_vectors::plan(const problem& task, const target& where) {
  using namespace for_rows_vectors;
  if (const std::string_view reason = refusal_of_sweeps(task); !reason.empty()) return decline(reason);
  const std::int64_t lanes = where.device.float_lanes >= 16 ? 16 : 8;
  const merged_rows rows(task);
  const row_bundles bundles(task, rows, {run_axis(task, rows, lanes), lanes});
  // Across the rows a bundle uses a part of each cache line, which must still be there for the next bundle.
  const bool is_split = bundles.steps() > held || bundles.spread() > 1;
  const sweep_limits limits{.group_size = 1,
                            .least_crew = 1,
                            .most_crew = 1,
                            .part_crew = 1,
                            .held = is_split && !bundles.is_along() ? 64 : held,
                            .batches = bundles.is_along() ? 32 : 1,
                            .busy_items = 8 * where.device.compute_units};
  const auto add_launch = [&](launch_builder& launch, const sweep_geometry& geometry,
                              const kernel::sweeps& sweeps) {
    const std::int64_t turns = ceil_divide(held, std::min(bundles.steps(), limits.held * geometry.batches));
    launch.constants(statistics_of(task, lanes, true))
        .constants(constants{.lanes = lanes})
        .constants(crew_constants{.group_size = 1, .ptx = false})
        .constants(batch_constants{.held = held, .certain = 0, .staged_crew = 0})
        .fuse(geometry.phase == sweep_phase::summarize ? task.without_epilogue() : task)
        .tasks(ceil_divide(bundles.count() * geometry.parts, turns))
        .finish(kernel::rows_vectors_arguments{.sweeps = sweeps, .held = limits.held, .turns = turns});
  };
  return sweep_planner(task, where, bundles, limits, add_launch).run();
}

}  // namespace tenslet::detail
