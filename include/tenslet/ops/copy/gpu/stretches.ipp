// Plans kernels/copy/gpu/stretches.cl.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/copy/gpu/stretches_arguments.hpp>
#include <tenslet/ops/copy/gpu/stretch_moves.hpp>
#include <tenslet/ops/copy/kernels.hpp>

namespace tenslet::detail {
namespace for_copy_stretches {

struct constants {
  TENSLET_CONSTANTS(cuts, halvings, sector_bytes, ptx);
};

/// The bytes of both stages. Narrow elements need large tiles for their stretches to be long.
inline constexpr std::int64_t small_room = 18 << 10, middle_room = 28 << 10, large_room = 42 << 10;
/// The cache holds what a tile has read until about this many more have started.
inline constexpr std::int64_t cached_tiles = 256;

/// Appends the stretches' starts to the table.
inline kernel::tile_stretches list_stretches(std::vector<std::int32_t>& table, const strand_side& side,
                                             const staged_side& staged, std::int64_t chunks) {
  for (const strand_numbers& start : side.positions_in(staged.starts)) {
    table.push_back(static_cast<std::int32_t>(offset_of(start, side.strides)));
    table.push_back(static_cast<std::int32_t>(offset_of(start, staged.strides)));
  }
  return {
      .origin = side.origin, .count = volume_of(staged.starts), .length = staged.length, .chunks = chunks};
}

/// Tiles that continue one another's stretches share sectors, and so come first, while the cache holds those.
inline std::vector<kernel::strand_cut> list_cuts(const stranded_copy& copy, const tile_shape& tile) {
  std::vector<std::size_t> order;
  const auto tiles = [&](std::size_t each) { return tile.count(copy, each); };
  const auto add = [&](const strand_side& side, std::size_t most) {
    for (const std::size_t each : side.order) {
      if (most == 0 || tiles(each) == 1) continue;
      --most;
      if (std::find(order.begin(), order.end(), each) == order.end()) order.push_back(each);
    }
  };
  add(copy.output, 1);
  add(copy.input, 1);
  if (order.size() == 2 && tiles(order[0]) > cached_tiles) std::swap(order[0], order[1]);
  add(copy.output, most_strands);
  std::vector<kernel::strand_cut> cuts;
  cuts.reserve(order.size());
  for (const std::size_t each : order) {
    cuts.push_back({.tiles = tiles(each),
                    .distance = tile.distance(each),
                    .last_start = copy.steps[each] - tile.size[each],
                    .overlaps = tile.overlap[each] > 0,
                    .input_stride = copy.input.strides[each],
                    .output_stride = copy.output.strides[each],
                    .axis = static_cast<std::int64_t>(copy.axes[each]),
                    .unit = copy.units[each]});
  }
  // Few lengths of list make few programs.
  while (cuts.empty() || cuts.size() % 4 != 0) cuts.push_back({1, 0, 0, 0, 0, 0, 0, 0});
  return cuts;
}

/// Adds the launch for one box. False if no tile fits.
inline bool add_launch(plan& steps, const problem& task, const target& where, const merged_copy& merged,
                       const stranded_copy& copy) {
  const std::int64_t usable = std::min<std::int64_t>(where.device.local_memory_bytes - 64, UINT16_MAX);
  const bool is_small = where.variant == 1;
  const std::int64_t sector_bytes = where.profile().sector_bytes;
  // An eighth is left for spreading the stages over the banks.
  const std::int64_t room = std::min(is_small               ? small_room
                                     : copy.input.bytes > 2 ? middle_room
                                                            : large_room,
                                     usable * 7 / 8);
  const std::optional<tile_shape> tile = cheapest_tile(copy, room, sector_bytes);
  if (!tile) return false;
  const halved_tile halved = halve(tile->size);
  const move_plan moves = quickest_moves(copy, tile->size, halved.places, room / 14);
  const std::vector<kernel::strand_cut> cuts = list_cuts(copy, *tile);
  std::int64_t groups = 1;
  for (const kernel::strand_cut& cut : cuts) groups *= cut.tiles.divisor();
  if (groups > INT32_MAX) return false;

  std::vector<std::int32_t> starts;
  const std::int64_t touched_chunks =
      ceil_divide((moves.from.length - 1) * copy.input.bytes, chunk_bytes) + 1;
  const std::int64_t whole_sectors = moves.to.length * copy.output.bytes / sector_bytes;
  const kernel::tile_stretches reading = list_stretches(starts, copy.input, moves.from, touched_chunks);
  const kernel::tile_stretches writing =
      list_stretches(starts, copy.output, moves.to, whole_sectors * sector_bytes / chunk_bytes);
  const auto way_to = [&](const strand_numbers& position) {
    return kernel::tile_halving{.from_bytes = offset_of(position, moves.from.strides) * copy.input.bytes,
                                .to_bytes = offset_of(position, moves.to.strides) * copy.output.bytes,
                                .distance = copy.coordinate_of(position)};
  };
  std::vector<std::uint32_t> places;
  std::vector<std::array<std::uint16_t, 8>> positions;
  for (const strand_numbers& place : moves.places) {
    const kernel::tile_halving way = way_to(place);
    places.push_back(static_cast<std::uint32_t>(way.from_bytes | way.to_bytes << 16));
    std::transform(way.distance.begin(), way.distance.end(), positions.emplace_back().begin(),
                   [](std::int64_t at) { return static_cast<std::uint16_t>(at); });
  }
  std::vector<kernel::tile_halving> ways(halvings);
  std::transform(halved.distances.begin(), halved.distances.end(), ways.begin(), way_to);

  const buffer_id start_table = steps.add_table(starts), place_table = steps.add_table(places),
                  position_table = steps.add_table(positions);
  merged.start(steps, where)
      .constants(constants{.cuts = std::ssize(cuts),
                           .halvings = halvings,
                           .sector_bytes = sector_bytes,
                           .ptx = where.takes(instruction_set::maxima)})
      .fuse(task)
      .groups(groups,
              std::min<std::int64_t>(is_small ? where.profile().small_group : where.profile().large_group,
                                     where.device.maximum_group_size))
      .finish(kernel::copy_stretches_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .input_size = addressing(task.input()).buffer_size(),
          .shift = merged.argument().shift,
          .corner = copy.corner,
          .extent = merged.extent,
          .cuts = cuts,
          .reading = reading,
          .writing = writing,
          .halvings = ways,
          .starts = start_table,
          .places = place_table,
          .positions = position_table,
          .place_count = std::ssize(places),
          .splits_sectors = !fills_sectors(copy, copy.output, *tile, moves.to, sector_bytes),
          .has_holes = !is_packed(task.output()),
          .output_stage = moves.from.bytes / chunk_bytes,
          .stages = local_bytes(moves.from.bytes + moves.to.bytes)});
  return true;
}

}  // namespace for_copy_stretches

/// Variant 1 has smaller tiles and groups.
TENSLET_INLINE planning copy_stretches::plan(const problem& task, const target& where) {
  const merged_copy merged(task);
  const std::vector<stranded_copy> parts = stranded_parts(merged);
  if (parts.empty()) return decline("padding cuts a block");
  if (const std::string_view reason = slowness_of_stretches(merged, parts); !where.forced && !reason.empty())
    return decline(reason);
  detail::plan steps;
  for (const stranded_copy& part : parts) {
    if (!for_copy_stretches::add_launch(steps, task, where, merged, part))
      return decline("the tiles would be too small");
  }
  return steps;
}

}  // namespace tenslet::detail
