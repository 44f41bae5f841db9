// Plans kernels/pool/gpu/overlapping.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/pool/gpu/overlapping_arguments.hpp>
#include <tenslet/ops/pool/gpu/column.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {
namespace for_pool_overlapping {

struct constants {
  TENSLET_CONSTANTS(columns, column_span);
};

/// On planes, windows that span at least this many columns do better in small groups.
inline constexpr std::int64_t wide_span = 10;
/// The input positions that an item's run of windows steps over.
inline constexpr std::int64_t short_run = 8, middle_run = 14, long_run = 20;

/// How many adjacent windows an item pools along an axis.
inline std::int64_t run_along(const pool_axis& along, const pool_launch& pool) {
  const int variant = pool.where.variant % 3;
  const std::int64_t shorter = ceil_divide(variant == 2 ? middle_run : short_run, along.stride),
                     longer = ceil_divide(variant == 0 ? long_run : middle_run, along.stride);
  return along.span(longer) * pool.windows.z().window <= longest_pool_span
             ? cheaper_run(along, shorter, longer)
             : shorter;
}

}  // namespace for_pool_overlapping

/// Variants 1 and 2 try other lengths of run. Variants 3 to 5 are 0 to 2 with the other size of group.
TENSLET_INLINE planning pool_overlapping::plan(const problem& task, const target& where) {
  using namespace for_pool_overlapping;
  pool_launch pool(task, where);
  if (!pool.slides_without_argmax()) return decline("needs a sliding window, and no argmax");
  const auto& [z, y, x] = pool.windows.axes;
  const std::int64_t rows = y.output == 1 ? 1 : run_along(y, pool), columns = run_along(x, pool);
  if (capped_product(y.span(rows), z.window) > longest_pool_span || x.span(columns) > longest_pool_span ||
      x.pad_begin > longest_pool_span) {
    return decline("the window is too large for an item's registers");
  }
  if (!where.forced && x.window <= x.stride) return decline("the windows do not overlap");

  // A tile has about one input column for each item. It is at least three windows wide, or most of its
  // columns would be read by its neighbours too.
  const bool features_inside = task.input().layout.innermost().along == axis::f;
  const bool is_large = (features_inside || x.span() < wide_span) == (where.variant < 3);
  const std::int64_t items = std::min(is_large ? where.profile().large_group : where.profile().small_group,
                                      where.device.maximum_group_size);
  // Where features are innermost, a tile takes a sector of each pixel, but at least 16 features.
  std::int64_t features =
      features_inside
          ? balanced(pool.stored_features(), where.profile().sector_bytes / std::min(pool.input_bytes(), 2))
          : 1;
  const std::int64_t room = std::max(items / features, 3 * x.span());
  const std::int64_t outputs =
      x.input <= room && x.output <= room ? x.output : balanced(x.output, (room - x.span()) / x.stride + 1);
  const std::int64_t inputs = std::clamp<std::int64_t>(x.input, 1, x.span(outputs));
  if (!features_inside) features = balanced(pool.stored_features(), items / std::max(inputs, outputs));
  const std::int64_t spread = features_inside ? 1 : 0;  // An odd pitch spreads features over the banks.
  const std::int64_t input_pitch = inputs * (rows | 1) | spread,
                     output_pitch = round_up(outputs, columns) * (rows | 1) | spread;
  const std::int64_t most_features =
      pool.usable_local_bytes() / ((input_pitch + output_pitch) * pool.partial_bytes());
  features = balanced(pool.stored_features(), std::min(features, most_features));

  const auto items_for = [&](std::int64_t tile_columns) {
    return kernel::pool_step_items{.inner = features_inside ? features : tile_columns,
                                   .count = features * tile_columns};
  };
  const std::int64_t group_size =
      std::min(items, round_up(features * std::max(inputs, outputs), pool_launch::team_size));
  walk order(pool.stored, {1, features, 1, 1, rows, outputs});
  order.through(task.output().layout);
  start_columns(pool, rows, 1)
      .constants(order.constants())
      .constants(constants{.columns = columns, .column_span = x.span(columns)})
      .groups(order.count(), group_size)
      .finish(kernel::pool_overlapping_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .input_view = pool.input_view,
          .output_view = pool.output_view,
          .windows = pool.windows_argument(),
          .order = order.argument(),
          .tile = {.reading = items_for(inputs),
                   .writing = items_for(outputs),
                   .features = features,
                   .input_columns = inputs,
                   .output_columns = outputs,
                   .input_pitch = input_pitch,
                   .output_pitch = output_pitch},
          .pooled_down = local_bytes(features * input_pitch * pool.partial_bytes()),
          .pooled = local_bytes(features * output_pitch * pool.partial_bytes())});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
