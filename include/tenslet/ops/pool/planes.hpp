// The GPU kernels that stage stretches of packed planes in local memory. See kernels/pool/stretches.cl.
#pragma once

#include <algorithm>
#include <vector>

#include <tenslet/core/layouts.hpp>
#include <tenslet/core/view.hpp>
#include <tenslet/ops/pool/sliding.hpp>
#include <tenslet/plan/read_ahead.hpp>

namespace tenslet::detail {

struct staging_pool_kernel : kernel_defaults {
  static constexpr suits devices = suits::gpus;

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout == bfyx::value && tags.output.layout == bfyx::value ? ""
                                                                                 : "needs bfyx on both sides";
  }

protected:
  /// Keeps positions in a plane within an int.
  static constexpr std::int64_t longest_axis = 32768;

  /// Room for `elements`, wherever in a chunk they start.
  static std::int64_t stage_bytes(std::int64_t elements, data_type type) {
    return round_up(capped_product(elements, size_of(type)), 16) + 16;
  }
};

/// See kernels/pool/planes.cl.
struct pool_planes : staging_pool_kernel {
  static constexpr std::string_view name = "pool_planes";
  static constexpr int variants = 2;

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    if (!definition.slides() || definition.has_argmax())
      return decline("needs a sliding window, and no argmax");
    if (!is_packed(task.input()) || !is_packed(task.output())) return decline("needs packed planes");
    pool_launch pool(definition, task);
    const pool_axis &y = pool.windows.axes[1], &x = pool.windows.axes[2];
    if (std::max({y.input, x.input, y.output, x.output, y.span(), x.span(), y.stride, x.stride}) >
        longest_axis)
      return decline("the planes are too large");
    const std::int64_t run = run_for(y, x);
    if (run == 0) return decline("the planes are too small");
    for (const pool_axis& along : {y, x}) {
      if (span_of(along, run) > longest_span)
        return decline("the window is too large for an item's registers");
      if (std::max(along.pad_begin, along.overhang()) > along.span() / 2)
        return decline("the windows reach far into the pads");
    }
    if (!where.forced && (x.window < 3 || x.stride * y.stride > 1))
      return decline("the windows overlap too little");
    if (!where.forced && x.input * pool.input_bytes() % (pool.input_bytes() > 2 ? 16 : 32) == 0)
      return decline("aligned rows would meet in the banks of local memory");

    const plane_tile tile = tile_for(pool, where, run);
    if (tile.runs_down == 0) return decline("the rows are too long");
    const std::int64_t features = task.input().extents[1], all_planes = task.input().extents[0] * features;
    indices words;
    for (const std::int64_t divisor : {tile.bands, tile.input_rows, x.output, tile.runs_down, features})
      append_divider(words, divisor);
    words.insert(words.end(), {tile.planes, all_planes, ceil_divide(x.output, run), pool.from.buffer_size()});

    pool.use_vendor_instructions(where);
    const std::int64_t groups = tile.bands * ceil_divide(all_planes, tile.planes);
    pool.start(name, {sources::common_read_ahead, sources::pool_loads, sources::pool_sliding,
                      sources::pool_stretches, sources::pool_planes})
        .constants(sliding_constants_of(pool.windows, 1, run))
        .numbers("plane_tile", "tile", words)
        .local_memory("local uint4*", "stage", tile.stage_bytes)
        .local_memory("local partial*", "lines", tile.line_bytes)
        .numbers("input_stream", "stream", flattened(input_stream(task, where, groups).argument(true)))
        .fuse(task)
        .groups(groups, round_up(tile.items, 32))
        .finish();
    return std::move(pool.steps);
  }

private:
  /// Whole planes; or, if there are several bands, `runs_down` runs of one.
  struct plane_tile {
    std::int64_t planes = 0, runs_down = 0, bands = 0, input_rows = 0, items = 0, stage_bytes = 0,
                 line_bytes = 0;
  };

  /// The length of run that repeats the least work, or 0 if none fits. Shorter ones would not repay an item's
  /// start.
  static std::int64_t run_for(const pool_axis& y, const pool_axis& x) {
    std::int64_t best = 0, least = size_limit;
    // Wide windows keep to one length, since pool_separable has several programs for them already.
    for (std::int64_t run = x.window > 3 ? 20 : 16; run <= 20; run += 2) {
      const std::int64_t work =
          (ceil_divide(y.output, run) * x.output + ceil_divide(x.output, run) * y.input) *
          (span_of(x, run) + 8);
      if (run <= std::min(y.output, x.output) && work < least) best = run, least = work;
    }
    return best;
  }

  static plane_tile tile_of(const pool_launch& pool, std::int64_t run, std::int64_t planes,
                            std::int64_t runs_down) {
    const pool_axis &y = pool.windows.axes[1], &x = pool.windows.axes[2];
    const std::int64_t bands = ceil_divide(y.output, runs_down * run);
    const std::int64_t input_rows = bands == 1 ? planes * y.input : span_of(y, runs_down * run);
    const std::int64_t output_rows = bands == 1 ? planes * y.output : runs_down * run;
    const std::int64_t lines = input_rows * ceil_divide(x.output, run);
    return {planes,
            runs_down,
            bands,
            input_rows,
            std::max(lines, planes * runs_down * x.output),
            std::max(stage_bytes(input_rows * x.input, pool.task.input().type),
                     stage_bytes(output_rows * x.output, pool.task.output().type)),
            lines * (run | 1) * pool.partial_bytes()};
  }

  /// The largest that a group can take. Planes of a few items each do better in smaller groups.
  static plane_tile tile_for(const pool_launch& pool, const target& where, std::int64_t run) {
    const std::int64_t all_runs = ceil_divide(pool.windows.axes[1].output, run);
    const bool is_small = (tile_of(pool, run, 1, all_runs).items <= 48) == (where.variant == 0);
    const std::int64_t items =
        std::min<std::int64_t>(is_small ? 128 : 256, where.device.maximum_group_size / 32 * 32);
    const auto fits = [&](const plane_tile& tile) {
      return tile.items <= items &&
             tile.stage_bytes + tile.line_bytes <= where.device.local_memory_bytes - 64;
    };
    for (std::int64_t planes = items / run; planes > 0; --planes) {
      if (const plane_tile whole = tile_of(pool, run, planes, all_runs); fits(whole)) return whole;
    }
    for (std::int64_t runs = std::min(all_runs - 1, items / run); runs > 0; --runs) {
      if (fits(tile_of(pool, run, 1, runs))) return tile_of(pool, run, 1, balanced(all_runs, runs));
    }
    return {};
  }
};

/// See kernels/pool/cells.cl.
struct pool_cells : staging_pool_kernel {
  static constexpr std::string_view name = "pool_cells";
  static constexpr int variants = 2;

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    pool_launch pool(definition, task);
    const pool_axis &y = pool.windows.axes[1], &x = pool.windows.axes[2];
    if (definition.slides() || definition.has_argmax() || y.output * x.output == 1)
      return decline("is for several adaptive windows, without argmax");
    if (!is_packed(task.input()) || y.input * x.input == 0) return decline("needs packed planes");
    if (std::max({y.input, x.input, y.output, x.output}) > longest_axis)
      return decline("the planes are too large");

    // A group's windows may start at the end of one row of windows, and end at the start of another.
    const auto bytes_for = [&](std::int64_t items) {
      return stage_bytes(span_of_cells(y, ceil_divide(items - 1, x.output) + 1) * x.input, task.input().type);
    };
    const std::int64_t room = std::min<std::int64_t>(where.device.local_memory_bytes - 64, 40960);
    std::int64_t items =
        std::min<std::int64_t>(where.variant == 0 ? 128 : 256, where.device.maximum_group_size);
    if (bytes_for(items) > room) items /= 2;
    if (items < 32 || bytes_for(items) > room)
      return decline("the rows under a group's windows pass local memory");

    std::vector<std::int32_t> table;
    for (const pool_axis& along : {y, x}) {
      for (std::int64_t each = 0; each < along.output; ++each) {
        table.push_back(static_cast<std::int32_t>(each * along.input / along.output));
        table.push_back(static_cast<std::int32_t>(ceil_divide((each + 1) * along.input, along.output)));
      }
    }
    const std::int64_t windows = element_count(task.output().extents);
    indices grid;
    for (const std::int64_t divisor : {x.output, y.output, task.input().extents[1]})
      append_divider(grid, divisor);
    grid.insert(grid.end(), {windows, pool.from.buffer_size()});

    pool.use_vendor_instructions(where);
    pool.start(name, {sources::pool_stretches, sources::pool_cells})
        .numbers("cell_grid", "grid", grid)
        .buffer("table", pool.steps.add_table(table))
        .local_memory("local uint4*", "stage", bytes_for(items))
        .fuse(task)
        .groups(ceil_divide(windows, items), items)
        .finish();
    return std::move(pool.steps);
  }

private:
  /// The most positions under `count` adjacent windows, which may go on into the next plane.
  static std::int64_t span_of_cells(const pool_axis& along, std::int64_t count) {
    return ceil_divide(count * along.input, along.output) + 1;
  }
};

}  // namespace tenslet::detail
