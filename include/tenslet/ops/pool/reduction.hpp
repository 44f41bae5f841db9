// The GPU kernel for large windows, and for those whose size follows the extents.
#pragma once

#include <algorithm>
#include <bit>

#include <tenslet/core/view.hpp>
#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

/// See kernels/pool/reduction.cl.
struct pool_reduction : strided_pool_kernel {
  static constexpr std::string_view name = "pool_reduction";
  static constexpr suits devices = suits::gpus;
  static constexpr int variants = 6;

  enum source : int { from_windows, from_planes, from_stage };

  struct constants {
    TENSLET_CONSTANTS(source, width, features, loads);
  };

  static constexpr tiling tiling_for(const signature& tags) { return {feature_run(tags)}; }

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    if (definition.has_argmax()) return decline("finds no argmax");
    pool_launch pool(definition, task);
    const std::int64_t items =
        std::clamp<std::int64_t>(where.device.maximum_group_size, 32, where.variant < 3 ? 128 : 256);
    const constants form = choose_form(pool, where, items);
    const auto& [z, y, x] = pool.windows.axes;

    const std::int64_t runs = ceil_divide(pool.stored[slot(axis::f)], form.features);
    const level inner = task.input().layout.innermost();
    const std::int64_t adjacent = inner.along != axis::f ? 1
                                  : inner.block > 1
                                      ? std::min<std::int64_t>(inner.block / form.features, runs)
                                      : runs;
    const std::int64_t lanes = balanced(adjacent, form.features > 1 ? 32 : items / 2);
    walk order(pool.stored, line_along(axis::f, form.features));
    order.along(axis::f, lanes);
    if (form.source == from_windows) order.through(task.input().layout);
    if (form.source != from_windows) order.along(axis::f).along(axis::b);

    // Items lie side by side across a window; they share its rows only if each still has a few batches of
    // loads.
    const std::int64_t batches = where.variant % 3 == 1                            ? 1
                                 : (where.variant % 3 == 0) == (form.features > 1) ? 4
                                                                                   : 2;
    const std::int64_t loads_down = ceil_divide(y.window, form.source == from_windows ? 1 : form.width);
    const std::int64_t most_slices = items / lanes;
    const bool coalesced = lanes * form.features * pool.input_bytes() >= 32;
    const std::int64_t across =
        balanced(x.window, std::min(most_slices, coalesced || x.window * y.window <= 16
                                                     ? x.window * y.window / (batches * form.loads)
                                                     : x.window));
    const std::int64_t rows_wanted = loads_down * ceil_divide(x.window, across) / (batches * form.loads);
    const std::int64_t least_down = form.source == from_planes ? std::min<std::int64_t>(loads_down, 4) : 1;
    const std::int64_t down = form.source == from_stage
                                  ? stage_slices(pool, items, where)
                                  : std::clamp(std::min(std::max(rows_wanted, least_down), loads_down),
                                               std::int64_t{1}, most_slices / across);
    const std::int64_t slices = across * down, windows = most_slices / slices,
                       tiles = ceil_divide(order.count(), windows * lanes);
    const std::int64_t parts =
        form.source == from_stage
            ? 1
            : std::clamp<std::int64_t>(
                  std::min({where.device.compute_units * 16 * batches * (256 / items) / tiles,
                            rows_wanted / down, loads_down / down}),
                  1, 512);

    indices share;
    for (const std::int64_t divisor : {lanes, slices, across, parts}) append_divider(share, divisor);
    share.insert(share.end(),
                 {down * parts, windows,
                  static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(slices - 1)))});
    const std::int64_t results = order.count() * form.features;
    const buffer_id scratch =
        parts > 1 ? pool.steps.add_scratch(results * parts * pool.partial_bytes()) : output_buffer();

    pool.use_vendor_instructions(where);
    const auto start = [&](std::string_view kernel) {
      positional_builder builder =
          pool.start(kernel, {sources::common_walk, sources::pool_loads, sources::pool_reduction});
      builder.walks(order).constants(form);
      return builder;
    };
    start(name)
        .numbers("sharing", "share", share)
        .buffer("parts", scratch)
        .local_memory("local partial*", "slices",
                      (slices > 1 ? items * form.features : 1) * pool.partial_bytes())
        .local_memory("local uint4*", "stage",
                      form.source == from_stage ? windows * y.input * pool.input_bytes() : 16)
        .fuse(task)
        .groups(tiles * parts, items)
        .finish();
    if (parts > 1)
      start("pool_join")
          .number("count", parts)
          .buffer("parts", scratch)
          .fuse(task)
          .items(results, 32)
          .finish();
    return std::move(pool.steps);
  }

private:
  static constexpr int stage_loads = 7;

  /// The fewest slices, a power of two, with which a group's planes fit its stage.
  static std::int64_t stage_slices(const pool_launch& pool, std::int64_t items, const target& where) {
    const std::int64_t room = std::min(items * stage_loads * 16, where.device.local_memory_bytes / 2);
    const std::int64_t least = ceil_divide(items * pool.windows.axes[1].input * pool.input_bytes(), room);
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least))) *
           (where.variant % 3 == 1 ? 2 : 1);
  }

  /// Planes of whole 16-byte runs need no stage, and would meet in its banks.
  static constants choose_form(pool_launch& pool, const target& where, std::int64_t items) {
    const descriptor& input = pool.task.input();
    const int run = where.tiling.vector_width, widest = 16 / pool.input_bytes();
    const bool has_runs = run > 1 && pool.has_feature_runs(run);
    if (!pool.flatten_whole_window() || input.layout.innermost() != level(axis::x)) {
      return has_runs ? constants{from_windows, run, run, 4}
                      : constants{from_windows, 1, 1, pool.windows.axes[1].window < 8 ? 4 : 8};
    }
    const std::int64_t length = pool.windows.axes[1].input;
    const bool adjacent =
        is_packed(input) && pool.from[axis::f].stride == length && !pool.task.output().layout.is_blocked();
    const bool staged = adjacent && pool.from.origin() % widest == 0 && length % widest != 0 &&
                        std::has_single_bit(static_cast<std::uint64_t>(items)) &&
                        stage_slices(pool, items, where) * 16 <= items;
    return {staged ? from_stage : from_planes, widest, 1, staged ? stage_loads : 4};
  }
};

}  // namespace tenslet::detail
