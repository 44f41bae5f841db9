// The copies for CPUs, which take any alignment: transpositions in squares, and all else in lines.
#pragma once

#include <algorithm>
#include <bit>

#include <tenslet/ops/copy/merged.hpp>

namespace tenslet::detail {

/// The box that an item moves. It doubles for whichever side has the shorter runs, up to the tiling's number
/// of elements; or to a quarter of that, or to four times as many, in the other two variants.
inline coordinate grow_tile(const merged_copy& copy, const target& where) {
  const std::int64_t capacity = where.tiling.tile / 4 *
                                (where.variant == 0   ? 4
                                 : where.variant == 1 ? 1
                                                      : 16);
  coordinate tile = line_along(axis::x, 1);
  const auto grow = [&](axis which) {
    if (which == axis::plane) return false;
    const coordinate larger =
        line_along(which, std::min(2 * tile[slot(which)], copy.stored[slot(which)]), tile);
    if (volume_of(larger) > capacity) return false;
    tile = larger;
    return true;
  };
  for (bool growing = true; growing;) {
    const unbroken_run from = run_in(copy.input, tile, copy.extent),
                       to = run_in(copy.output, tile, copy.stored);
    const bool input_first = from.length * copy.input.bytes() < to.length * copy.output.bytes();
    growing = grow(input_first ? from.limit : to.limit) || grow(input_first ? to.limit : from.limit);
  }
  return tile;
}

/// A line does not leave a block.
inline std::int64_t line_length(const merged_copy& copy, const coordinate& tile, axis along) {
  std::int64_t length = tile[slot(along)];
  const std::int64_t extent = copy.stored[slot(along)];
  while (!is_even_in_tile(copy.input[along], length, extent) ||
         !is_even_in_tile(copy.output[along], length, extent)) {
    length = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length - 1)));
  }
  return length;
}

/// In bytes, on both sides. Tiles follow one another in the output's order.
inline std::array<std::int64_t, 2> distance_to_next(const merged_copy& copy, const coordinate& tile) {
  for (const level& each : std::span(copy.output.levels.data(), copy.output.level_count)) {
    const std::int64_t size = tile[slot(each.along)];
    if (size >= copy.stored[slot(each.along)] || (each.block > 1 && size >= each.block)) continue;
    const auto bytes = [&](const copy_side& side) {
      return (side[each.along].term(size) - side[each.along].term(0)) * side.bytes();
    };
    return {bytes(copy.input), bytes(copy.output)};
  }
  return {};
}

/// See kernels/copy/squares.cl.
struct copy_squares : merged_copy_kernel {
  static constexpr std::string_view name = "copy_squares";
  static constexpr suits devices = suits::cpus;
  static constexpr int variants = 3;

  struct constants {
    TENSLET_CONSTANTS(lanes, row_axis, channels);
  };

  /// The tile counts elements.
  static constexpr tiling tiling_for(const signature& tags) {
    return {tags.input.bytes() == 8 ? 8 : 16, 131072 / (tags.input.bytes() + tags.output.bytes())};
  }

  static planning plan(const copy_definition& definition, const problem& task, const target& where) {
    const merged_copy copy(definition, task);
    const axis down = copy.output.innermost(), across = copy.input.innermost();
    if (down == across || copy.output.step(down) != 1 || copy.input.step(across) != 1)
      return decline("is no transposition");

    coordinate tile = grow_tile(copy, where);
    const std::int64_t rows = tile[slot(down)] = line_length(copy, tile, down),
                       columns = tile[slot(across)] = line_length(copy, tile, across);
    const int lanes = where.tiling.vector_width;
    const bool interleaves = rows >= 2 && rows <= 4 && copy.output.step(across) == rows;
    if (columns < lanes || (rows < lanes && !interleaves))
      return decline("the runs are shorter than a vector");
    if (!where.forced && (interleaves || !copy.has_nominal_axes()) && !copy.deserves_own_program())
      return decline("would need a program of its own, for a small tensor");

    walk order(copy.stored, tile);
    order.through(copy.output.tensor.layout);
    const coordinate starts = line_along(down, 1, line_along(across, 1, tile));
    const auto [next_input, next_output] = distance_to_next(copy, tile);
    detail::plan steps;
    launch_builder builder(steps, name,
                           {sources::common_transfer, sources::common_walk, sources::common_vectors,
                            sources::copy_merged, sources::copy_squares});
    copy.start(builder, order);
    builder.constants(constants{lanes, static_cast<int>(down), interleaves ? rows : 0})
        .numbers("coordinate", "starts", {starts.begin(), starts.end()})
        .numbers("square_tile", "tile",
                 {static_cast<std::int64_t>(across), rows, columns, copy.input.step(down),
                  copy.output.step(across), next_input, next_output})
        .fuse(task)
        .items(order.count(), 1)
        .finish();
    return steps;
  }
};

/// See kernels/copy/lines.cl.
struct copy_lines : merged_copy_kernel {
  static constexpr std::string_view name = "copy_lines";
  static constexpr suits devices = suits::cpus;
  static constexpr int variants = 3;

  struct constants {
    TENSLET_CONSTANTS(lanes, epilogue_axis);
  };

  /// The tile counts elements.
  static constexpr tiling tiling_for(const signature& tags) {
    return {16, 131072 / (tags.input.bytes() + tags.output.bytes())};
  }

  static planning plan(const copy_definition& definition, const problem& task, const target& where) {
    const merged_copy copy(definition, task);
    coordinate tile = grow_tile(copy, where);

    axis along = axis::x;
    for (const axis other : tensor_axes) {
      if (cost(copy, tile, other) < cost(copy, tile, along)) along = other;
    }
    const axis stack = stack_axis(copy, tile, along);
    for (const axis which : {along, stack}) tile[slot(which)] = line_length(copy, tile, which);
    const auto direction = [&](axis which) {
      return indices{static_cast<std::int64_t>(which), tile[slot(which)], copy.input.step(which),
                     copy.output.step(which)};
    };
    walk order(copy.stored, tile);
    order.through(copy.output.tensor.layout);
    const coordinate starts = line_along(along, 1, line_along(stack, 1, tile));
    const auto [next_input, next_output] = distance_to_next(copy, tile);

    detail::plan steps;
    launch_builder builder(steps, name,
                           {sources::common_transfer, sources::common_walk, sources::common_vectors,
                            sources::copy_merged, sources::copy_lines});
    copy.start(builder, order);
    builder
        .constants(constants{where.tiling.vector_width,
                             static_cast<int>(copy.varies[slot(along)] ? along : axis::plane)})
        .numbers("coordinate", "starts", {starts.begin(), starts.end()})
        .numbers("direction", "line", direction(along))
        .numbers("direction", "stack", direction(stack))
        .number("next_input", next_input)
        .number("next_output", next_output)
        .fuse(task)
        .items(order.count(), 1)
        .finish();
    return steps;
  }

private:
  /// Roughly, in tenths of a cycle for each element. Stores a cache line or more apart cost most.
  static std::int64_t cost(const merged_copy& copy, const coordinate& tile, axis along) {
    const std::int64_t from = copy.input.step(along), to = copy.output.step(along);
    const std::int64_t length = line_length(copy, tile, along);
    if (from == 1 && to == 1 && length >= 4) return 1 + (length == 4 ? 32 : 100) / length;
    const std::int64_t loading = from == 1 ? 1 : from <= 4 ? 3 : 10;
    const std::int64_t storing = to == 1 ? 0 : to * copy.output.bytes() < 64 ? 10 : 30;
    return (length < 16 ? 20 : loading) + storing + 100 / length;
  }

  /// Of the axes that are long enough to repay the start of a stack, the one whose lines lie closest in the
  /// output.
  static axis stack_axis(const merged_copy& copy, const coordinate& tile, axis along) {
    const auto merit = [&](axis which) {
      return std::pair(which == along ? 0 : std::min<std::int64_t>(line_length(copy, tile, which), 16),
                       -copy.output.step(which));
    };
    return *std::max_element(tensor_axes.begin(), tensor_axes.end(),
                             [&](axis one, axis other) { return merit(one) < merit(other); });
  }
};

}  // namespace tenslet::detail
