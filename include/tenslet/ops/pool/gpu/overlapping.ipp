// Plans kernels/pool/gpu/overlapping.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/pool/gpu/overlapping_arguments.hpp>
#include <tenslet/ops/pool/gpu/column.hpp>
#include <tenslet/ops/pool/kernels.hpp>

namespace tenslet::detail {
namespace for_pool_overlapping {

struct constants {
  TENSLET_CONSTANTS(columns, column_span, stores_rows);
};

/// On planes, windows that span at least this many columns do better in small groups.
inline constexpr std::int64_t wide_span = 10;
/// The input positions that an item's run of windows steps over.
inline constexpr std::int64_t byte_run = 6, short_run = 8, middle_run = 14, long_run = 20;

/// The features that an item pools side by side, and the size of their partial results.
struct bundle_size {
  std::int64_t width, bytes;
};

/// As many features as have partial results of 16 bytes. See IN_PAIRS in kernels/pool/gpu/loads.cl.
inline bundle_size bundle_for(const pool_launch& pool) {
  const bool is_byte = pool.input_bytes() == 1,
             is_half = pool.input_bytes() == 2 && is_float(pool.task.input().type);
  const bool in_pairs = pool.is_maximum() ? pool.options.ptx && (is_byte || is_half) : is_byte;
  const std::int64_t each = in_pairs ? 2 : pool.partial_bytes();
  const std::int64_t width = std::min<std::int64_t>(pool.where.tiling.vector_width, 16 / each);
  const bool overflows = is_byte && !pool.is_maximum() && !pool.options.byte_sums;
  if (width < 4 || overflows || !pool.has_feature_runs(width)) return {1, pool.partial_bytes()};
  return {width, width * each};
}

/// How many adjacent windows an item pools along an axis.
inline std::int64_t run_along(const pool_axis& along, const pool_launch& pool, bundle_size bundle) {
  const int variant = pool.where.variant % 3;
  // A run of bundles takes many registers, so it is short.
  if (bundle.width > 1) {
    const std::int64_t most = variant == 2                                  ? short_run / 2
                              : (variant == 0) == (pool.input_bytes() == 1) ? byte_run
                                                                            : short_run;
    return std::min(most, ceil_divide(&along == &pool.windows.y() ? middle_run : short_run, along.stride));
  }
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
  if (!where.forced && x.window <= x.stride) return decline("the windows do not overlap");
  pool.use_vendor_instructions();
  const bundle_size bundle = bundle_for(pool);
  const std::int64_t rows = y.output == 1 ? 1 : run_along(y, pool, bundle),
                     columns = run_along(x, pool, bundle);
  if (capped_product(y.span(rows), z.window) > longest_pool_span || x.span(columns) > longest_pool_span ||
      x.pad_begin > longest_pool_span) {
    return decline("the window is too large for an item's registers");
  }

  // A tile has about one input column for each item. It is at least three windows wide, or most of its
  // columns would be read by its neighbours too.
  const bool features_inside = task.input().layout.innermost().along == axis::f;
  const bool stores_rows = features_inside && task.output().layout.innermost().along == axis::f &&
                           (bundle.width > 1 || pool.stored_features() * size_of(task.output().type) >=
                                                    where.profile().sector_bytes);
  const bool is_large = (features_inside || x.span() < wide_span) == (where.variant < 3);
  const std::int64_t items = std::min(is_large ? where.profile().large_group : where.profile().small_group,
                                      where.device.maximum_group_size);
  // Where features are innermost, a tile takes at least a sector of each pixel, or a whole block.
  const std::int64_t all_bundles = pool.stored_features() / bundle.width, block = pool.from[axis::f].block;
  const std::int64_t sector =
      std::min(where.profile().sector_bytes / std::min(pool.input_bytes(), bundle.width > 1 ? 4 : 2),
               block > 1 ? block : size_limit);
  const std::int64_t fewest = features_inside ? balanced(all_bundles, sector / bundle.width) : 1;
  const std::int64_t room = std::max(items / fewest, 3 * x.span());
  const std::int64_t outputs =
      x.input <= room && x.output <= room ? x.output : balanced(x.output, (room - x.span()) / x.stride + 1);
  const std::int64_t inputs = std::clamp<std::int64_t>(x.input, 1, x.span(outputs));
  // Where a team's items take different bundles, the pitch deals the banks out between those.
  const auto pitch_of = [&](std::int64_t tile_columns) {
    const std::int64_t size = tile_columns * (rows | 1), banks = 128 / bundle.bytes,
                       shift = ceil_divide(banks, fewest);
    return features_inside ? round_up(size - shift, banks) + shift : size;
  };
  const std::int64_t input_pitch = pitch_of(inputs),
                     output_pitch = stores_rows ? 0 : pitch_of(round_up(outputs, columns));
  const std::int64_t most_bundles = pool.usable_local_bytes() / ((input_pitch + output_pitch) * bundle.bytes);
  const std::int64_t wanted =
      std::max<std::int64_t>(items / (fewest * std::max(inputs, outputs)), 1) * fewest;
  const std::int64_t bundles =
      most_bundles < fewest
          ? balanced(all_bundles, most_bundles)
          : balanced(ceil_divide(all_bundles, fewest), std::min(wanted, most_bundles) / fewest) * fewest;

  const auto items_for = [&](std::int64_t tile_columns) {
    return kernel::pool_step_items{.inner = features_inside ? bundles : tile_columns,
                                   .count = bundles * tile_columns};
  };
  const std::int64_t group_size = std::min(items, round_up(bundles * std::max(inputs, outputs), team_size));
  walk order(pool.stored, {1, bundles * bundle.width, 1, 1, rows, outputs});
  order.through(task.output().layout);
  start_columns(pool, rows, bundle.width)
      .constants(order.constants())
      .constants(constants{.columns = columns, .column_span = x.span(columns), .stores_rows = stores_rows})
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
                   .bundles = bundles,
                   .input_columns = inputs,
                   .output_columns = outputs,
                   .input_pitch = input_pitch,
                   .output_pitch = output_pitch},
          .pooled_down = local_bytes(bundles * input_pitch * bundle.bytes),
          .pooled = local_bytes(std::max<std::int64_t>(bundles * output_pitch, 1) * bundle.bytes)});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
