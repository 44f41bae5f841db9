// Plans kernels/convolution/panel.cl: the implicit matrix product for CPUs.
#pragma once

#include <cstdint>

#include <tenslet/ops/convolution/task.hpp>

namespace tenslet::detail {

struct panel_constants {
  TENSLET_CONSTANTS(panel_pixels, panel_tiles, sweep_tiles);
};

inline planning plan_panels(const convolution_task& task, const target& where, borders edges) {
  if (std::string reason = task.refusal(edges); !reason.empty()) return decline(reason);
  const convolution_geometry& geometry = task.geometry;
  constexpr std::int32_t step_length = 8, tile_features = 16;
  const std::int64_t piece = task.piece_length(step_length);
  weights_order order{task.sum_type(), tile_features, {piece, step_length / piece}};
  for (std::int32_t element = 0; element < step_length * tile_features; ++element) {
    order.block.push_back({element % tile_features, element / tile_features});
  }
  const piece_tables tables = list_pieces(geometry, task.input, order.format);

  // The panel and the sums take 12 KiB and 24 KiB. A tile fills one register of 16 lanes, or two of 8.
  const panel_constants panel_size{24, 16, where.device.float_lanes >= 16 ? 2 : 1};
  // More tiles to an item gather each row less often; fewer give every core several items.
  const std::int64_t panels = ceil_divide(task.phase_pixels(), panel_size.panel_pixels),
                     phases = std::ssize(tables.phases);
  const std::int64_t tiles = ceil_divide(geometry.group_outputs, tile_features),
                     others = panels * phases * geometry.groups;
  const std::int64_t most_tiles =
      std::clamp<std::int64_t>(tiles * others / (4 * where.device.compute_units), 1, panel_size.panel_tiles);
  const std::int64_t block_tiles =
                         round_up(ceil_divide(tiles, ceil_divide(tiles, most_tiles)), panel_size.sweep_tiles),
                     blocks = ceil_divide(tiles, block_tiles);

  plan steps;
  const laid_weights laid = task.lay_weights(steps, tables, order);
  positional_builder launch(steps, "convolve_panels",
                            {sources::convolution_operands, sources::convolution_runs,
                             sources::convolution_pieces, sources::convolution_panel});
  launch.constants(task.access(where.device, edges, piece, 8, geometry.group_outputs)).constants(panel_size);
  launch.tensor("input", input_buffer(), task.input).tensor("output", output_buffer(), task.output);
  launch.buffer("weights", laid.weights).buffer("starts", laid.starts);
  launch.buffer("pieces", steps.add_table(tables.reads)).buffer("phases", laid.phases);
  task.pass_sizes(launch, tables.steps);
  launch.dividers("panel_grid", "items", {panels, phases, blocks}).number("groups", geometry.groups);
  launch.number("block_tiles", block_tiles);
  task.fuse(launch, steps).groups(others * blocks, 1).finish();
  zero_block_tails(steps, where.device, task.output);
  return steps;
}

template <borders Edges>
struct panel_convolution : kernel_defaults {
  static constexpr std::string_view name =
      Edges == borders::tested ? "convolution_panel" : "convolution_panel_unchecked";
  static constexpr suits devices = suits::cpus;

  static planning plan(const problem& task, const target& where) {
    const auto& what = task.as<convolution_definition>();
    return plan_panels({what, task}, where, Edges);
  }
};

}  // namespace tenslet::detail
