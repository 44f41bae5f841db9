// Plans kernels/convolution/stem.cl: the first convolution of a network, which reads an image.
#pragma once

#include <cstdint>

#include <tenslet/ops/convolution/tiles.hpp>

namespace tenslet::detail {

inline constexpr std::int64_t stem_features = 4;

struct unrolled_window_constants {
  TENSLET_CONSTANTS(window_y, window_x, stride_y, stride_x, dilation_y, dilation_x);
};

inline unrolled_window_constants constants_of(const convolution_geometry& geometry) {
  const axis_window &y = geometry.axes[1], &x = geometry.axes[2];
  return {y.window, x.window, y.stride, x.stride, y.dilation, x.dilation};
}

/// The pixels of the patch under a tile, which has at most 8 by 16 outputs.
inline std::int64_t stem_patch(const convolution_geometry& geometry) {
  const axis_window &y = geometry.axes[1], &x = geometry.axes[2];
  return capped_product(7 * y.stride + y.span(), 15 * x.stride + x.span());
}

inline std::string_view stem_refusal(const convolution_task& task, const device_info& device, bool forced) {
  const convolution_geometry& geometry = task.geometry;
  if (geometry.inverse || geometry.groups != 1 || geometry.group_inputs > stem_features ||
      task.input.extents.size() != 4) {
    return "needs a plain convolution of an image with at most 4 features";
  }
  if (task.what.has_integer_sums()) return "needs weights that are floats";
  if (geometry.taps() > 128 || stem_patch(geometry) + 256 > device.local_memory_bytes / 16)
    return "its patch would be too large";
  return !forced && (geometry.axes[1].output < 8 || geometry.axes[2].output < 8)
             ? "would leave its tiles nearly empty"
             : "";
}

inline planning plan_stem(const convolution_task& task, const target& where, multiplier kind) {
  if (std::string reason = task.refusal(borders::tested); !reason.empty()) return decline(reason);
  if (const auto reason = stem_refusal(task, where.device, where.forced); !reason.empty())
    return decline(reason);
  const bool matrix = kind == multiplier::matrix;
  if (const auto reason = matrix ? matrix_refusal(task, where) : ""; !reason.empty()) return decline(reason);

  const convolution_geometry& geometry = task.geometry;
  const axis_window &y = geometry.axes[1], &x = geometry.axes[2];
  const bool wide = round_up(geometry.features(), 64) == round_up(geometry.features(), 32);
  const product_tile tile{8, wide ? 8 : 4, where.device.maximum_group_size < 128 ? 2 : 4, 1};
  const weights_order order = order_of_tile(task, tile, kind, stem_features);
  access_constants access =
      task.access(where.device, borders::tested, 1, tile.run_length(kind), geometry.features());
  access.matrix = matrix;
  product_tile_constants constants = constants_of(tile, matrix && has_ptx(where));
  constants.chunk_used = geometry.group_inputs;
  const std::int64_t feature_tiles = ceil_divide(geometry.features(), tile.features());
  const std::int64_t across = ceil_divide(x.output, 16), down = ceil_divide(y.output, tile.pixels() / 16);

  plan steps;
  const laid_weights laid = task.lay_weights(steps, list_pieces(geometry, task.input, order.format), order);
  positional_builder launch(
      steps, "convolve_stem",
      {sources::convolution_operands, sources::convolution_runs,
       matrix ? sources::convolution_multiply_matrix : sources::convolution_multiply_portable,
       sources::convolution_tile, sources::convolution_stem});
  launch.constants(access).constants(constants).constants(constants_of(geometry));
  launch.tensor("input", input_buffer(), task.input).tensor("output", output_buffer(), task.output);
  launch.buffer("weights", laid.weights)
      .buffer("starts", laid.starts)
      .dividers("stem_grid", "tiles", {feature_tiles, across, down});
  launch.number("pad_y", y.pad_begin)
      .number("pad_x", x.pad_begin)
      .number("zero_point", task.what.zero_point())
      .local_array("local patch_pixel*", "patch", "PATCH_PIXELS")
      .fixed_group_size();
  task.fuse(launch, steps, task.has_aligned_operands(access))
      .groups(geometry.batch * down * across * feature_tiles, tile.group_size())
      .finish();
  zero_block_tails(steps, where.device, task.output);
  return steps;
}

template <multiplier Kind>
struct stem_convolution : kernel_defaults {
  static constexpr std::string_view name =
      Kind == multiplier::matrix ? "convolution_matrix_stem" : "convolution_stem";
  static constexpr suits devices = suits::gpus;

  static constexpr std::string_view refusal(const signature& tags) {
    if (tags.input.layout.rank() != 4) return "needs two spatial axes";
    return Kind == multiplier::matrix && tags.input.bytes() != 2 ? "needs an input of 16 bits" : "";
  }

  static planning plan(const problem& task, const target& where) {
    const auto& what = task.as<convolution_definition>();
    return plan_stem({what, task}, where, Kind);
  }
};

}  // namespace tenslet::detail
