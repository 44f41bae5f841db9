// Plans kernels/convolution/tiled.cl: the implicit matrix product for GPUs.
#pragma once

#include <cstdint>
#include <limits>

#include <tenslet/ops/convolution/tiles.hpp>

namespace tenslet::detail {

class tiled_planner {
public:
  tiled_planner(const convolution_task& task, const target& where, multiplier kind, borders edges)
      : task_(task), where_(where), kind_(kind), edges_(edges) {}

  planning run() {
    if (std::string reason = task_.refusal(edges_); !reason.empty()) return decline(reason);
    const bool matrix = kind_ == multiplier::matrix;
    if (const auto reason = matrix ? matrix_refusal(task_, where_) : ""; !reason.empty())
      return decline(reason);
    const convolution_geometry& geometry = task_.geometry;
    if (!where_.forced && geometry.groups > 1 && geometry.group_outputs < 2)
      return decline("would leave its tiles nearly empty");

    ptx_ = has_ptx(where_);
    const std::int64_t chunk = matrix ? 16 / size_of(task_.input.type) : 4;
    piece_ = task_.piece_length(chunk);
    asynchronous_ = ptx_ && piece_ == chunk && (matrix || task_.input.type == data_type::f32);
    const std::int64_t phases = phase_count(geometry);
    const std::int64_t length =
        round_up(geometry.group_inputs, piece_) * ceil_divide(geometry.taps(), phases);
    if (!choose_tile({task_.phase_pixels(), geometry.group_outputs, ceil_divide(length, 4 * chunk),
                      geometry.groups * phases})) {
      return decline("has no such tile for this problem and device");
    }
    return make_plan();
  }

private:
  /// Variant 0 takes the best estimate. Then comes each tile with the sum in one part, then each with it
  /// split.
  bool choose_tile(const product_size& size) {
    double best = std::numeric_limits<double>::infinity();
    const auto variant = static_cast<std::size_t>(where_.variant);
    for (std::size_t number = 0; number < tiles_of(kind_).size(); ++number) {
      product_tile tile = tiles_of(kind_)[number];
      if (!asynchronous_) tile.stages = 2;
      if (tile.group_size() > where_.device.maximum_group_size ||
          tile.local_bytes(kind_) > where_.device.local_memory_bytes)
        continue;
      // Operands on their way through registers leave no room for the largest tiles.
      if (!asynchronous_ && tile.item_pixels > 8 && variant == 0) continue;
      for (std::int64_t parts = 1;
           parts == 1 || (size.count == 1 && parts <= std::min<std::int64_t>(size.slices / 2, 32)); ++parts) {
        if (variant != 0 && variant != 1 + number + (parts > 1 ? tiles_of(kind_).size() : 0)) continue;
        const double time = estimated_time(size, tile, parts, kind_, where_.device);
        if (time >= best) continue;
        best = time;
        tile_ = tile;
        parts_ = parts;
      }
    }
    return parts_ != 0;
  }

  plan make_plan() const {
    const convolution_geometry& geometry = task_.geometry;
    const bool matrix = kind_ == multiplier::matrix;
    const weights_order order = order_of_tile(task_, tile_, kind_, piece_);
    const piece_tables tables = list_pieces(geometry, task_.input, order.format);
    const std::int64_t part_steps = ceil_divide(tables.steps, parts_);
    const std::int64_t parts = parts_ == 1 || tables.steps == 0 ? 1 : ceil_divide(tables.steps, part_steps);
    const std::int64_t feature_tiles = ceil_divide(geometry.group_outputs, tile_.features()),
                       phases = std::ssize(tables.phases);

    plan steps;
    const laid_weights laid = task_.lay_weights(steps, tables, order, matrix);
    access_constants access =
        task_.access(where_.device, edges_, piece_, tile_.run_length(kind_), geometry.group_outputs);
    access.matrix = matrix;
    product_tile_constants constants = constants_of(tile_, ptx_);
    constants.asynchronous = asynchronous_;
    constants.split = parts > 1;

    descriptor result = task_.output;
    buffer_id result_buffer = output_buffer();
    if (constants.split) {
      result.extents[0] *= parts;
      result = with_features_innermost(task_.sum_type(), result.extents, 8);
      result_buffer = steps.add_scratch(4 * buffer_size(result));
      access.aligned_runs = true;
    }

    positional_builder launch(
        steps, "convolve_tiled",
        {sources::convolution_operands, sources::convolution_runs, sources::convolution_pieces,
         matrix ? sources::convolution_multiply_matrix : sources::convolution_multiply_portable,
         sources::convolution_tile, sources::convolution_tiled});
    launch.constants(access).constants(constants);
    launch.tensor("input", input_buffer(), task_.input).tensor("output", result_buffer, result);
    launch.buffer("weights", laid.weights).buffer("starts", laid.starts);
    launch.buffer("pieces", steps.add_table(tables.reads)).buffer("phases", laid.phases);
    task_.pass_sizes(launch, tables.steps);
    launch.dividers("tile_grid", "tiles", {feature_tiles, geometry.groups, phases, parts})
        .number("part_steps", part_steps)
        .local_array("local stage*", "stages", "STAGES")
        .fixed_group_size();
    if (constants.split) {
      launch.fuse(task_.whole.without_epilogue());
    } else {
      task_.fuse(launch, steps, task_.has_aligned_operands(access));
    }
    const std::int64_t pixel_tiles = ceil_divide(task_.phase_pixels(), tile_.pixels());
    launch.groups(pixel_tiles * parts * phases * geometry.groups * feature_tiles, tile_.group_size())
        .finish();

    if (constants.split) join_parts(steps, result_buffer, result, parts);
    zero_block_tails(steps, where_.device, task_.output);
    return steps;
  }

  void join_parts(plan& steps, buffer_id buffer, const descriptor& partial, std::int64_t parts) const {
    constexpr std::int64_t run = 4;
    const convolution_geometry& geometry = task_.geometry;
    access_constants access = task_.access(where_.device, borders::zero_halo, run, run, geometry.features());
    access.has_zero_point = access.ragged = false;
    const std::int64_t runs = ceil_divide(geometry.features(), run);
    const auto [depth, height, width] = task_.phase_grid();
    positional_builder launch(steps, "join_parts",
                              {sources::convolution_operands, sources::convolution_runs,
                               sources::convolution_pieces, sources::convolution_join});
    launch.constants(access).tensor("input", buffer, partial).tensor("output", output_buffer(), task_.output);
    launch.dividers("pixel_grid", "grid", {width, height, depth})
        .dividers("divider", "runs", {runs})
        .number("parts", parts);
    task_.fuse(launch, steps).items(geometry.output_pixels() * runs).finish();
  }

  const convolution_task& task_;
  const target& where_;
  multiplier kind_;
  borders edges_;
  bool ptx_ = false;
  bool asynchronous_ = false;
  std::int64_t piece_ = 1;
  product_tile tile_{};
  std::int64_t parts_ = 0;
};

template <multiplier Kind, borders Edges>
struct tiled_convolution : kernel_defaults {
  static constexpr bool matrix = Kind == multiplier::matrix, tested = Edges == borders::tested;
  static constexpr std::string_view name =
      matrix ? (tested ? "convolution_matrix" : "convolution_matrix_unchecked")
             : (tested ? "convolution_tiled" : "convolution_tiled_unchecked");
  static constexpr suits devices = suits::gpus;
  static constexpr int variants = 1 + 2 * tiles_of(Kind).size();

  static constexpr std::string_view refusal(const signature& tags) {
    return matrix && tags.input.bytes() > 2 ? "needs an input of 8 or 16 bits" : "";
  }

  static planning plan(const problem& task, const target& where) {
    const auto& what = task.as<convolution_definition>();
    return tiled_planner({what, task}, where, Kind, Edges).run();
  }
};

}  // namespace tenslet::detail
