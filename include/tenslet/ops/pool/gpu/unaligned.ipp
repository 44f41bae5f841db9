// Plans kernels/pool/gpu/unaligned.cl.
#pragma once

#include <algorithm>

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/pool/gpu/unaligned_arguments.hpp>
#include <tenslet/ops/pool/gpu/column.hpp>
#include <tenslet/ops/pool/gpu/stage.hpp>
#include <tenslet/ops/pool/kernels.hpp>
#include <tenslet/plan/read_ahead.hpp>

namespace tenslet::detail {
namespace for_pool_unaligned {

struct constants {
  TENSLET_CONSTANTS(span_y, span_x, column_span);
};

/// Planes that need at most this many items do better in small groups.
inline constexpr std::int64_t small_plane_items = 48;
/// The windows in an item's run. Shorter runs would not repay its start, which costs as much as `start_cost`
/// inputs.
inline constexpr std::int64_t shortest_run = 16, longest_run = 20, start_cost = 8;

/// Rows that are a multiple of this many bytes long count as aligned.
constexpr int row_alignment(int element_bytes) { return element_bytes > 2 ? 16 : 32; }

/// Long runs gain more than words do if a window is wide, except that a word of bytes is summed by one
/// instruction. They also gain on the smallest window of 16-bit elements, unless rows meet in the banks.
inline bool is_better_in_words(const pool_launch& pool) {
  constexpr std::int64_t smallest_window = 3, wide_window = 8;
  const pool_axis& x = pool.windows.x();
  if (!pool.is_large() || pool.input_bytes() > 2) return false;
  if (pool.input_bytes() == 1) return x.window < wide_window || !pool.is_maximum();
  return x.window < wide_window && (x.window > smallest_window || x.input % 8 == 0);
}

/// Whole planes or, if there are several `bands`, `runs_down` runs of one plane.
struct tile_size {
  std::int64_t planes = 0, runs_down = 0, bands = 0, input_rows = 0;
  /// What a group needs for it.
  std::int64_t items = 0, stage_bytes = 0, line_bytes = 0;
};

/// The length of run that repeats the least work, or 0 if the planes are smaller than any.
inline std::int64_t run_for(const pool_axis& y, const pool_axis& x) {
  std::int64_t best = 0, least = size_limit;
  // Each length is a program. Wide windows get only one, since pool_overlapping builds several for them.
  for (std::int64_t run = x.window > 3 ? longest_run : shortest_run; run <= longest_run; run += 2) {
    const std::int64_t items = ceil_divide(y.output, run) * x.output + ceil_divide(x.output, run) * y.input;
    const std::int64_t work = items * (x.span(run) + start_cost);
    if (run <= std::min(y.output, x.output) && work < least) best = run, least = work;
  }
  return best;
}

inline tile_size tile_of(const pool_launch& pool, std::int64_t run, std::int64_t planes,
                         std::int64_t runs_down) {
  const pool_axis &y = pool.windows.y(), &x = pool.windows.x();
  const std::int64_t bands = ceil_divide(y.output, runs_down * run);
  const std::int64_t input_rows = bands == 1 ? planes * y.input : y.span(runs_down * run);
  const std::int64_t output_rows = bands == 1 ? planes * y.output : runs_down * run;
  const std::int64_t lines = input_rows * ceil_divide(x.output, run);
  return {.planes = planes,
          .runs_down = runs_down,
          .bands = bands,
          .input_rows = input_rows,
          .items = std::max(lines, planes * runs_down * x.output),
          .stage_bytes = std::max(stretch_stage_bytes(input_rows * x.input, pool.task.input().type),
                                  stretch_stage_bytes(output_rows * x.output, pool.task.output().type)),
          .line_bytes = lines * (run | 1) * pool.partial_bytes()};
}

/// The largest tile that a group can take, or one without runs if there is none.
inline tile_size largest_tile(const pool_launch& pool, std::int64_t run) {
  constexpr std::int64_t team = team_size;
  const std::int64_t all_runs = ceil_divide(pool.windows.y().output, run);
  const bool is_small =
      (tile_of(pool, run, 1, all_runs).items <= small_plane_items) == (pool.where.variant == 0);
  const std::int64_t items =
      std::min(is_small ? pool.where.profile().small_group : pool.where.profile().large_group,
               pool.where.device.maximum_group_size / team * team);
  const auto fits = [&](const tile_size& tile) {
    return tile.items <= items && tile.stage_bytes + tile.line_bytes <= pool.usable_local_bytes();
  };
  for (std::int64_t planes = items / run; planes > 0; --planes) {
    if (const tile_size whole = tile_of(pool, run, planes, all_runs); fits(whole)) return whole;
  }
  for (std::int64_t runs = std::min(all_runs - 1, items / run); runs > 0; --runs) {
    if (fits(tile_of(pool, run, 1, runs))) return tile_of(pool, run, 1, balanced(all_runs, runs));
  }
  return {};
}

}  // namespace for_pool_unaligned

/// Variant 1 takes the other size of group.
TENSLET_INLINE planning pool_unaligned::plan(const problem& task, const target& where) {
  using namespace for_pool_unaligned;
  pool_launch pool(task, where);
  if (!pool.slides_without_argmax()) return decline("needs a sliding window, and no argmax");
  if (!is_packed(task.input()) || !is_packed(task.output())) return decline("needs packed planes");
  const pool_axis &y = pool.windows.y(), &x = pool.windows.x();
  if (std::max({y.input, x.input, y.output, x.output, y.span(), x.span(), y.stride, x.stride}) >
      longest_staged_axis)
    return decline("the planes are too large");
  const std::int64_t run = run_for(y, x);
  if (run == 0) return decline("the planes are too small");
  for (const pool_axis& along : {y, x}) {
    if (along.span(run) > longest_pool_span)
      return decline("the window is too large for an item's registers");
    if (std::max(along.pad_begin, along.overhang()) > along.span() / 2)
      return decline("the windows reach far into the pads");
  }
  if (!where.forced && (x.window < 3 || x.stride * y.stride > 1))
    return decline("the windows overlap too little");
  if (!where.forced && x.input * pool.input_bytes() % row_alignment(pool.input_bytes()) == 0)
    return decline("aligned rows would meet in the banks of local memory");
  if (!where.forced && is_better_in_words(pool))
    return decline("pool_planes is faster, since it loads whole words");
  const tile_size tile = largest_tile(pool, run);
  if (tile.runs_down == 0) return decline("the rows are too long");

  const std::int64_t features = task.input().extents[1], all_planes = task.input().extents[0] * features;
  const std::int64_t groups = tile.bands * ceil_divide(all_planes, tile.planes);
  start_columns(pool, run, 1)
      .constants(constants{.span_y = y.span(), .span_x = x.span(), .column_span = x.span(run)})
      .groups(groups, round_up(tile.items, team_size))
      .finish(kernel::pool_unaligned_arguments{.input = input_buffer(),
                                               .output = output_buffer(),
                                               .input_view = pool.input_view,
                                               .output_view = pool.output_view,
                                               .windows = pool.windows_argument(),
                                               .input_size = pool.from.buffer_size(),
                                               .stream = input_stream(task, where, groups).argument(true),
                                               .tile = {.bands = tile.bands,
                                                        .input_rows = tile.input_rows,
                                                        .columns = x.output,
                                                        .runs_down = tile.runs_down,
                                                        .features = features,
                                                        .planes = tile.planes,
                                                        .all_planes = all_planes,
                                                        .runs_across = ceil_divide(x.output, run)},
                                               .stage = local_bytes(tile.stage_bytes),
                                               .lines = local_bytes(tile.line_bytes)});
  return std::move(pool.steps);
}

}  // namespace tenslet::detail
