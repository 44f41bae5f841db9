// Plans kernels/convolution/depthwise.cl.
#pragma once

#include <array>
#include <cstdint>

#include <tenslet/ops/convolution/stem.hpp>

namespace tenslet::detail {

struct depthwise_constants {
  TENSLET_CONSTANTS(item_height, item_width, features_first, mixing);
};

/// The outputs of an item.
struct depthwise_item {
  std::int64_t height, width;
};

/// For the variants after the first.
inline constexpr std::array<depthwise_item, 6> depthwise_items{
    {{4, 2}, {7, 2}, {4, 4}, {2, 2}, {1, 4}, {1, 1}}};

/// 9-bit operands times 8-bit weights: sums of this many are exact in a float.
inline constexpr std::int64_t depthwise_terms = 512;

/// Larger groups fill enough of a tile.
inline constexpr std::int64_t small_group = 8;

inline std::string_view depthwise_refusal(const convolution_geometry& geometry) {
  const bool is_small = geometry.group_inputs <= 2 * small_group && geometry.group_outputs <= small_group;
  if (geometry.inverse || geometry.groups == 1 || (geometry.group_inputs != 1 && !is_small)) {
    return "needs a convolution with several groups of a few features";
  }
  return capped_product(geometry.taps(), geometry.group_inputs) > depthwise_terms ||
                 geometry.axes[2].window > 64
             ? "its window would be too large to unroll"
             : "";
}

/// A run is one feature of each of several groups, or lies within one group.
inline std::int64_t depthwise_run(const convolution_task& task, std::int64_t longest) {
  const std::int64_t inputs = task.geometry.group_inputs, outputs = task.geometry.group_outputs;
  const std::int64_t run = inputs == 1 && outputs == 1 ? longest : power_of_two_in(inputs | outputs, longest);
  return has_aligned_runs(task.input, run) ? run : 1;
}

/// Tall items read least, but need a small window to fit in registers, and enough outputs to fill the device.
inline depthwise_item depthwise_item_for(const convolution_geometry& geometry, std::int64_t runs,
                                         const device_info& device) {
  if (device.kind == device_kind::cpu || geometry.taps() > 25) return {1, 4};
  const axis_window& y = geometry.axes[1];
  const bool plenty = geometry.output_pixels() * runs >= 8 * 1024 * device.compute_units;
  if (!plenty || y.stride > 1 || geometry.taps() > 9 || geometry.group_inputs > 1) return {2, 2};
  return {round_up(y.output, 7) <= round_up(y.output, 4) ? 7 : 4, 2};
}

inline planning plan_depthwise(const convolution_task& task, const target& where, borders edges) {
  const convolution_geometry& geometry = task.geometry;
  if (const auto reason = depthwise_refusal(geometry); !reason.empty()) return decline(reason);
  if (std::string reason = task.refusal(edges); !reason.empty()) return decline(reason);

  const auto& [z, y, x] = geometry.axes;
  const bool on_cpu = where.device.kind == device_kind::cpu;
  const std::int64_t run = depthwise_run(task, on_cpu ? 8 : 4);
  const std::int64_t runs = ceil_divide(geometry.features(), run);

  const auto variant = static_cast<std::size_t>(where.variant);
  auto [height, width] =
      variant == 0 ? depthwise_item_for(geometry, runs, where.device) : depthwise_items[variant - 1];
  if (y.dilation > 1 || y.stride >= y.window || y.window > 7) height = 1;
  if (x.dilation > 1 || x.stride >= x.window) width = 1;

  access_constants access = task.access(where.device, edges, run, run, geometry.features());
  access.ragged = !access.whole_runs;
  weights_order order{data_type::f32, runs * run, {}, {}, true};
  for (std::int32_t feature = 0; feature < order.tile_features; ++feature)
    order.block.push_back({feature, 0});
  const auto last = [](const axis_window& along) {
    return (along.output - 1) * along.stride + along.span() - 1 - along.pad_begin;
  };
  const std::int64_t across = ceil_divide(x.output, width), down = ceil_divide(y.output, height);

  plan steps;
  const laid_weights laid = task.lay_weights(steps, list_pieces(geometry, task.input, order.format), order);
  positional_builder launch(
      steps, "convolve_depthwise",
      {sources::convolution_operands, sources::convolution_runs, sources::convolution_depthwise});
  launch.constants(access).constants(constants_of(geometry));
  launch.constants(depthwise_constants{height, width, task.input.layout.innermost().along == axis::f,
                                       geometry.group_inputs > 1});
  launch.tensor("input", input_buffer(), task.input).tensor("output", output_buffer(), task.output);
  launch.buffer("weights", laid.weights).buffer("starts", laid.starts);
  launch.numbers("depthwise_sizes", "sizes",
                 {z.stride, z.window, z.dilation, z.pad_begin, y.pad_begin, x.pad_begin,
                  task.what.zero_point(), last(y), last(x), geometry.group_inputs});
  launch.dividers("depthwise_grid", "items", {runs, across, down, z.output, geometry.group_outputs});
  task.fuse(launch, steps).items(geometry.batch * z.output * down * across * runs, 128).finish();
  zero_block_tails(steps, where.device, task.output);
  return steps;
}

template <borders Edges>
struct depthwise_convolution : kernel_defaults {
  static constexpr std::string_view name =
      Edges == borders::tested ? "convolution_depthwise" : "convolution_depthwise_unchecked";
  static constexpr int variants = 1 + depthwise_items.size();

  static planning plan(const problem& task, const target& where) {
    const auto& what = task.as<convolution_definition>();
    return plan_depthwise({what, task}, where, Edges);
  }
};

}  // namespace tenslet::detail
