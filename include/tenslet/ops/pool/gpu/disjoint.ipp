// Plans kernels/pool/gpu/disjoint.cl.
#pragma once

#include <tenslet/kernels/pool/gpu/disjoint_arguments.hpp>
#include <tenslet/ops/pool/gpu/column.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {
namespace for_pool_disjoint {

/// The most layers along z in a window.
inline constexpr std::int64_t most_layers = 4;
/// An item takes twice the rows if each of its windows needs fewer loads than this.
inline constexpr std::int64_t few_loads = 4;

}  // namespace for_pool_disjoint

/// The variants give an item 1, 2 or 4 rows.
TENSLET_INLINE planning pool_disjoint::plan(const problem& task, const target& where) {
  using namespace for_pool_disjoint;
  pool_launch pool(task, where);
  if (!pool.slides_without_argmax()) return decline("needs a sliding window, and no argmax");
  const auto& [z, y, x] = pool.windows.axes;
  const std::int64_t width = where.tiling.vector_width, cell_width = width / x.window;
  if (x.stride != x.window || x.span() != x.window || x.pad_begin > 0 || x.output * x.window > x.input ||
      cell_width * x.window != width)
    return decline("the windows do not fill a load side by side");
  if (x.output % cell_width != 0 || !runs_are_aligned(task.input(), width) ||
      !runs_are_aligned(task.output(), cell_width))
    return decline("rows are not aligned to ", width, " elements");
  const std::int64_t rows = (1 << where.variant) * (z.window * y.window < few_loads ? 2 : 1);
  if (y.span(rows) > where.profile().held_rows || z.window > most_layers)
    return decline("the window is too large for an item's registers");

  walk order(pool.stored, line_along(axis::x, cell_width, line_along(axis::y, rows)));
  order.through(task.output().layout);
  start_columns(pool, rows, width)
      .constants(order.constants())
      .items(order.count(), where.profile().small_group)
      .finish(kernel::pool_disjoint_arguments{.input = input_buffer(),
                                              .output = output_buffer(),
                                              .input_view = pool.input_view,
                                              .output_view = pool.output_view,
                                              .windows = pool.windows_argument(),
                                              .order = order.argument()});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
