// Plans kernels/pool/cpu/many_features.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/pool/cpu/many_features_arguments.hpp>
#include <tenslet/ops/pool/cpu/vectors.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {
namespace for_pool_many_features {

/// The taps that a window may unroll.
inline constexpr std::int64_t most_taps = 16;
/// About how much input an item reads.
inline constexpr std::int64_t tile_bytes = 1 << 18;
/// How far past the current windows' rows the cache is asked for input.
inline constexpr std::int64_t ahead_bytes = 2048;

}  // namespace for_pool_many_features

TENSLET_INLINE planning pool_many_features::plan(const problem& task, const target& where) {
  using namespace for_pool_many_features;
  pool_launch pool(task, where);
  if (const std::string_view reason = vector_pool_refusal(pool); !reason.empty()) return decline(reason);
  pool.options.packed = true;
  const pool_axis &y = pool.windows.y(), &x = pool.windows.x();
  if (y.window * x.window > most_taps) return decline("the window is too large to unroll");
  if (pool.stored_features() < pool_lanes) return decline("the features do not fill a vector");

  const std::int64_t row_bytes = pool.from[axis::y].stride * pool.input_bytes();
  const std::int64_t block = pool.from[axis::f].block, features = block > 1 ? block : pool.stored_features();
  if (features > INT32_MAX / 16) return decline("a pixel has too many features");
  if (!where.forced && y.span() > y.stride &&
      capped_product(y.span() + y.stride, row_bytes) > where.profile().core_cache_bytes)
    return decline("the rows that windows share would leave the cache");

  // While it makes one output row, an item asks the cache for the rows that the next one adds. It does not if
  // much of those would never be read.
  const std::int64_t new_bytes = capped_product(y.stride, row_bytes);
  const bool reads_ahead = y.stride <= y.window && new_bytes <= tile_bytes &&
                           2 * x.input * features * pool.input_bytes() > row_bytes;
  const std::int64_t rows = balanced(y.output, ceil_divide(tile_bytes, std::max<std::int64_t>(new_bytes, 1)));
  const std::int64_t whole_begin = std::min(ceil_divide(x.pad_begin, x.stride), x.output);

  const walk order = walk_pool_tiles(pool, features, rows, x.output);
  start_vectors(pool, order)
      .constants(pool.unrolled_constants())
      .finish(kernel::pool_many_features_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .input_view = pool.input_view,
          .output_view = pool.output_view,
          .windows = pool.windows_argument(),
          .order = order.argument(),
          .tile = {.features = features,
                   .rows = rows,
                   .ahead = reads_ahead ? y.span() * row_bytes + ahead_bytes : 0,
                   .pace = reads_ahead ? ceil_divide(new_bytes, x.output) : 0},
          .whole_begin = whole_begin,
          .whole_end = std::clamp(floor_extent(x, 0), whole_begin, x.output)});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
