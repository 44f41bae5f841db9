// Plans kernels/pool/gpu/join.cl, the second launch of pool_large_windows.
#pragma once

#include <tenslet/kernels/pool/gpu/join_arguments.hpp>
#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

struct pool_join_constants {
  TENSLET_CONSTANTS(features);
};

/// The first launch took runs of `features` features in `order`, and left `part_count` results for each
/// window in `parts`.
inline void add_pool_join(pool_launch& pool, const walk& order, std::int64_t features, buffer_id parts,
                          std::int64_t part_count) {
  // There are few windows, so small groups spread them over more compute units.
  constexpr std::int64_t group_size = team_size;
  pool.start()
      .constants(order.constants())
      .constants(pool_join_constants{.features = features})
      .items(order.count() * features, group_size)
      .finish(kernel::pool_join_arguments{.parts = parts,
                                          .part_count = part_count,
                                          .output = output_buffer(),
                                          .output_view = pool.output_view,
                                          .windows = pool.windows_argument(),
                                          .order = order.argument()});
}

}  // namespace tenslet::detail
