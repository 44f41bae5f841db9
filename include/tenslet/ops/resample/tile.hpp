// Cuts an output into the tiles of kernels/resample/tile.cl.
#pragma once

#include <algorithm>
#include <bit>

#include <tenslet/kernels/resample/tile.hpp>
#include <tenslet/ops/resample/source.hpp>
#include <tenslet/plan/row_stage.hpp>
#include <tenslet/plan/views.hpp>

namespace tenslet::detail {

/// See kernels/resample/staged_pixels.cl.
struct output_pixels {
  TENSLET_CONSTANTS(features, direct, packed);

  /// For a kernel whose items make `features` features of each pixel.
  static output_pixels of(const descriptor& output, std::int64_t features) {
    const addressing to(output);
    const bool is_packed =
        features > 1 && to[axis::x].stride == features && output.layout.innermost() == level(axis::f);
    const bool has_gaps =
        (!is_packed && to[axis::x].stride != 1) || to[axis::f].stored() != to[axis::f].extent;
    return {.features = features, .direct = has_gaps, .packed = is_packed};
  }

  std::int64_t planes() const { return direct != 0 ? 0 : packed != 0 ? 1 : features; }
  std::int64_t pixel() const { return packed != 0 ? features : 1; }
};

/// What a kernel would like of its tiles.
struct tile_wish {
  /// The side of the squares of pixels that an item takes.
  std::int64_t unit;
  std::int64_t team_lanes;
  bool transposes;
  /// Along the items' way, in pixels. Long tiles spread an item's set-up, but their stages crowd the cache.
  std::int64_t length;
  /// Across that way.
  std::int64_t breadth = 64;
  bool has_large_group = false;
};

/// Why a tile cannot hold the output's pixels, if it cannot.
inline std::string_view tile_refusal(const resample_job& job, const problem& task, std::int64_t taps) {
  const addressing to(task.output());
  const frame_format& format = job.frame->planes.format();
  if (to[axis::b].stored() != to[axis::b].extent ||
      (to[axis::f].stored() > to[axis::f].extent && task.output().layout.innermost().along != axis::f))
    return "zeroes no block tails but those of a pixel";
  return std::min(format.width, format.height) < taps ? "the frame is smaller than the filter" : "";
}

struct tile_constants {
  TENSLET_CONSTANTS(tile_lanes, tile_strips, tile_steps, tile_unit, tile_advance, team_lanes, ragged, skewed,
                    word_rows);
};

/// See kernels/resample/frame_window.cl.
struct window_constants {
  TENSLET_CONSTANTS(taps, longest_batch, cuts_words, shares_chroma);

  /// A batch has about eight taps, whose samples fit the registers of any GPU.
  static window_constants of(std::int64_t taps) {
    const std::int64_t batch = std::max<std::int64_t>(8 / std::max<std::int64_t>(taps * taps, 1), 1);
    return {.taps = taps, .longest_batch = batch, .cuts_words = 0, .shares_chroma = 0};
  }
};

/// Sets the launch's geometry and the options of tile.cl, and returns the argument.
inline kernel::tiled_output add_tiles(launch_builder& launch, const problem& task, const target& where,
                                      const tile_wish& wish) {
  const descriptor& output = task.output();
  const std::int64_t bytes = size_of(output.type), chunk = chunk_bytes / bytes;
  output_pixels pixels = output_pixels::of(output, output.extents[1]);
  // A stage pays where the stores of a team would fill parts of sectors, and between reads of images.
  const bool reads_images =
      task.input().spacing.image != image_kind::none && where.profile().has_local_memory;
  const bool fills_sectors =
      !wish.transposes && pixels.packed == 0 && wish.team_lanes * bytes >= 2 * where.profile().sector_bytes;
  if (wish.unit == 1 &&
      ((fills_sectors && !reads_images) || (where.device.kind == device_kind::cpu && !where.forced)))
    pixels.direct = 1;

  const std::int64_t wanted =
      wish.has_large_group ? where.profile().large_group : where.profile().small_group;
  const auto most_items = std::min(wanted, where.device.maximum_group_size);
  const auto items = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most_items)));
  const std::int64_t lanes = std::min(items / 32 * wish.team_lanes, wish.breadth / wish.unit),
                     strips = items / lanes;
  const std::int64_t breadth = lanes * wish.unit, stride = strips * wish.unit;
  std::int64_t length = std::max(wish.length, stride);
  while (pixels.direct == 0 && length > stride &&
         2 * length * breadth * pixels.features * bytes > where.device.local_memory_bytes)
    length /= 2;
  const std::int64_t width = wish.transposes ? length : breadth, height = wish.transposes ? breadth : length;

  const std::int64_t row = width * pixels.pixel(), sector = 2 * chunk, word = ceil_divide(4, bytes);
  const bool is_ragged =
      pixels.direct == 0 && (!runs_are_aligned(output, sector, {axis::x}) || row % sector != 0 ||
                             output.extents[3] * pixels.pixel() % chunk != 0);
  // Ragged tiles overlap by a sector, unless that would repeat more than a third of the work.
  const std::int64_t overlap = round_up(ceil_divide(sector - 1, pixels.pixel()), wish.unit);
  const std::int64_t advance = is_ragged && 4 * overlap <= width ? width - overlap : width;
  const std::int64_t row_stride = addressing(output)[axis::y].stride;
  // A stage has several rows even if the output has one.
  const bool is_skewed = !runs_are_aligned(output, word, {axis::x}) || row_stride % word != 0 ||
                         advance * pixels.pixel() % word != 0;
  // Squares are staged as words. And the items of a transposed tile write many rows at once, which only an
  // odd number of words spreads over all banks.
  const bool has_word_rows = wish.transposes || (wish.unit > 1 && is_skewed);
  std::int64_t pitch =
      has_word_rows ? (ceil_divide(row, word) | 1) * word : pitch_like(row_stride, row, chunk);
  if (pitch % sector == 0) pitch += chunk;
  const std::int64_t plane_size = ceil_divide(height * pitch, chunk) + 1;
  const kernel::frame_grid grid{.across = ceil_divide(output.extents[3], advance),
                                .down = ceil_divide(output.extents[2], height),
                                .frames = output.extents[0]};
  launch.constants(pixels)
      .constants(tile_constants{.tile_lanes = lanes,
                                .tile_strips = strips,
                                .tile_steps = length / stride,
                                .tile_unit = wish.unit,
                                .tile_advance = advance,
                                .team_lanes = wish.team_lanes,
                                .ragged = is_ragged,
                                .skewed = is_skewed && has_word_rows,
                                .word_rows = has_word_rows})
      .groups(count_of(grid), items)
      .fixed_group_size();
  return {.elements = output_buffer(),
          .view = kernel_view(output),
          .grid = grid,
          .pitch = pitch,
          .plane_size = plane_size,
          .stage = local_bytes(chunk_bytes * std::max<std::int64_t>(pixels.planes() * plane_size, 1))};
}

}  // namespace tenslet::detail
