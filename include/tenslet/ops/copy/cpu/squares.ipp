// Plans kernels/copy/cpu/squares.cl.
#pragma once

#include <tenslet/kernels/copy/cpu/squares_arguments.hpp>
#include <tenslet/ops/copy/cpu/tile.hpp>
#include <tenslet/ops/copy/kernels.hpp>

namespace tenslet::detail {

struct copy_squares_constants {
  TENSLET_CONSTANTS(lanes, row_axis, channels);
};

TENSLET_INLINE planning copy_squares::plan(const problem& task, const target& where) {
  const merged_copy copy(task);
  const axis down = copy.output.innermost(), across = copy.input.innermost();
  if (down == across || copy.output.step(down) != 1 || copy.input.step(across) != 1)
    return decline("is no transposition");

  coordinate tile = grow_tile(copy, where);
  const std::int64_t rows = tile[slot(down)] = line_length(copy, tile, down),
                     columns = tile[slot(across)] = line_length(copy, tile, across);
  const int lanes = where.tiling.vector_width;
  const bool interleaves = rows >= 2 && rows <= 4 && copy.output.step(across) == rows;
  if (columns < lanes || (rows < lanes && !interleaves)) return decline("the runs are shorter than a vector");
  if (!where.forced && (interleaves || !copy.has_nominal_axes()) && !copy.deserves_own_program())
    return decline("would need a program of its own, for a small tensor");

  walk order(copy.stored, tile);
  order.through(copy.output.tensor.layout);
  const coordinate starts = line_along(down, 1, line_along(across, 1, tile));
  const auto [next_input, next_output] = distance_to_next(copy, tile);
  detail::plan steps;
  copy.start(steps, where, order)
      .constants(copy_squares_constants{
          .lanes = lanes, .row_axis = static_cast<int>(down), .channels = interleaves ? rows : 0})
      .fuse(task)
      .tasks(order.count())
      .finish(kernel::copy_squares_arguments{.input = input_buffer(),
                                             .output = output_buffer(),
                                             .copy = copy.argument(),
                                             .order = order.argument(),
                                             .starts = starts,
                                             .tile = {.column_axis = static_cast<std::int64_t>(across),
                                                      .rows = rows,
                                                      .columns = columns,
                                                      .row_step = copy.input.step(down),
                                                      .column_step = copy.output.step(across),
                                                      .next_input = next_input,
                                                      .next_output = next_output}});
  return steps;
}

}  // namespace tenslet::detail
