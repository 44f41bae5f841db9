// What the planners of the CPU kernels share.
#pragma once

#include <string_view>

#include <tenslet/ops/pool/cpu/lanes.hpp>
#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

struct pool_vector_constants {
  TENSLET_CONSTANTS(lanes);
};

/// Why the kernels that include kernels/pool/cpu/vectors.cl cannot take these windows or this padding, if so.
inline std::string_view vector_pool_refusal(const pool_launch& pool) {
  if (!pool.slides_without_argmax()) return "needs a sliding window, and no argmax";
  const axis_addressing &from = pool.from[axis::f], &to = pool.to[axis::f];
  if (from.block > 1 && from.pad_begin + from.pad_end + to.pad_begin + to.pad_end > 0)
    return "needs blocks without padding";
  return {};
}

/// Tiles of this size, in the input's order of memory.
inline walk walk_pool_tiles(const pool_launch& pool, std::int64_t features, std::int64_t rows,
                            std::int64_t columns) {
  return walk(pool.stored, {1, features, 1, 1, rows, columns}).through(pool.task.input().layout);
}

/// Starts a launch with one item for each tile.
inline launch_builder start_vectors(pool_launch& pool, const walk& order) {
  launch_builder builder = pool.start();
  builder.constants(order.constants())
      .constants(pool_vector_constants{.lanes = pool_lanes})
      .tasks(order.count());
  return builder;
}

}  // namespace tenslet::detail
