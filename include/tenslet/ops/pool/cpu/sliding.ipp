// Plans kernels/pool/cpu/sliding.cl.
#pragma once

#include <algorithm>
#include <array>

#include <tenslet/kernels/pool/cpu/sliding_arguments.hpp>
#include <tenslet/ops/pool/cpu/vectors.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {
namespace for_pool_sliding {

struct constants {
  TENSLET_CONSTANTS(span_y);
};

/// The largest span or stride that is unrolled.
inline constexpr std::int64_t longest_span = 32;
/// The local memory for a band and its lines. The first size stays in the first cache.
inline constexpr std::array<std::int64_t, 3> band_bytes{16384, 32768, 131072};
/// The most features of a pixel without blocks, and the most columns, in a tile.
inline constexpr std::int64_t most_features = 128, most_columns = 512;
/// An item takes this many bands, in several planes if need be, to repay its start.
inline constexpr std::int64_t tile_bands = 32;
/// How much input lies between a load and the line that it asks the cache for.
inline constexpr std::int64_t ahead_bytes = 3072;
inline constexpr std::int64_t cache_line_bytes = 64;

/// The entries of a row in local memory. Loops may run one wide vector past its end, and its start is shifted
/// by less than another.
inline std::int64_t pitch_for(const pool_launch& pool, bool planar, std::int64_t pixel,
                              std::int64_t columns) {
  const std::int64_t wide = std::max(cache_line_bytes / pool.partial_bytes(), pool_lanes);
  const std::int64_t pixels = pool.windows.x().span(planar ? std::max(columns, pool_lanes) + 1 : columns);
  return round_up(pixels * pixel + 2 * wide, wide);
}

}  // namespace for_pool_sliding

/// The variants take the sizes of band in turn.
TENSLET_INLINE planning pool_sliding::plan(const problem& task, const target& where) {
  using namespace for_pool_sliding;
  pool_launch pool(task, where);
  if (const std::string_view reason = vector_pool_refusal(pool); !reason.empty()) return decline(reason);
  pool.options.packed = true;
  const pool_axis &y = pool.windows.y(), &x = pool.windows.x();
  if (std::max({y.span(), x.span(), y.stride, x.stride}) > longest_span)
    return decline("the window is too large to unroll");
  const bool planar = task.input().layout.innermost().along == axis::x;
  if (!planar && pool.stored_features() < pool_lanes && !where.forced)
    return decline("the features do not fill a vector");

  // Planes with a stride of 1 gain more from sharing rows in a tall band than from staying in the first
  // cache.
  const auto size =
      static_cast<std::size_t>((planar && y.stride == 1 ? 2 : 0) + where.variant) % band_bytes.size();
  const std::int64_t entries =
      std::min(band_bytes[size], where.device.local_memory_bytes / 2) / pool.partial_bytes();
  const std::int64_t block = pool.from[axis::f].block;
  const std::int64_t pixel = planar ? 1 : block > 1 ? block : balanced(pool.stored_features(), most_features);

  // Neighbouring bands and tiles both read the input in which their windows overlap. So a band should be
  // about four windows high, and a tile at least about four wide.
  const std::int64_t least_rows = std::min(y.output, 4 * y.span() / y.stride + 1);
  std::int64_t columns = std::min(x.output, most_columns);
  while (columns > 4 * x.span() + pool_lanes / pixel &&
         pitch_for(pool, planar, pixel, columns) * (y.span(least_rows) + least_rows) > entries)
    columns = ceil_divide(columns, 2);
  const std::int64_t pitch = pitch_for(pool, planar, pixel, columns);
  const std::int64_t fitting_rows = (entries / pitch - y.span() + y.stride) / (y.stride + 1);
  const std::int64_t band_rows = balanced(y.output, std::max(fitting_rows, least_rows / 2));

  const std::int64_t bands = std::min(ceil_divide(y.output, band_rows), tile_bands);
  const std::int64_t features = planar ? balanced(pool.stored_features(), tile_bands / bands) : pixel;
  const std::int64_t row_bytes =
      std::clamp<std::int64_t>(x.input, 1, x.span(columns)) * pixel * pool.input_bytes();
  const std::int64_t rows_ahead = ceil_divide(ahead_bytes, row_bytes);
  const walk order = walk_pool_tiles(pool, features, bands * band_rows, columns);
  start_vectors(pool, order)
      .constants(pool.unrolled_constants())
      .constants(constants{.span_y = y.span()})
      .finish(kernel::pool_sliding_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .input_view = pool.input_view,
          .output_view = pool.output_view,
          .windows = pool.windows_argument(),
          .order = order.argument(),
          .tile = {.features = features,
                   .rows = bands * band_rows,
                   .columns = columns,
                   .band_rows = band_rows,
                   .pixel = pixel,
                   .pitch = pitch,
                   .ahead = rows_ahead * pool.from[axis::y].stride * pool.input_bytes()},
          .band = local_bytes(y.span(band_rows) * pitch * pool.partial_bytes()),
          .lines = local_bytes(band_rows * pitch * pool.partial_bytes()),
          .divisors = local_bytes(2 * (columns + pool_lanes) * size_of(data_type::f32))});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
