// Plans kernels/copy/gpu/blocks.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/copy/gpu/blocks_arguments.hpp>
#include <tenslet/ops/copy/gpu/items.hpp>
#include <tenslet/ops/copy/gpu/strands.hpp>
#include <tenslet/ops/copy/kernels.hpp>

namespace tenslet::detail {

namespace for_copy_blocks {

struct constants {
  TENSLET_CONSTANTS(rows, row_axis, columns, column_axis, dense_input, dense_output);
};

constexpr constants plain_block(std::int64_t rows, axis down, std::int64_t columns, axis across) {
  return {.rows = rows,
          .row_axis = static_cast<int>(down),
          .columns = columns,
          .column_axis = static_cast<int>(across),
          .dense_input = false,
          .dense_output = false};
}

struct row_constants {
  TENSLET_CONSTANTS(input_rows);
};

inline constexpr std::int64_t most_channels = 4;

/// The positions of an axis that lie side by side, if it is the side's innermost.
inline std::int64_t channels(const merged_copy& copy, const copy_side& side, axis along) {
  return side[along].block > 1 ? side[along].block : copy.stored[slot(along)];
}

/// A block's column, with those that continue it in the output.
inline std::int64_t column_bytes(const merged_copy& copy) {
  return channels(copy, copy.output, copy.output.innermost()) * copy.output.bytes();
}

inline coordinate share_of(const constants& block) {
  return line_along(static_cast<axis>(block.row_axis), block.rows,
                    line_along(static_cast<axis>(block.column_axis), block.columns));
}

/// A load may reach into the input's block tail, but no further.
inline bool can_load(const merged_copy& copy, const constants& block) {
  const axis_addressing &down = copy.input[static_cast<axis>(block.row_axis)],
                        &across = copy.input[static_cast<axis>(block.column_axis)];
  const coordinate share = share_of(block),
                   run = line_along(static_cast<axis>(block.column_axis), block.columns);
  if (!is_even(down, block.rows) || !is_even(across, block.columns)) return false;
  const bool whole_runs = copy.extent[static_cast<std::size_t>(block.column_axis)] % block.columns == 0 ||
                          (across.block > 1 && across.pad_end == 0);
  if (!block.dense_input)
    return whole_runs && is_aligned(copy.input.axes, copy.input.origin, copy.extent, run, block.columns);
  return whole_runs && copy.extent[static_cast<std::size_t>(block.row_axis)] % block.rows == 0 &&
         is_aligned(copy.input.axes, copy.input.origin, copy.extent, share, block.rows);
}

inline bool can_store(const merged_copy& copy, const constants& block) {
  const auto down = static_cast<axis>(block.row_axis), across = static_cast<axis>(block.column_axis);
  if (!is_even(copy.output[down], block.rows) || !is_even(copy.output[across], block.columns)) return false;
  if (block.dense_output) {
    return copy.stored[slot(across)] % block.columns == 0 && copy.stored[slot(down)] % block.rows == 0 &&
           is_aligned(copy.output.axes, copy.output.origin, copy.stored, share_of(block), block.columns);
  }
  return copy.stored[slot(down)] % block.rows == 0 &&
         is_aligned(copy.output.axes, copy.output.origin, copy.stored, line_along(down, block.rows),
                    block.rows);
}

inline constants choose_block(const merged_copy& copy, const target& where) {
  const axis down = copy.output.innermost(), across = copy.input.innermost();
  constants block = plain_block(where.tiling.vector_width, down, where.tiling.tile, across);
  const auto is_dense = [&](const copy_side& side, axis along, axis pixels) {
    return channels(copy, side, along) <= most_channels && side.step(pixels) == channels(copy, side, along) &&
           (side[along].block > 1 || where.forced || copy.deserves_own_program());
  };
  constants dense = block;
  if (is_dense(copy.input, across, down)) {
    dense.dense_input = true;
    dense.columns = channels(copy, copy.input, across);
  } else if (is_dense(copy.output, down, across)) {
    dense.dense_output = true;
    dense.rows = channels(copy, copy.output, down);
    dense.columns = std::min<std::int64_t>(block.columns, 16 / copy.output.bytes());
  }
  if ((dense.dense_input || dense.dense_output) && can_load(copy, dense) && can_store(copy, dense))
    return dense;

  // Bytes whose 16-byte stores would not be aligned still gain from blocks of 4 by 4. Every size of block is
  // another program, so no size in between is tried.
  const bool may_shorten = where.forced || copy.deserves_own_program();
  if (may_shorten && copy.output.bytes() == 1 && block.rows > 4 &&
      !can_store(copy, plain_block(block.rows, down, 1, across)))
    return plain_block(4, down, 4, across);

  // A column that ends inside a memory sector should be continued by the next item, so that the two stores
  // merge. Hence the narrow blocks below.
  const std::int64_t column = column_bytes(copy);
  block.columns = std::min<std::int64_t>(block.columns, (copy.has_epilogue() ? 64 : 128) / block.rows);
  if (copy.output[down].block > 1 && column < 32) block.columns = std::min<std::int64_t>(block.columns, 2);
  if (where.variant == 1) block.columns = std::max<std::int64_t>(block.columns / 2, 1);
  const bool ragged = copy.output[down].block == 1 && column < 128 && column % 32 != 0;
  if (may_shorten && copy.input.bytes() == 2 && !can_load(copy, block))
    block.columns = std::min<std::int64_t>(block.columns, 2);
  if (where.variant == 2 || ragged || !can_load(copy, block)) block.columns = 1;
  return block;
}

/// A few neighbouring items store side by side, and the next few load side by side. Shortened stores need
/// more.
inline walk walk_for(const merged_copy& copy, const constants& block, const target& where) {
  const axis down = copy.output.innermost(), across = copy.input.innermost();
  const std::int64_t shortening = block.dense_output ? 1 : where.tiling.vector_width / block.rows;
  const std::int64_t lanes = (where.variant == 3 ? 8 : 4) * (shortening > 1 ? 2 * shortening : 1);
  walk order(copy.stored, share_of(block));
  const layout& to = copy.output.tensor.layout;
  const level outer = to.levels()[to.levels().size() - 2];
  const std::int64_t down_lanes =
      std::min(lanes, to.is_blocked() ? ceil_divide(to.block(down), block.rows) : lanes);
  order.along(down, down_lanes);
  if (outer.block > 1) order.along(outer.along, lanes / down_lanes);
  const std::int64_t input_lanes =
      copy.input[across].block > 1 ? ceil_divide(copy.input[across].block, block.columns) : 0;
  const std::int64_t loads = ceil_divide(copy.stored[slot(across)], block.columns);
  const std::int64_t most_loads = std::max<std::int64_t>(256 / (block.columns * copy.input.bytes()), 16);
  // Short rows of wide elements are taken whole, with the few that follow them in memory.
  if (input_lanes == 0 && !block.dense_input && loads < 2 * most_loads && copy.input.bytes() >= 4 &&
      copy.deserves_own_program()) {
    order.along(across);
    if (copy.input.levels[1].along != down) order.along(copy.input.levels[1].along, 4);
  } else {
    order.along(across, input_lanes > 0 ? input_lanes : most_loads);
  }
  return order.through(to);
}

/// Whether accesses would be narrow, leave parts of sectors, or use little of each block of the input.
inline bool is_wasteful(const merged_copy& copy, const constants& block) {
  if (block.dense_input || block.dense_output) return false;
  const axis across = copy.input.innermost();
  const bool is_sparse =
      copy.input[across].block * copy.input.bytes() >= 64 && copy.extent[slot(across)] <= most_channels;
  const bool loads_little = copy.input.bytes() == 1 && block.columns <= 4;
  const bool leaves_parts =
      copy.output[copy.output.innermost()].block == 1 && (loads_little || column_bytes(copy) % 32 != 0);
  return is_sparse || leaves_parts || block.rows * copy.output.bytes() <= 4;
}

}  // namespace for_copy_blocks

TENSLET_INLINE planning copy_blocks::plan(const problem& task, const target& where) {
  using namespace for_copy_blocks;
  const merged_copy copy(task);
  const axis down = copy.output.innermost(), across = copy.input.innermost();
  if (down == across || copy.output.step(down) != 1 || copy.input.step(across) != 1)
    return decline("is no transposition");

  const constants block = choose_block(copy, where);
  if (!can_load(copy, block) || !can_store(copy, block))
    return decline("blocks would not be whole and aligned");
  if (!where.forced && !copy.has_nominal_axes() && !copy.deserves_own_program())
    return decline("would need a program of its own, for a small tensor");

  if (!where.forced && is_wasteful(copy, block) && suits_stretches(copy))
    return decline("its accesses would be narrow, or split sectors");
  const bool splits_sectors =
      !block.dense_output && column_bytes(copy) % 32 != 0 && column_bytes(copy) < 1024;
  if (!where.forced && splits_sectors && copy.output.step(across) * copy.output.bytes() > 4096)
    return decline("short columns would share sectors with others that are stored much later");

  const walk order = walk_for(copy, block, where);
  detail::plan steps;
  launch_builder launch = copy.start(steps, where, order);
  const bool unblocks = copy.input.bytes() == copy.output.bytes() && copy.input[across].block > 1;
  const kernel::input_stream stream =
      start_items(launch, copy, task, where, order, where.profile().small_group, unblocks);
  // The rest of a block's rows lie in a tail of the output, as when three colours go into blocks of 16.
  const bool has_few_rows =
      copy.extent[slot(down)] <= most_channels && (where.forced || copy.deserves_own_program());
  launch.constants(
      row_constants{.input_rows = has_few_rows ? std::min(block.rows, most_channels) : block.rows});
  launch.constants(block).fuse(task).finish(
      kernel::copy_blocks_arguments{.input = input_buffer(),
                                    .output = output_buffer(),
                                    .copy = copy.argument(),
                                    .order = order.argument(),
                                    .row_step = copy.input.step(down),
                                    .column_step = copy.output.step(across),
                                    .stream = stream});
  return steps;
}

}  // namespace tenslet::detail
