// Plans kernels/convolution/gpu/tiled.cl.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include <tenslet/kernels/convolution/gpu/tiled_arguments.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/convolution/gpu/costs.hpp>
#include <tenslet/ops/convolution/gpu/join.hpp>
#include <tenslet/ops/convolution/kernels.hpp>
#include <tenslet/ops/convolution/lay_starts.hpp>

namespace tenslet::detail {
namespace for_convolution_tiled {

struct constants {
  TENSLET_CONSTANTS(stages, pending_batches, step_slices, staged_weights, asynchronous, split);
};

static_assert(convolution_tiled::variants == 1 + 2 * portable_choices.size() &&
              matrix_choices.size() == portable_choices.size());

/// The most groups that share one sum.
inline constexpr std::int64_t most_parts = 32;

/// How the kernel gathers its rows.
struct gathering {
  std::int64_t chunk_length, piece_length;
  bool ptx;
  /// Chunks need no conversion and no assembling, so they can go straight to local memory.
  bool asynchronous;
};

inline gathering gathering_for(const convolution_task& task, const target& where, multiplier kind) {
  const bool matrix = kind == multiplier::matrix, ptx = has_matrix_instruction(where);
  const std::int64_t chunk = matrix ? 16 / size_of(task.input.type) : 4, piece = task.piece_length(chunk);
  return {.chunk_length = chunk,
          .piece_length = piece,
          .ptx = ptx,
          .asynchronous = ptx && piece == chunk && (matrix || task.input.type == data_type::f32)};
}

struct schedule {
  tiling_choice choice;
  std::int64_t parts;
  double time;
};

/// The best estimate among the schedules that the variant allows and the device can run.
inline std::optional<schedule> best_schedule(const convolution_task& task, const target& where,
                                             multiplier kind, const gathering& rows) {
  const convolution_geometry& geometry = task.geometry;
  const std::int64_t phases = phase_count(geometry);
  const std::int64_t terms =
      round_up(geometry.group_inputs, rows.piece_length) * ceil_divide(geometry.taps(), phases);
  const product_size size{.pixels = task.phase_pixels(),
                          .features = geometry.group_outputs,
                          .slices = ceil_divide(terms, 4 * rows.chunk_length),
                          .count = geometry.groups * phases};
  const std::int64_t part_limit =
      size.count == 1 ? std::clamp<std::int64_t>(size.slices / 2, 1, most_parts) : 1;

  const auto& choices = kind == multiplier::matrix ? matrix_choices : portable_choices;
  const auto variant = static_cast<std::size_t>(where.variant);
  std::optional<schedule> best;
  for (std::size_t number = 0; number < choices.size(); ++number) {
    tiling_choice choice = choices[number];
    if (!rows.asynchronous) choice.stages = 2;
    if (choice.tile.group_size() > where.device.maximum_group_size ||
        choice.local_bytes(kind) > where.device.local_memory_bytes)
      continue;
    if (!rows.asynchronous && choice.tile.cell_pixels > where.profile().held_pixels && variant == 0) continue;
    for (std::int64_t parts = 1; parts <= part_limit; ++parts) {
      if (variant != 0 && variant != 1 + number + (parts > 1 ? choices.size() : 0)) continue;
      const double time = estimated_time(size, choice, parts, kind, where.device);
      if (!best || time < best->time) best = {.choice = choice, .parts = parts, .time = time};
    }
  }
  return best;
}

inline plan plan_schedule(const convolution_task& task, const target& where, multiplier kind, borders edges,
                          const gathering& rows, const schedule& chosen) {
  const convolution_geometry& geometry = task.geometry;
  const tiling_choice& choice = chosen.choice;
  const product_tile& tile = choice.tile;
  const weights_order order = order_of_tile(task, tile, kind, rows.piece_length, choice.step_slices);
  const piece_tables tables = list_pieces(geometry, task.input, order.format);
  const std::int64_t part_steps = ceil_divide(tables.steps, chosen.parts);
  const std::int64_t parts =
      chosen.parts == 1 || tables.steps == 0 ? 1 : ceil_divide(tables.steps, part_steps);
  const std::int64_t pixel_tiles = ceil_divide(task.phase_pixels(), tile.pixels()),
                     feature_tiles = ceil_divide(geometry.group_outputs, tile.features());

  plan steps;
  const laid_weights laid = lay_weights(steps, task, tables, order);
  lay_starts(steps, task, laid, kind);
  const buffer_id pieces = steps.add_table(tables.reads);

  // The parts of split sums go to scratch memory as they are, and the launch that joins them has the
  // epilogue.
  const bool split = parts > 1;
  convolution_run_constants runs =
      task.run_constants(where.device, rows.piece_length, tile.run_length(kind), geometry.group_outputs);
  descriptor result = task.output;
  buffer_id result_buffer = output_buffer();
  launch_builder builder = split ? launch_builder(steps) : launch_builder(steps, where);
  if (split) {
    result.extents[0] *= parts;
    result = with_features_innermost(task.sum_type(), result.extents, 8);
    result_buffer = steps.add_scratch(buffer_size(result) * size_of(result.type));
    runs.aligned_runs = true;
    builder.declare("input", {task.input.type, task.input.layout})
        .declare("output", {result.type, result.layout})
        .fuse(task.whole.without_epilogue());
  } else {
    task.fuse(builder, steps, task.has_aligned_operands(runs));
  }

  builder.constants(task.sum_constants())
      .constants(task.operand_constants(kind))
      .constants(runs)
      .constants(task.piece_constants(edges, rows.piece_length))
      .constants(tile.constants(4, rows.ptx))
      .constants(constants{.stages = choice.stages,
                           .pending_batches = choice.stages - 2,
                           .step_slices = choice.step_slices,
                           .staged_weights = choice.staged_weights,
                           .asynchronous = rows.asynchronous,
                           .split = split})
      .groups(pixel_tiles * parts * laid.phase_count * geometry.groups * feature_tiles, tile.group_size())
      .fixed_group_size()
      .finish(kernel::convolution_tiled_arguments{.input = input_buffer(),
                                                  .output = result_buffer,
                                                  .input_view = kernel_view(task.input),
                                                  .output_view = kernel_view(result),
                                                  .weights = laid.weights,
                                                  .starts = laid.starts,
                                                  .pieces = pieces,
                                                  .phases = laid.phases,
                                                  .product = task.product_argument(tables),
                                                  .tiles = {.feature_tiles = feature_tiles,
                                                            .groups = geometry.groups,
                                                            .phases = laid.phase_count,
                                                            .parts = parts},
                                                  .part_steps = part_steps,
                                                  .stages = local_array("STAGES")});
  if (split) add_convolution_join(steps, task, where.device, result_buffer, result, parts);
  zero_block_tails(steps, where.device, task.output);
  return steps;
}

inline planning make_plan(const convolution_task& task, const target& where, multiplier kind, borders edges) {
  if (const std::string reason = task.refusal(edges); !reason.empty()) return decline(reason);
  if (const auto reason = multiplier_refusal(task, where, kind); !reason.empty()) return decline(reason);
  if (!where.forced && task.geometry.groups > 1 && task.geometry.group_outputs < 2)
    return decline("would leave its tiles nearly empty");
  const gathering rows = gathering_for(task, where, kind);
  const std::optional<schedule> chosen = best_schedule(task, where, kind, rows);
  if (!chosen) return decline("has no such tile for this problem and device");
  return plan_schedule(task, where, kind, edges, rows, *chosen);
}

}  // namespace for_convolution_tiled

TENSLET_INLINE planning convolution_tiled::plan(const problem& task, const target& where) {
  return for_convolution_tiled::make_plan(convolution_task(task), where, multiplier::portable,
                                          borders::tested);
}

TENSLET_INLINE planning convolution_tiled_unchecked::plan(const problem& task, const target& where) {
  return for_convolution_tiled::make_plan(convolution_task(task), where, multiplier::portable,
                                          borders::zero_halo);
}

TENSLET_INLINE planning convolution_tiled_matrix::plan(const problem& task, const target& where) {
  return for_convolution_tiled::make_plan(convolution_task(task), where, multiplier::matrix, borders::tested);
}

TENSLET_INLINE planning convolution_tiled_matrix_unchecked::plan(const problem& task, const target& where) {
  return for_convolution_tiled::make_plan(convolution_task(task), where, multiplier::matrix,
                                          borders::zero_halo);
}

}  // namespace tenslet::detail
