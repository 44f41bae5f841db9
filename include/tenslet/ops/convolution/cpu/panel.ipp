// Plans kernels/convolution/cpu/panel.cl.
#pragma once

#include <algorithm>
#include <string>

#include <tenslet/kernels/convolution/cpu/panel_arguments.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/convolution/kernels.hpp>
#include <tenslet/ops/convolution/lay_starts.hpp>

namespace tenslet::detail {
namespace for_convolution_panel {

struct constants {
  TENSLET_CONSTANTS(tile_pixels, tile_strips, sweep_strips, in_place);
};

/// As in the kernel.
inline constexpr int step_length = 8, strip_features = 16;
/// The features that are finished and stored together.
inline constexpr std::int64_t run_length = 8;
/// A tile of this size needs 12 KiB for its panel and 24 KiB for its sums.
inline constexpr std::int64_t tile_pixels = 24, most_tile_strips = 16;
/// Tiles are kept small enough for each core to get so many.
inline constexpr std::int64_t tiles_for_core = 4;

/// For each operand of a step in turn, a vector of the strip's features.
inline weights_order order_for(const convolution_task& task, std::int64_t piece) {
  weights_order order{.type = task.sum_type(),
                      .strip_features = strip_features,
                      .format = {.features = piece, .pieces_in_step = step_length / piece}};
  for (int element = 0; element < step_length * strip_features; ++element)
    order.places.push_back({.feature = element % strip_features, .position = element / strip_features});
  return order;
}

inline planning make_plan(const convolution_task& task, const target& where, borders edges) {
  if (const std::string reason = task.refusal(edges); !reason.empty()) return decline(reason);
  const convolution_geometry& geometry = task.geometry;
  const std::int64_t piece = task.piece_length(step_length);
  const weights_order order = order_for(task, piece);
  const piece_tables tables = list_pieces(geometry, task.input, order.format);

  // The more strips a tile has, the less often each row is gathered.
  const std::int64_t sweep_strips = where.device.float_lanes >= strip_features ? 4 : 1;
  const std::int64_t pixel_tiles = ceil_divide(task.phase_pixels(), tile_pixels),
                     phases = std::ssize(tables.phases);
  const std::int64_t panels = pixel_tiles * phases * geometry.groups;
  const std::int64_t strips = ceil_divide(geometry.group_outputs, strip_features);
  const std::int64_t most_strips = std::clamp<std::int64_t>(
      strips * panels / (tiles_for_core * where.device.compute_units), 1, most_tile_strips);
  const std::int64_t tile_strips =
      round_up(ceil_divide(strips, ceil_divide(strips, most_strips)), sweep_strips);
  const std::int64_t feature_tiles = ceil_divide(strips, tile_strips);

  plan steps;
  const laid_weights laid = lay_weights(steps, task, tables, order);
  lay_starts(steps, task, laid, multiplier::portable);
  const buffer_id pieces = steps.add_table(tables.reads);
  launch_builder builder(steps, where);
  task.fuse(builder, steps);
  builder.constants(task.sum_constants())
      .constants(task.operand_constants(multiplier::portable))
      .constants(task.run_constants(where.device, piece, run_length, geometry.group_outputs))
      .constants(task.piece_constants(edges, piece))
      .constants(constants{.tile_pixels = tile_pixels,
                           .tile_strips = most_tile_strips,
                           .sweep_strips = sweep_strips,
                           .in_place = edges == borders::zero_halo && task.input.type == data_type::f32})
      .tasks(panels * feature_tiles)
      .finish(kernel::convolution_panel_arguments{
          .input = input_buffer(),
          .output = output_buffer(),
          .input_view = kernel_view(task.input),
          .output_view = kernel_view(task.output),
          .weights = laid.weights,
          .starts = laid.starts,
          .pieces = pieces,
          .phases = laid.phases,
          .product = task.product_argument(tables),
          .tiles = {.pixel_tiles = pixel_tiles, .phases = phases, .feature_tiles = feature_tiles},
          .groups = geometry.groups,
          .tile_strips = tile_strips});
  zero_block_tails(steps, where.device, task.output);
  return steps;
}

}  // namespace for_convolution_panel

TENSLET_INLINE planning convolution_panel::plan(const problem& task, const target& where) {
  return for_convolution_panel::make_plan(convolution_task(task), where, borders::tested);
}

TENSLET_INLINE planning convolution_panel_unchecked::plan(const problem& task, const target& where) {
  return for_convolution_panel::make_plan(convolution_task(task), where, borders::zero_halo);
}

}  // namespace tenslet::detail
