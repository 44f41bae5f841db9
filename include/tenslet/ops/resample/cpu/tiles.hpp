// How the CPU kernels cut an output into tiles. See kernels/resample/cpu/tiles.h.
#pragma once

#include <algorithm>

#include <tenslet/kernels/resample/cpu/tiles.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>

namespace tenslet::detail::resample_tiles {

/// A stage should stay in the first-level cache. Two of the variants halve it.
inline constexpr std::int64_t cached_floats = 8192;
/// However long its windows are, a segment may span this many of them.
inline constexpr std::int64_t spanned_windows = 8;

/// Tiles have many rows, to spread their set-up, but enough tiles must remain to keep every core busy.
struct row_limits {
  std::int64_t least = 8, most = 1024, tiles_per_core = 8;
  /// The most rows of one plane that there is room for.
  std::int64_t room = 1024;
};

inline int lanes_for(const target& where) {
  return (where.device.float_lanes >= 16) == (where.variant % 2 == 0) ? 16 : 8;
}

/// The floats that a stage should stay within.
inline std::int64_t wanted_floats(const target& where) {
  return std::min(where.variant < 2 ? cached_floats : cached_floats / 2, where.device.local_memory_bytes / 8);
}

/// The stride of x if all the features lie side by side in pixels of 2 to 4 elements; otherwise 0.
inline std::int64_t small_pixel(const descriptor& tensor) {
  const addressing addresses(tensor);
  const axis_addressing& features = addresses[axis::f];
  const std::int64_t pixel = addresses[axis::x].stride;
  const bool is_one_run =
      features.block == 1 || (features.pad_begin == 0 && features.extent <= features.block);
  return tensor.layout.innermost().along == axis::f && is_one_run && pixel > 1 && pixel <= 4 ? pixel : 0;
}

/// A row of the output as `count` segments of `segment` pixels. The last also takes what remains of the row.
struct row_cut {
  std::int64_t segment = 1, count = 1;
  /// The most input columns under a segment.
  std::int64_t span = 0;
};

/// Cuts a row into as few segments as possible. Each is a multiple of `multiple` pixels, has about `longest`
/// at most, and spans at most `most` input columns. `x` is null if each item of the batch has its own
/// windows; a segment may then span the whole input.
inline row_cut cut_row(const job_sampler* x, const axis_mapping& along, std::int64_t multiple,
                       std::int64_t most, std::int64_t longest) {
  const std::int64_t units = std::max<std::int64_t>(along.output / multiple, 1);
  for (std::int64_t count = ceil_divide(along.output, longest);; count += ceil_divide(count, 8)) {
    const std::int64_t length = ceil_divide(units, count);
    row_cut made{.segment = length * multiple,
                 .count = ceil_divide(units, length),
                 .span = x == nullptr ? std::max(along.input, multiple) : 0};
    for (std::int64_t each = 0; x != nullptr && each < made.count; ++each) {
      const std::int64_t end = each + 1 == made.count ? along.output : (each + 1) * made.segment;
      made.span = std::max(made.span, x->columns_under(each * made.segment, end));
    }
    if (made.span <= most || length == 1 || x == nullptr) return made;
  }
}

/// Sets the launch's geometry, and returns the argument. A plane has `channels` features. Where planes have
/// few rows a tile takes several of them, unless `one_plane`.
inline kernel::resample_tile_grid add_grid(launch_builder& launch, const problem& task, const target& where,
                                           const row_cut& row, std::int64_t channels, bool one_plane,
                                           const row_limits& limits = {}) {
  const addressing from(task.input()), to(task.output());
  const std::int64_t groups = ceil_divide(to[axis::f].stored(), channels), height = to[axis::y].extent;
  const std::int64_t planes = to[axis::z].extent * groups * to[axis::b].stored();
  const std::int64_t wanted_rows =
      std::clamp(ceil_divide(planes * height * row.count, limits.tiles_per_core * where.device.compute_units),
                 limits.least, limits.most);
  const std::int64_t rows = ceil_divide(height, ceil_divide(height, std::min(wanted_rows, limits.room)));
  const std::int64_t strips = ceil_divide(height, rows);
  const std::int64_t tile_planes = one_plane ? 1 : std::max<std::int64_t>(wanted_rows / height, 1);
  launch.tasks(row.count * strips * ceil_divide(planes, tile_planes));
  return {.segments = row.count,
          .strips = strips,
          .depth = to[axis::z].extent,
          .channel_groups = groups,
          .segment = row.segment,
          .rows = rows,
          .tile_planes = tile_planes,
          .planes = planes,
          .channels = channels,
          .input_height = from[axis::y].extent};
}

}  // namespace tenslet::detail::resample_tiles
