// The GPU kernels for sliding windows, whose sizes are build options.
#pragma once

#include <algorithm>

#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

/// See kernels/pool/loads.cl and sliding.cl.
struct sliding_constants {
  TENSLET_CONSTANTS(window_z, stride_z, dilation_z, window_y, stride_y, dilation_y, window_x, stride_x,
                    dilation_x, width, rows);
};

inline sliding_constants sliding_constants_of(const pool_geometry& windows, std::int64_t width,
                                              std::int64_t rows) {
  const auto& [z, y, x] = windows.axes;
  return {z.window, z.stride, z.dilation, y.window, y.stride, y.dilation,
          x.window, x.stride, x.dilation, width,    rows};
}

/// An item keeps a bit for each position that it spans.
inline constexpr std::int64_t longest_span = 63;

/// Of two run lengths, the one that covers an axis with less work. Each run costs its span, and a start.
constexpr std::int64_t cheaper_run(const pool_axis& along, std::int64_t shorter, std::int64_t longer) {
  const auto work = [&](std::int64_t run) {
    return capped_product(ceil_divide(along.output, run), span_of(along, run) + run + 6);
  };
  return work(longer) < work(shorter) ? longer : shorter;
}

/// Starts a launch of `kernel`, whose items or groups each take `rows` windows of `width` adjacent elements.
inline positional_builder start_sliding(pool_launch& pool, const target& where, std::string_view kernel,
                                        std::string_view source, walk& order, std::int64_t width,
                                        std::int64_t rows) {
  pool.use_vendor_instructions(where);
  positional_builder builder =
      pool.start(kernel, {sources::common_walk, sources::pool_loads, sources::pool_sliding, source});
  builder.walks(order.through(pool.task.output().layout))
      .constants(sliding_constants_of(pool.windows, width, rows));
  return builder;
}

/// See kernels/pool/folds.cl.
struct pool_folds : kernel_defaults {
  static constexpr std::string_view name = "pool_folds";
  static constexpr suits devices = suits::gpus;
  static constexpr int variants = 3;

  /// Wider elements reach the limit with a load for each.
  static constexpr std::string_view refusal(const signature& tags) {
    const bool planar =
        tags.input.layout.innermost() == level(axis::x) && tags.output.layout.innermost() == level(axis::x);
    return planar && tags.input.bytes() <= 2 ? "" : "needs planes of 8- or 16-bit elements";
  }

  static constexpr tiling tiling_for(const signature& tags) { return {16 / tags.input.bytes()}; }

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    if (!definition.slides() || definition.has_argmax())
      return decline("needs a sliding window, and no argmax");
    pool_launch pool(definition, task);
    const auto& [z, y, x] = pool.windows.axes;
    const std::int64_t width = where.tiling.vector_width, folds = width / x.window;
    if (x.stride != x.window || x.span() != x.window || x.pad_begin > 0 || x.output * x.window > x.input ||
        folds * x.window != width)
      return decline("the windows do not tile a load");
    if (x.output % folds != 0 || !runs_are_aligned(task.input(), width) ||
        !runs_are_aligned(task.output(), folds))
      return decline("rows are not aligned to ", width, " elements");
    const std::int64_t rows = (where.variant == 0   ? 1
                               : where.variant == 1 ? 2
                                                    : 4) *
                              (z.window * y.window < 4 ? 2 : 1);
    if (span_of(y, rows) > 16 || z.window > 4)
      return decline("the window is too large for an item's registers");

    walk order(pool.stored, line_along(axis::x, folds, line_along(axis::y, rows)));
    positional_builder builder = start_sliding(pool, where, name, sources::pool_folds, order, width, rows);
    builder.fuse(task).items(order.count(), 128).finish();
    return std::move(pool.steps);
  }
};

/// See kernels/pool/columns.cl.
struct pool_columns : strided_pool_kernel {
  static constexpr std::string_view name = "pool_columns";
  static constexpr suits devices = suits::gpus;
  static constexpr int variants = 6;

  static constexpr tiling tiling_for(const signature& tags) { return {feature_run(tags)}; }

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    pool_launch pool(definition, task);
    if (!definition.slides()) return decline("needs a window that does not follow the extents");
    const auto& [z, y, x] = pool.windows.axes;
    pool.options.argmax = definition.has_argmax();
    if (pool.options.argmax && !packs_positions(pool))
      return decline("cannot keep a value and its position in 64 bits, or the argmax has other block tails");

    // Large windows share more rows, and make room for those by taking fewer features.
    const bool overlaps_much = y.window > 2 * y.stride + 1;
    std::int64_t width = where.tiling.vector_width;
    if (width > 4 && overlaps_much == (where.variant < 3)) width /= 2;
    if (pool.options.argmax || !pool.has_feature_runs(width)) width = 1;
    std::int64_t rows = best_rows(pool, width, overlaps_much);
    rows = where.variant % 3 == 0 ? rows : where.variant % 3 == 1 ? rows / 2 : rows * 3 / 2;
    if (2 * y.output <= rows) rows = ceil_divide(rows, 4);
    const auto fits = [&, &z = z, &y = y, &x = x] {
      return span_of(y, rows) <= longest_span &&
             capped_product(span_of(y, rows), z.window * x.window) <= most_loads;
    };
    while (rows > 1 && !fits()) --rows;
    if (!fits()) return decline("the window is too large for an item's registers");
    const bool reloads = width == 1 ? x.window > 3 && x.window > 2 * x.stride : x.window > 7 * x.stride;
    if (!where.forced && !pool.options.argmax && reloads) return decline("would load each element too often");

    walk order(pool.stored, line_along(axis::f, width, line_along(axis::y, rows)));
    positional_builder builder = start_sliding(pool, where, name, sources::pool_columns, order, width, rows);
    if (pool.options.argmax) builder.tensor("argmax", output_buffer(1), task.outputs[1]);
    builder.fuse(task).items(order.count(), 128).finish();
    return std::move(pool.steps);
  }

private:
  static constexpr std::int64_t most_loads = 128;

  /// Enough to keep many loads in flight and to share the overlap, but not to run out of registers.
  static std::int64_t best_rows(const pool_launch& pool, std::int64_t width, bool overlaps_much) {
    const pool_axis& y = pool.windows.axes[1];
    if (width > 1) return overlaps_much ? 6 : pool.input_bytes() == 1 ? 4 : y.stride == 1 ? 3 : 2;
    if (y.stride == 1) return cheaper_run(y, 7, 12);
    if (pool.input_bytes() > 2) return 2;
    return pool.input_bytes() == 2 && y.stride > 2 ? 3 : cheaper_run(y, 4, 7);
  }

  static bool packs_positions(const pool_launch& pool) {
    const auto& [z, y, x] = pool.windows.axes;
    return pool.input_bytes() < 8 && pool.task.input().type != data_type::u32 &&
           z.input * y.input * x.input <= INT32_MAX &&
           addressing(pool.task.outputs[1]).stored_extents() == pool.stored;
  }
};

/// See kernels/pool/separable.cl.
struct pool_separable : strided_pool_kernel {
  static constexpr std::string_view name = "pool_separable";
  static constexpr suits devices = suits::gpus;
  static constexpr int variants = 6;

  struct constants {
    TENSLET_CONSTANTS(columns);
  };

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    pool_launch pool(definition, task);
    if (!definition.slides() || definition.has_argmax())
      return decline("needs a sliding window, and no argmax");
    const auto& [z, y, x] = pool.windows.axes;
    const auto run_along = [&](const pool_axis& along) {
      const std::int64_t shorter = ceil_divide(where.variant % 3 == 2 ? 14 : 8, along.stride),
                         longer = ceil_divide(where.variant % 3 == 0 ? 20 : 14, along.stride);
      return span_of(along, longer) * z.window <= longest_span ? cheaper_run(along, shorter, longer)
                                                               : shorter;
    };
    const std::int64_t rows = y.output == 1 ? 1 : run_along(y), columns = run_along(x);
    if (capped_product(span_of(y, rows), z.window) > longest_span || span_of(x, columns) > longest_span ||
        x.pad_begin > longest_span) {
      return decline("the window is too large for an item's registers");
    }
    if (!where.forced && x.window <= x.stride) return decline("the windows do not overlap");

    // A tile has about one input column for each item, but never so few of a feature that its edges dominate.
    const bool features_inside = task.input().layout.innermost().along == axis::f;
    const bool more_items = (features_inside || x.span() < 10) == (where.variant < 3);
    const std::int64_t items =
        std::min<std::int64_t>(more_items ? 256 : 128, where.device.maximum_group_size);
    const std::int64_t all_features = pool.stored[slot(axis::f)];
    std::int64_t features =
        features_inside ? balanced(all_features, 32 / std::min(pool.input_bytes(), 2)) : 1;
    const std::int64_t room = std::max(items / features, 3 * x.span());
    const std::int64_t outputs =
        x.input <= room && x.output <= room ? x.output : balanced(x.output, (room - x.span()) / x.stride + 1);
    const std::int64_t inputs = std::clamp<std::int64_t>(x.input, 1, span_of(x, outputs));
    if (!features_inside) features = balanced(all_features, items / std::max(inputs, outputs));
    const std::int64_t spread = features_inside ? 1 : 0;  // An odd pitch spreads features over the banks.
    const std::int64_t input_pitch = inputs * (rows | 1) | spread,
                       output_pitch = round_up(outputs, columns) * (rows | 1) | spread;
    const std::int64_t most_features =
        (where.device.local_memory_bytes - 64) / ((input_pitch + output_pitch) * pool.partial_bytes());
    features = balanced(all_features, std::min(features, most_features));

    indices tile;
    for (const std::int64_t count : {inputs, outputs}) {
      append_divider(tile, features_inside ? features : count);
      tile.push_back(features * count);
    }
    append_divider(tile, features);
    tile.insert(tile.end(), {inputs, outputs, input_pitch, output_pitch});

    walk order(pool.stored, {1, features, 1, 1, rows, outputs});
    positional_builder builder = start_sliding(pool, where, name, sources::pool_separable, order, 1, rows);
    builder.constants(constants{columns})
        .numbers("tile_shape", "tile", tile)
        .local_memory("local partial*", "narrow", features * input_pitch * pool.partial_bytes())
        .local_memory("local partial*", "whole", features * output_pitch * pool.partial_bytes())
        .fuse(task)
        .groups(order.count(), std::min(items, round_up(features * std::max(inputs, outputs), 32)))
        .finish();
    return std::move(pool.steps);
  }
};

}  // namespace tenslet::detail
