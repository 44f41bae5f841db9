// For the planners of the kernels that include kernels/pool/gpu/column.cl.
#pragma once

#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

/// See column.cl and loads.cl.
struct pool_column_constants {
  TENSLET_CONSTANTS(window_z, stride_z, dilation_z, rows, row_span, width);
};

/// The most input positions that an item's windows may span along one axis: it keeps a bit for each.
inline constexpr std::int64_t longest_pool_span = 63;

/// Of two numbers of windows for an item, the one that covers the axis with less work.
constexpr std::int64_t cheaper_run(const pool_axis& along, std::int64_t shorter, std::int64_t longer) {
  // An item pays 1 for each input and each output, and this much to start.
  constexpr std::int64_t start_cost = 6;
  const auto work = [&](std::int64_t run) {
    return capped_product(ceil_divide(along.output, run), along.span(run) + run + start_cost);
  };
  return work(longer) < work(shorter) ? longer : shorter;
}

/// Starts a launch whose items pool columns of `rows` windows, for `width` adjacent elements.
inline launch_builder start_columns(pool_launch& pool, std::int64_t rows, std::int64_t width) {
  const pool_axis& z = pool.windows.z();
  pool.use_vendor_instructions();
  launch_builder builder = pool.start();
  builder.constants(pool.unrolled_constants())
      .constants(pool_column_constants{.window_z = z.window,
                                       .stride_z = z.stride,
                                       .dilation_z = z.dilation,
                                       .rows = rows,
                                       .row_span = pool.windows.y().span(rows),
                                       .width = width});
  return builder;
}

}  // namespace tenslet::detail
