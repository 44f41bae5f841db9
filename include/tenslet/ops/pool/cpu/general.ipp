// Plans kernels/pool/cpu/general.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/pool/cpu/general_arguments.hpp>
#include <tenslet/ops/pool/cpu/whole_planes.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {
namespace for_pool_general {

struct constants {
  TENSLET_CONSTANTS(window_x, stride_x, dilation_x);
};

/// The local memory for a tile's lines. The small size stays in the first cache. Only windows that are too
/// wide for it get more, up to the last.
inline constexpr std::int64_t small_lines_bytes = 16384, large_lines_bytes = 65536,
                              most_lines_bytes = 1 << 18;
/// The most features of a pixel without blocks in a tile.
inline constexpr std::int64_t most_features = 256;
/// The widest window that is unrolled along x.
inline constexpr std::int64_t widest_unrolled = 32;
/// As in the kernel. A float line is rounded once for each so many rows.
inline constexpr std::int64_t rows_at_once = 16;

/// Whether a tile's `features` are evenly spaced in the input, and each vector of them is in the output.
inline bool blocks_match(const pool_launch& pool, std::int64_t features) {
  const axis_addressing &from = pool.from[axis::f], &to = pool.to[axis::f];
  const bool takes_all = features >= pool.stored_features();
  const bool in_one_block =
      features <= pool_lanes && takes_all && to.pad_begin % to.block + features <= to.block;
  const bool whole_vectors = features <= pool_lanes || features % pool_lanes == 0;
  return is_even(from, features) && (in_one_block || is_even(to, std::min(features, pool_lanes))) &&
         (to.block == 1 || whole_vectors || takes_all);
}

}  // namespace for_pool_general

/// Variant 1 takes large lines.
TENSLET_INLINE planning pool_general::plan(const problem& task, const target& where) {
  using namespace for_pool_general;
  pool_launch pool(task, where);
  if (pool.definition.has_argmax()) return decline("finds no argmax");
  pool.options.packed = true;
  const bool planar = task.input().layout.innermost().along != axis::f;
  if (planar && pool.from[axis::x].stride == 1 && pool.flatten_whole_window()) {
    add_whole_planes(pool);
    return std::move(pool.steps);
  }
  const auto& [z, y, x] = pool.windows.axes;
  if (pool.options.long_sums != 0 &&
      z.window * ceil_divide(y.window, rows_at_once) > pool_launch::longest_plain_sum)
    return decline("would lose digits in so long a sum of rows");

  const std::int64_t most_bytes =
      std::min(where.device.local_memory_bytes, most_lines_bytes) - pool_launch::reserved_local_bytes;
  const std::int64_t capacity = most_bytes / pool.partial_bytes() - pool_lanes;
  const std::int64_t wanted =
      std::min((where.variant == 0 ? small_lines_bytes : large_lines_bytes) / pool.partial_bytes(), capacity);
  const axis_addressing& from = pool.from[axis::f];
  std::int64_t features = planar           ? 1
                          : from.block > 1 ? from.block
                                           : std::min(pool.stored_features(), most_features);
  if (features * x.span() > capacity && from.block == 1) features = std::min(features, pool_lanes);
  if (!blocks_match(pool, features)) return decline("the two tensors' blocks of features do not match");
  // The kernel reads a row as one run if pixels are as far apart in the line as in the input. A spare entry
  // prevents that where the run would cross padding.
  const bool adjacent = pool.from[axis::x].stride == features;
  const std::int64_t pixel = adjacent && from.pad_begin + from.pad_end > 0 ? features + 1 : features;

  std::int64_t columns = x.output;
  while (columns > 1 && x.span(columns) * pixel > std::max(wanted, std::min(4 * x.span() * pixel, capacity)))
    columns = ceil_divide(columns, 2);
  const std::int64_t pitch = x.span(columns) * pixel;
  if (pitch > capacity) return decline("one window's line does not fit in local memory");
  const std::int64_t rows = std::clamp<std::int64_t>(wanted / pitch, 1, y.output);

  const bool unrolls = planar && pixel == 1 && pool.definition.slides() && x.window <= widest_unrolled;
  const walk order = walk_pool_tiles(pool, features, rows, columns);
  start_vectors(pool, order)
      .constants(unrolls ? constants{.window_x = x.window, .stride_x = x.stride, .dilation_x = x.dilation}
                         : constants{.window_x = 0, .stride_x = 1, .dilation_x = 1})
      .finish(kernel::pool_general_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .input_view = pool.input_view,
          .output_view = pool.output_view,
          .windows = pool.windows_argument(),
          .order = order.argument(),
          .tile = {.features = features, .rows = rows, .columns = columns, .pixel = pixel, .pitch = pitch},
          .feature_step = step_of(pool.to[axis::f]),
          .lines = local_bytes((rows * pitch + pool_lanes) * pool.partial_bytes())});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
