// Plans kernels/pool/gpu/planes.cl.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/pool/gpu/planes_arguments.hpp>
#include <tenslet/ops/pool/gpu/column.hpp>
#include <tenslet/ops/pool/gpu/stage.hpp>
#include <tenslet/ops/pool/kernels.hpp>
#include <tenslet/plan/banks.hpp>

namespace tenslet::detail {
namespace for_pool_planes {

struct constants {
  TENSLET_CONSTANTS(channels, columns, column_span, full_windows, margin);
};

inline constexpr std::int64_t most_channels = 4;
/// What a cell may hold: the partial results of its rows, and the words that it loads.
inline constexpr std::int64_t most_partials = 112, most_loads = 192;

/// For one item.
inline constexpr std::int64_t most_cells = 4;
/// If windows lie this many bytes apart, narrow cells suffice to share the words of a row.
inline constexpr std::int64_t wide_step = 6;

/// A cell's size, and the tile that a group makes of such cells.
struct tile_plan {
  std::int64_t columns = 0, rows = 0;
  /// The cells of a layer along x and y, and the rows of cells in a tile.
  std::int64_t across = 0, down = 0, tile_rows = 0;
  std::int64_t margin_bytes = 0, input_bytes = 0, output_bytes = 0;
};

/// The most input positions that `count` adjacent cells of `windows` windows cover, wherever they start, if
/// the axis is laid end to end with those of the next planes.
constexpr std::int64_t reach(const pool_axis& along, std::int64_t windows, std::int64_t count) {
  const std::int64_t cells = ceil_divide(along.output, windows), step = windows * along.stride;
  const std::int64_t rest = (count - 1) % cells,
                     unused = std::max<std::int64_t>(along.input - cells * step, 0);
  return (count - 1) / cells * along.input + rest * step + (rest > 0 ? unused : 0) +
         std::min(along.span(windows), cells == 1 ? along.input : size_limit);
}

/// The bank turns of a team, on average, when each item accesses its cell's corner in a stage.
inline double corner_turns(const tile_plan& tile, std::int64_t x_bytes, std::int64_t y_bytes,
                           std::int64_t layer_bytes) {
  constexpr int samples = 4;
  std::int64_t turns = 0, cell = 0;
  for (int sample = 0; sample < samples; ++sample) {
    team_access offsets{};
    for (std::int64_t& offset : offsets) {
      const std::int64_t row = cell / tile.across;
      offset = cell % tile.across * x_bytes + row % tile.down * y_bytes + row / tile.down * layer_bytes;
      cell = (cell + 1) % (tile.across * tile.tile_rows);
    }
    turns += bank_turns(offsets);
  }
  return static_cast<double>(turns) / samples;
}

/// The most words that a cell loads from one input row.
inline std::int64_t line_words(const pool_launch& pool, std::int64_t channels, std::int64_t columns) {
  return pool.windows.x().span(columns) * channels * pool.input_bytes() / 4 + 2;
}

/// The largest tile of such cells whose stages fit into `room` bytes. It has no rows if there is none.
inline tile_plan largest_tile(const pool_launch& pool, std::int64_t channels, std::int64_t columns,
                              std::int64_t rows, std::int64_t items, std::int64_t room) {
  const pool_axis &z = pool.windows.z(), &y = pool.windows.y(), &x = pool.windows.x();
  const std::int64_t words = line_words(pool, channels, columns);
  if (y.span(rows) > longest_pool_span || y.span(rows) * columns * channels > most_partials ||
      y.span(rows) * z.window * words > most_loads)
    return {};
  tile_plan made{columns, rows, ceil_divide(x.output, columns), ceil_divide(y.output, rows)};
  made.margin_bytes = round_up(4 * words, 16);

  // A tile is made of rows of cells or, if the windows reach across layers or skip some, of whole layers.
  const bool has_depth = z.span() > 1 || z.stride > 1 || z.output != z.input;
  const std::int64_t unit = has_depth ? made.down : 1;
  const pool_axis output_rows{{.input = y.output, .output = y.output}};
  const auto fits = [&](std::int64_t units) {
    made.tile_rows = units * unit;
    const std::int64_t input_rows = has_depth ? reach(z, 1, units) * y.input : reach(y, rows, units);
    made.input_bytes =
        stretch_stage_bytes(input_rows * x.input * channels, pool.task.input().type) + 2 * made.margin_bytes;
    made.output_bytes = stretch_stage_bytes(reach(output_rows, rows, made.tile_rows) * x.output * channels,
                                            pool.task.output().type);
    return made.input_bytes + made.output_bytes <= room;
  };
  // Items take several cells each if there is room, since a tile is costly to start.
  const auto units_for = [&](std::int64_t cells) {
    return std::max<std::int64_t>(cells * items / (unit * made.across), 1);
  };
  std::int64_t cells = most_cells;
  while (cells > 1 && !fits(units_for(cells))) --cells;
  std::int64_t units = units_for(cells);
  while (units > 0 && !fits(units)) --units;
  return units > 0 ? made : tile_plan{};
}

/// A guess at the cycles that a compute unit spends on one layer of the output. It runs about three
/// instructions of a team in a cycle, and about half of the bank turns hide behind those.
inline double cost_of(const pool_launch& pool, std::int64_t channels, const tile_plan& tile,
                      std::int64_t items) {
  constexpr std::int64_t cell_instructions = 150;
  constexpr double starting_cycles = 80, staged_bytes_in_cycle = 64;
  const auto& [z, y, x] = pool.windows.axes;
  const std::int64_t pixel = channels * pool.input_bytes(),
                     output_pixel = channels * size_of(pool.task.output().type);
  const std::int64_t words = line_words(pool, channels, tile.columns), lines = y.span(tile.rows) * z.window;
  const std::int64_t outputs = tile.rows * tile.columns * channels;

  // Bytes are summed a word at a time, and integers are combined three at a time.
  const std::int64_t combinations =
      tile.columns * std::min(x.window - 1, 3 * x.stride) / (is_float(pool.task.input().type) ? 1 : 2);
  const std::int64_t along_x = !pool.is_maximum() && pool.input_bytes() == 1
                                   ? tile.columns * channels * (x.window * channels + 6) / 4
                                   : channels * (x.span(tile.columns) + combinations);
  const auto instructions = static_cast<double>(cell_instructions + lines * (3 * words + along_x) +
                                                outputs * (pool.is_maximum() ? 5 : 10));
  const double load_turns =
      corner_turns(tile, tile.columns * x.stride * pixel, tile.rows * y.stride * x.input * pixel,
                   z.stride * y.input * x.input * pixel);
  const double store_turns =
      corner_turns(tile, tile.columns * output_pixel, tile.rows * x.output * output_pixel,
                   y.output * x.output * output_pixel);
  const double turns =
      static_cast<double>(lines * (words - 1)) * load_turns + static_cast<double>(outputs) * store_turns;

  const std::int64_t teams = ceil_divide(tile.tile_rows * tile.across, team_size),
                     group_teams = std::min(teams, items / team_size);
  const double cycles = starting_cycles * static_cast<double>(group_teams) +
                        static_cast<double>(tile.input_bytes) / staged_bytes_in_cycle +
                        static_cast<double>(teams) * (instructions / 3 + turns / 2);
  return cycles * static_cast<double>(tile.down) / static_cast<double>(tile.tile_rows);
}

/// Each size of cell is a program, so few are tried. The closer the windows are, the more of them share a
/// row's words.
inline tile_plan cheapest_tile(const pool_launch& pool, std::int64_t channels, std::int64_t items,
                               std::int64_t room) {
  using widths = std::vector<std::int64_t>;
  const std::int64_t step = pool.windows.x().stride * channels * pool.input_bytes();
  tile_plan best;
  double least = HUGE_VAL;
  for (const std::int64_t columns : step >= wide_step                        ? widths{1, 2, 3}
                                    : pool.windows.x().stride * channels > 1 ? widths{3, 4}
                                                                             : widths{4, 6, 8}) {
    for (const std::int64_t rows : {2, 4, 7, 9, 12}) {
      const tile_plan made = largest_tile(pool, channels, columns, rows, items, room);
      if (made.rows == 0) continue;
      if (const double cost = cost_of(pool, channels, made, items); cost < least) best = made, least = cost;
    }
  }
  return best;
}

/// Whether all windows count the same number of taps. A maximum counts none.
inline bool has_full_windows(const pool_launch& pool) {
  const bool counts_pads = pool.definition.mode() == static_cast<int>(pooling::average);
  const auto is_full = [&](const pool_axis& along) {
    return counts_pads ? along.overhang() <= along.pad_end : along.pad_begin == 0 && along.overhang() <= 0;
  };
  return pool.is_maximum() || std::all_of(pool.windows.axes.begin(), pool.windows.axes.end(), is_full);
}

}  // namespace for_pool_planes

/// Variant 1 halves the group and its stages.
TENSLET_INLINE planning pool_planes::plan(const problem& task, const target& where) {
  using namespace for_pool_planes;
  pool_launch pool(task, where);
  if (!pool.slides_without_argmax()) return decline("needs a sliding window, and no argmax");
  if (!is_packed(task.input()) || !is_packed(task.output())) return decline("needs packed planes");
  const std::int64_t features = task.input().extents[1],
                     channels = task.input().layout.innermost().along == axis::f ? features : 1;
  if (channels > most_channels) return decline("too many features are interleaved");
  const auto& [z, y, x] = pool.windows.axes;
  for (const pool_axis& along : pool.windows.axes) {
    if (std::max({along.input, along.output, along.span(), along.stride}) > longest_staged_axis)
      return decline("the planes are too large");
    if (along.input == 0 || std::max(along.pad_begin, along.overhang()) >= along.span())
      return decline("a window lies in the pads");
  }
  if (y.input * x.input > INT32_MAX / 64 / z.input) return decline("the planes are too large");
  if (!where.forced && !pool.is_large()) return decline("the tensor is small");

  const std::int64_t group = where.profile().small_group >> where.variant;
  const std::int64_t items = std::min(group, where.device.maximum_group_size / team_size * team_size);
  const std::int64_t room =
      std::min(where.profile().most_stage_bytes >> where.variant, pool.usable_local_bytes());
  const tile_plan tile = cheapest_tile(pool, channels, items, room);
  if (tile.rows == 0)
    return decline("a row of cells is too large for local memory, or a window for the registers");

  const std::int64_t all_rows = task.input().extents[0] * (features / channels) * z.output * tile.down;
  const std::int64_t groups = ceil_divide(all_rows, tile.tile_rows), cells = tile.tile_rows * tile.across;
  start_columns(pool, tile.rows, 1)
      .constants(constants{.channels = channels,
                           .columns = tile.columns,
                           .column_span = x.span(tile.columns),
                           .full_windows = has_full_windows(pool),
                           .margin = tile.margin_bytes / 16})
      .groups(groups, round_up(balanced(cells, items), team_size))
      .finish(kernel::pool_planes_arguments{.input = input_buffer(),
                                            .output = output_buffer(),
                                            .windows = pool.windows_argument(),
                                            .input_origin = pool.from.origin(),
                                            .output_origin = pool.to.origin(),
                                            .input_size = pool.from.buffer_size(),
                                            .cells = {.across = tile.across,
                                                      .down = tile.down,
                                                      .layers = z.output,
                                                      .features = features / channels,
                                                      .tile_rows = tile.tile_rows,
                                                      .all_rows = all_rows},
                                            .input_stage = local_bytes(tile.input_bytes),
                                            .output_stage = local_bytes(tile.output_bytes)});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
