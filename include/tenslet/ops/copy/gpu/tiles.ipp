// Plans kernels/copy/gpu/tiles.cl.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include <tenslet/kernels/copy/gpu/tiles_arguments.hpp>
#include <tenslet/ops/copy/kernels.hpp>
#include <tenslet/ops/copy/merged.hpp>

namespace tenslet::detail {

namespace for_copy_tiles {

struct constants {
  TENSLET_CONSTANTS(steps);
};

/// One for each axis, and then the size.
using tile_strides = std::array<std::int64_t, maximum_rank + 1>;

struct group_shape {
  std::int64_t items;
  int steps;
  /// The elements that local memory holds.
  std::int64_t room;
};

/// The items stand on the box `starts`, and step `distance` at a time along one axis, for `length`
/// positions.
struct pass {
  coordinate starts{};
  axis along = axis::x;
  std::int64_t distance = 0;
  std::int64_t length = 0;
  /// The 32-byte sectors that one step of 32 items touches.
  double sectors = HUGE_VAL;
};

struct tile_plan {
  coordinate tile{};
  pass reading{}, writing{};
  std::int64_t items = 0;
  double cost = HUGE_VAL;
};

/// Of the axes that a group can step along, the one whose accesses are closest together. The distance is 0
/// if there is none.
inline pass best_pass(const copy_side& side, coordinate box, const coordinate& extents, group_shape group) {
  for (std::size_t each = 0; each < maximum_rank; ++each) box[each] = std::min(box[each], extents[each]);
  pass best;
  double least = HUGE_VAL;
  for (const axis along : tensor_axes) {
    const std::int64_t length = box[slot(along)];
    const std::int64_t unit =
        is_even_in_tile(side[along], length, extents[slot(along)]) ? 1 : side[along].block;
    const std::int64_t distance = std::min(round_up(ceil_divide(length, group.steps), unit), length);
    const coordinate starts = line_along(along, distance, box);
    const std::int64_t items = volume_of(starts);
    if (items > group.items) continue;
    const auto run = static_cast<double>(std::min<std::int64_t>(run_in(side, starts, extents).length, 32));
    const double sectors = (32 + (run - 1) * side.bytes()) / run,
                 work = (2 + sectors) * static_cast<double>(items);
    if (work >= least) continue;
    best = {starts, along, distance, length, sectors};
    least = work;
  }
  return best;
}

/// In the output's order. A stride of a multiple of 16 bytes gets one word more, to spread it over the
/// banks.
inline tile_strides local_strides(const merged_copy& copy, const coordinate& tile) {
  tile_strides strides{};
  std::int64_t& size = strides.back() = 1;
  for (const level& each : std::span(copy.output.levels.data(), copy.output.level_count)) {
    if (strides[slot(each.along)] != 0 || tile[slot(each.along)] == 1) continue;
    if (size * copy.input.bytes() % 16 == 0) size += ceil_divide(4, copy.input.bytes());
    strides[slot(each.along)] = size;
    size *= tile[slot(each.along)];
  }
  return strides;
}

/// The cost is a guess at the time for 32 elements, in units of 64 bytes of traffic. Steps cost as much
/// when they are idle; scattered stores cost more than scattered loads, which the cache serves; and each
/// run in memory wastes about a sector.
inline tile_plan plan_for(const merged_copy& copy, const coordinate& tile, group_shape group) {
  tile_plan made{tile, best_pass(copy.input, tile, copy.extent, group),
                 best_pass(copy.output, tile, copy.stored, group)};
  if (made.reading.distance == 0 || made.writing.distance == 0 ||
      local_strides(copy, tile).back() > group.room)
    return {};
  made.items = std::min(
      round_up(std::max(volume_of(made.reading.starts), volume_of(made.writing.starts)), 32), group.items);
  double steps_each = static_cast<double>((made.items + 16) * group.steps);
  for (std::size_t each = 0; each < maximum_rank; ++each)
    steps_each *= static_cast<double>(ceil_divide(copy.stored[each], tile[each])) /
                  static_cast<double>(copy.stored[each]);
  const auto traffic = [&](const copy_side& side, const coordinate& extents) {
    return (side.bytes() + 32 / static_cast<double>(run_in(side, tile, extents).length)) / 2;
  };
  made.cost = steps_each * (1 + made.reading.sectors / 8 + made.writing.sectors / 3) +
              traffic(copy.input, copy.extent) + traffic(copy.output, copy.stored);
  return made;
}

/// Widens `box` to about the first `length` elements in a side's order of memory. An axis that is cut is
/// cut into nearly equal pieces, or at its blocks.
inline coordinate covering(const merged_copy& copy, const copy_side& side, std::int64_t length,
                           coordinate box) {
  for (const level& each : std::span(side.levels.data(), side.level_count)) {
    const std::int64_t all = copy.stored[slot(each.along)],
                       unit = each.block > 1 ? 1 : side[each.along].block;
    const std::int64_t whole = each.block > 1 ? std::min<std::int64_t>(each.block, all) : all;
    std::int64_t taken = std::min(length * unit, whole);
    if (taken < whole && copy.input[each.along].block * copy.output[each.along].block > 1) {
      taken = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length))) * unit;
    } else if (taken < whole) {
      taken = std::min(taken, round_up(ceil_divide(all, ceil_divide(all, taken)), taken > 16 ? 8 : 1));
    }
    box[slot(each.along)] = std::max(box[slot(each.along)], taken);
    length /= ceil_divide(whole, unit);
    if (length <= 1) break;
  }
  return box;
}

/// Tries each pair of run lengths 1, 2, 3, 4, 6, 8, 12 and so on.
inline tile_plan cheapest_tile(const merged_copy& copy, group_shape group) {
  const std::int64_t capacity = std::min(group.items * group.steps, 2 * volume_of(copy.stored));
  const auto next = [](std::int64_t length) {
    return length +
           std::max<std::int64_t>(power_of_two_in(length, size_limit) / (length % 3 == 0 ? 1 : 2), 1);
  };
  tile_plan best;
  for (std::int64_t from = 1; from <= capacity; from = next(from)) {
    const coordinate read = covering(copy, copy.input, from, line_along(axis::x, 1));
    coordinate tried{};
    for (std::int64_t to = 1; to <= capacity; to = next(to)) {
      const coordinate tile = covering(copy, copy.output, to, read);
      if (volume_of(tile) > capacity) break;
      if (std::exchange(tried, tile) == tile) continue;
      if (const tile_plan made = plan_for(copy, tile, group); made.cost < best.cost) best = made;
    }
  }
  return best;
}

/// Fills every second place, from `first` on, with the pass's starts in the side's order of memory.
inline void list_places(std::vector<kernel::tile_place>& places, std::size_t first, const copy_side& side,
                        const pass& moves, const tile_strides& local) {
  for (std::int64_t number = 0, rest = 0; rest == 0; ++number) {
    coordinate at{};
    rest = number;
    for (const level& each : std::span(side.levels.data(), side.level_count)) {
      const std::int64_t unit = each.block > 1 ? 1 : side[each.along].block;
      const std::int64_t count = std::min(ceil_divide(moves.starts[slot(each.along)], unit),
                                          each.block > 1 ? each.block : size_limit);
      at[slot(each.along)] += rest % count * unit;
      rest /= count;
    }
    kernel::tile_place next{};
    bool inside = rest == 0;
    for (std::size_t each = 0; each < maximum_rank; ++each) {
      inside = inside && at[each] < moves.starts[each];
      next.position[each] = static_cast<std::uint16_t>(at[each]);
      next.local_offset = static_cast<std::uint16_t>(next.local_offset + at[each] * local[each]);
    }
    next.length = static_cast<std::uint16_t>(moves.length - at[slot(moves.along)]);
    if (!inside) continue;
    places[first] = next;
    first += 2;
  }
}

inline kernel::tile_pass argument_of(const pass& moves, const copy_side& side, const tile_strides& local,
                                     int held_bytes) {
  const axis_addressing& along = side[moves.along];
  const std::int64_t stride = moves.distance % along.block == 0 ? moves.distance / along.block * along.stride
                                                                : moves.distance * step_of(along);
  const std::int64_t taken = moves.distance < moves.length ? 1 : 0;  // An unused stride must not overflow.
  return {.axis = static_cast<std::int64_t>(moves.along),
          .distance = moves.distance,
          .bytes = taken * stride * side.bytes(),
          .local_bytes = taken * moves.distance * local[slot(moves.along)] * held_bytes};
}

}  // namespace for_copy_tiles

TENSLET_INLINE planning copy_tiles::plan(const problem& task, const target& where) {
  using namespace for_copy_tiles;
  const merged_copy copy(task);
  const bool fewer_items = (copy.input.bytes() == 1) == (where.variant % 2 == 0);
  const group_shape group{
      .items = std::min<std::int64_t>(fewer_items ? where.profile().small_group : where.profile().large_group,
                                      where.device.maximum_group_size),
      .steps = where.variant < 2 ? where.tiling.tile : where.tiling.tile / 2,
      .room =
          std::min<std::int64_t>((where.device.local_memory_bytes - 64) / copy.input.bytes(), UINT16_MAX)};
  const auto [tile, reading, writing, group_size, cost] = cheapest_tile(copy, group);
  if (group_size == 0) return decline("the device has too little local memory");
  const auto local = local_strides(copy, tile);
  std::vector<kernel::tile_place> places(2 * static_cast<std::size_t>(group_size));
  list_places(places, 0, copy.input, reading, local);
  list_places(places, 1, copy.output, writing, local);
  bool staged = reading.along != writing.along || reading.distance != writing.distance;
  for (std::size_t item = 0; item < places.size(); item += 2)
    staged = staged || std::memcmp(&places[item], &places[item + 1], sizeof places[item]) != 0;

  walk order(copy.stored, tile);
  order.through(copy.output.tensor.layout);
  detail::plan steps;
  const buffer_id table = steps.add_table(places);
  copy.start(steps, where, order)
      .constants(constants{.steps = group.steps})
      .fuse(task)
      .groups(order.count(), group_size)
      .finish(kernel::copy_tiles_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .copy = copy.argument(),
          .order = order.argument(),
          .places = table,
          .reading = argument_of(reading, copy.input, local, copy.input.bytes()),
          .writing = argument_of(writing, copy.output, local, copy.input.bytes()),
          .staged = staged,
          .tile = local_bytes((staged ? local.back() : 1) * copy.input.bytes())});
  return steps;
}

}  // namespace tenslet::detail
