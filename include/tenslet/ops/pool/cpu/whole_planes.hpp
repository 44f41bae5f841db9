// Plans kernels/pool/cpu/whole_planes.cl, to which pool_general hands windows that are whole planes.
#pragma once

#include <algorithm>

#include <tenslet/kernels/pool/cpu/whole_planes_arguments.hpp>
#include <tenslet/ops/pool/cpu/vectors.hpp>

namespace tenslet::detail {

/// `pool` has a flattened window, whose elements are adjacent.
inline void add_whole_planes(pool_launch& pool) {
  // About how many elements an item reads.
  constexpr std::int64_t tile_elements = 65536;
  const std::int64_t plane_size = pool.windows.y().input;
  const std::int64_t planes = std::clamp<std::int64_t>(tile_elements / plane_size, 1, pool.stored_features());
  const walk order = walk_pool_tiles(pool, planes, 1, 1);
  start_vectors(pool, order)
      .finish(kernel::pool_whole_planes_arguments{.input = input_buffer(),
                                                  .output = output_buffer(),
                                                  .input_view = pool.input_view,
                                                  .output_view = pool.output_view,
                                                  .order = order.argument(),
                                                  .planes = planes,
                                                  .plane_size = plane_size,
                                                  .line = local_bytes(pool_lanes * pool.partial_bytes())});
}

}  // namespace tenslet::detail
