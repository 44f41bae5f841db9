// The CPU kernel for sliding windows.
#pragma once

#include <algorithm>

#include <tenslet/ops/pool/vectors.hpp>

namespace tenslet::detail {

/// See kernels/pool/bands.cl.
struct pool_bands : vector_pool_kernel {
  static constexpr std::string_view name = "pool_bands";
  static constexpr int variants = 3;

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    pool_launch pool(definition, task);
    if (const std::string_view reason = obstacle(definition, pool); !reason.empty()) return decline(reason);
    pool.options.packed = true;
    const auto& [z, y, x] = pool.windows.axes;
    if (std::max({y.span(), x.span(), y.stride, x.stride}) > 32)
      return decline("the window is too large to unroll");
    const axis_addressing& from = pool.from[axis::f];
    const bool planar = task.input().layout.innermost().along == axis::x;
    const std::int64_t all_features = pool.stored[slot(axis::f)];
    if (!planar && all_features < lanes && !where.forced) return decline("the features do not fill a vector");

    // The band and its lines stay in the first cache, but planes with a stride of 1 gain more from sharing
    // rows in a taller band. Loops may run one wide vector past the end of a row.
    const std::int64_t pixel = planar ? 1 : from.block > 1 ? from.block : balanced(all_features, 128);
    constexpr std::array<std::int64_t, variants> band_bytes{16384, 32768, 131072};
    const int size = ((planar && y.stride == 1 ? 2 : 0) + where.variant) % variants;
    const std::int64_t wanted =
        std::min(band_bytes[static_cast<std::size_t>(size)], where.device.local_memory_bytes / 2) /
        pool.partial_bytes();
    const auto pitch_for = [&, &x = x](std::int64_t columns) {
      const std::int64_t wide = std::max(64 / pool.partial_bytes(), lanes);
      return round_up(span_of(x, planar ? std::max(columns, lanes) + 1 : columns) * pixel + 2 * wide, wide);
    };
    const auto lines_for = [&y = y](std::int64_t rows) { return span_of(y, rows) + rows; };
    const std::int64_t least_rows = std::min(y.output, 4 * y.span() / y.stride + 1);
    std::int64_t columns = std::min<std::int64_t>(x.output, 512);
    while (columns > 4 * x.span() + lanes / pixel && pitch_for(columns) * lines_for(least_rows) > wanted)
      columns = ceil_divide(columns, 2);
    const std::int64_t pitch = pitch_for(columns);
    const std::int64_t band_rows =
        balanced(y.output, std::max((wanted / pitch - y.span() + y.stride) / (y.stride + 1), least_rows / 2));

    // An item has enough bands to repay its start.
    const std::int64_t bands = std::min<std::int64_t>(ceil_divide(y.output, band_rows), 32);
    const std::int64_t features = planar ? balanced(all_features, 32 / bands) : pixel;
    const std::int64_t rows_ahead = ceil_divide(
        3072, std::clamp<std::int64_t>(x.input, 1, span_of(x, columns)) * pixel * pool.input_bytes());
    start(pool, name, sources::pool_bands, {1, features, 1, 1, bands * band_rows, columns})
        .numbers("band_shape", "tile",
                 {features, bands * band_rows, columns, band_rows, pixel, pitch,
                  rows_ahead * pool.from[axis::y].stride * pool.input_bytes()})
        .local_memory("local partial*", "band", span_of(y, band_rows) * pitch * pool.partial_bytes())
        .local_memory("local partial*", "lines", band_rows * pitch * pool.partial_bytes())
        .local_memory("local float*", "across", 2 * (columns + lanes) * std::int64_t{sizeof(float)})
        .fuse(task)
        .finish();
    return std::move(pool.steps);
  }
};

}  // namespace tenslet::detail
