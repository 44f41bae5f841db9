// What the fast convolution kernels share: when they apply, how they reach memory, and how weights are
// re-laid.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/core/layouts.hpp>
#include <tenslet/core/steps.hpp>
#include <tenslet/core/view.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/convolution/definition.hpp>
#include <tenslet/ops/convolution/pieces.hpp>
#include <tenslet/plan/candidate.hpp>
#include <tenslet/plan/positional.hpp>

namespace tenslet::detail {

/// Features innermost at rank 5, as byxf has them at rank 4.
inline constexpr layout bzyxf_layout{"bzyxf", {axis::b, axis::z, axis::y, axis::x, axis::f}};

/// Features innermost, with each pixel starting on a multiple of `alignment` elements.
inline descriptor with_features_innermost(data_type type, const shape& extents, std::int64_t alignment) {
  descriptor tensor{type, extents.size() == 4 ? byxf::value : bzyxf_layout, extents};
  if (extents[1] % alignment != 0) {
    tensor.spacing.pitches = shape::filled(extents.size(), 0);
    tensor.spacing.pitches[extents.size() - 1] = round_up(extents[1], alignment);
  }
  return tensor;
}

/// True if each run of `length` features that starts at a multiple of `length` is one aligned word.
inline bool has_aligned_runs(const descriptor& tensor, std::int64_t length) {
  if (length == 1) return true;
  const addressing addresses(tensor);
  const axis_addressing& features = addresses[axis::f];
  bool aligned = addresses.origin() % length == 0;
  if (features.block == 1) {
    aligned = aligned && features.stride == 1;
  } else {
    aligned = aligned && features.lane_stride == 1 && features.block % length == 0 &&
              features.pad_begin % length == 0 && features.stride % length == 0;
  }
  for (const axis which : tensor_axes) {
    const axis_addressing& along = addresses[which];
    if (which != axis::f && along.padded() > 1)
      aligned = aligned && along.stride % length == 0 && along.lane_stride % length == 0;
  }
  return aligned;
}

/// The options of operands.cl, runs.cl and pieces.cl.
struct access_constants {
  TENSLET_CONSTANTS(matrix, integer_sums, has_zero_point, bounds_tests, inverse, piece_length, wide_access,
                    ragged, run_length, aligned_runs, whole_runs);
};

struct starts_constants {
  TENSLET_CONSTANTS(integer_sums);
};

/// The order in which a kernel reads its weights; see lay_weights.cl.
struct weights_order {
  struct place {
    std::int32_t feature;
    std::int32_t position;
  };

  data_type type = data_type::f32;
  std::int64_t tile_features = 1;
  piece_format format{};
  std::vector<place> block{};
  /// Takes every feature as belonging to one group, for a kernel whose features each read their own input.
  bool ignores_groups = false;
};

struct laid_weights {
  buffer_id weights, starts, phases;
};

struct kept_tensor {
  buffer_id buffer;
  descriptor tensor;
};

/// Pads that are part of a convolution's arithmetic can come from bounds tests, or from zeros in memory.
enum class borders { tested, zero_halo };

struct convolution_task {
  convolution_task(const convolution_definition& convolution, const problem& given)
      : what(convolution),
        whole(given),
        input(whole.input()),
        output(whole.output()),
        geometry(what.geometry(input.extents)) {}

  const convolution_definition& what;
  const problem& whole;
  const descriptor& input;
  const descriptor& output;
  convolution_geometry geometry;

  data_type sum_type() const { return what.has_integer_sums() ? data_type::i32 : data_type::f32; }
  halo needed_halo() const { return geometry.needed_halo(input.extents.size()); }

  bool leaves_input() const {
    const shape nothing = shape::filled(input.extents.size(), 0);
    return needed_halo() != halo{nothing, nothing};
  }

  /// Why no fast kernel can run it, if none can. Their tables and shifts have 32 bits.
  std::string refusal(borders kind) const {
    if (input.layout.has(axis::plane) || output.layout.has(axis::plane))
      return "needs y and x to be axes of their own";
    if (element_count(input.extents) == 0) return "needs an input that is not empty";
    if (what.has_integer_sums() && !what.has_short_sums()) return "its sums could pass 32 bits";
    if (capped_product(input.extents[1], geometry.taps()) > 1 << 24 ||
        phase_count(geometry) > maximum_phases) {
      return "its tables would be too long";
    }
    const addressing addresses(input);
    std::int64_t reach = addresses[axis::f].term(input.extents[1]);
    for (std::size_t each = 0; each < 3; ++each) {
      const axis_window& along = geometry.axes[each];
      const std::int64_t shift = along.span() + std::max(along.pad_begin, -along.pad_begin);
      if (shift > 1 << 22 || along.input > 1 << 29 ||
          along.output > (1 << 29) / (geometry.inverse ? 1 : along.stride)) {
        return "its positions would pass 32 bits";
      }
      reach += capped_product(shift - 1, addresses[tensor_axes[3 + each]].stride);
    }
    if (reach > INT32_MAX) return "its offsets would pass 32 bits";
    return kind == borders::zero_halo ? halo_refusal() : "";
  }

  std::string halo_refusal() const {
    if (!leaves_input()) return {};
    if (what.zero_point() != 0) return "a halo of zeros is not the zero point";
    const halo need = needed_halo();
    bool has_halo = input.spacing.zero_padding;
    for (std::size_t position = 0; position < need.begin.size(); ++position) {
      has_halo = has_halo && input.spacing.pad_begin.value_or(position, 0) >= need.begin[position] &&
                 input.spacing.pad_end.value_or(position, 0) >= need.end[position];
    }
    return has_halo ? "" : text("needs zero_padding of ", need.begin, " and ", need.end);
  }

  /// `wanted` if the input can be read in pieces of that many features; otherwise 1.
  std::int64_t piece_length(std::int64_t wanted) const {
    const bool starts_aligned = geometry.groups == 1 || geometry.group_inputs % wanted == 0;
    return starts_aligned && has_aligned_runs(input, wanted) ? wanted : 1;
  }

  /// For a kernel that stores runs of `run` features, which start afresh every `period` features.
  access_constants access(const device_info& device, borders kind, std::int64_t piece, std::int64_t run,
                          std::int64_t period) const {
    const bool whole = period % run == 0;
    return {false,
            what.has_integer_sums(),
            what.zero_point() != 0,
            kind == borders::tested,
            geometry.inverse,
            piece,
            device.kind != device_kind::cpu,
            geometry.group_inputs % piece != 0,
            run,
            (whole || period == geometry.features()) && has_aligned_runs(output, run),
            whole};
  }

  /// Whether the epilogue may read its tensors in such runs without testing their addresses.
  bool has_aligned_operands(const access_constants& runs) const {
    bool aligned = runs.wide_access && runs.whole_runs;
    for (const bound_tensor* operand : tensors_of(whole.fused)) {
      aligned = aligned && (operand->descriptor.extents[1] == 1 ||
                            has_aligned_runs(operand->descriptor, runs.run_length));
    }
    return aligned;
  }

  /// Adds a set-up launch that copies the weights or the bias, and returns the copy.
  kept_tensor keep(plan& steps, std::size_t number) const {
    descriptor tensor = what.constants()[number].descriptor;
    const byte_range bytes = element_count(tensor.extents) == 0 ? byte_range{} : bytes_touched(tensor, 0);
    const std::int64_t count = bytes.end - bytes.begin;
    const buffer_id copy = steps.add_scratch(count);
    positional_builder launch(steps, "keep_bytes", {sources::convolution_keep});
    launch.set_up().buffer("constant_tensor", constant_buffer(number)).buffer("kept", copy);
    launch.number("first", bytes.begin).number("count", count).items(count).finish();
    tensor.spacing.offset -= bytes.begin / size_of(tensor.type);
    return {copy, tensor};
  }

  /// Adds the epilogue to a fast kernel's launch. A wide bias becomes its first step, which has 64 bits.
  positional_builder& fuse(positional_builder& launch, plan& steps, bool aligned_operands = false) const {
    if (!what.has_wide_bias()) return launch.fuse(whole, aligned_operands);
    const kept_tensor bias = keep(steps, 1);
    problem biased = whole;
    biased.fused = add(bound_tensor{bias.tensor}) | whole.fused;
    return launch.fuse(biased, false, bias.buffer);
  }

  /// The extents of a phase's grid of pixels: z, y, x.
  std::array<std::int64_t, 3> phase_grid() const {
    std::array<std::int64_t, 3> grid{};
    for (std::size_t each = 0; each < 3; ++each) {
      grid[each] = ceil_divide(geometry.axes[each].output, geometry.inverse ? geometry.axes[each].stride : 1);
    }
    return grid;
  }

  std::int64_t phase_pixels() const {
    const auto [depth, height, width] = phase_grid();
    return geometry.batch * depth * height * width;
  }

  /// Adds a kernel's `product_sizes` and `pixel_grid`.
  void pass_sizes(positional_builder& launch, std::int64_t steps) const {
    indices sizes{phase_pixels(), steps, geometry.group_outputs, what.zero_point()};
    for (const bool is_output : {false, true}) {
      for (const axis_window& along : geometry.axes)
        sizes.push_back(geometry.inverse == is_output ? along.stride : 1);
    }
    const auto [depth, height, width] = phase_grid();
    launch.numbers("product_sizes", "sizes", sizes).dividers("pixel_grid", "grid", {width, height, depth});
  }

  /// Adds the set-up launches. With `folds_zero_point`, the kernel multiplies the input as it is.
  laid_weights lay_weights(plan& steps, const piece_tables& tables, const weights_order& order,
                           bool folds_zero_point = false) const {
    const std::int64_t groups = order.ignores_groups ? 1 : geometry.groups,
                       outputs = geometry.features() / groups;
    const std::int64_t tiles = ceil_divide(outputs, order.tile_features),
                       step_count = std::max<std::int64_t>(tables.steps, 1);
    const std::int64_t weight_count = groups * tiles * tables.steps * std::ssize(order.block);
    const std::int64_t start_count = std::ssize(tables.phases) * groups * tiles * order.tile_features;
    const indices words{groups,
                        geometry.group_inputs,
                        outputs,
                        geometry.inverse ? 1 : 0,
                        order.tile_features,
                        tiles,
                        step_count,
                        order.format.pieces_in_step,
                        order.format.features,
                        std::ssize(order.block)};
    // Kernels read one block ahead.
    const laid_weights laid{steps.add_scratch((weight_count + std::ssize(order.block)) * size_of(order.type)),
                            steps.add_scratch(start_count * 4), steps.add_table(tables.phases)};
    const buffer_id pieces = steps.add_table(tables.weights);
    const descriptor& bias = what.bias() != nullptr ? *what.bias() : what.weights();

    // Both kernels get the same options, so that they are one program.
    const auto set_up = [&](positional_builder& launch) -> positional_builder& {
      launch.set_up().constants(starts_constants{what.has_integer_sums()});
      launch.declare("laid", {order.type})
          .declare("start", {sum_type()})
          .declare("bias", {bias.type, bias.layout});
      return launch.tensor("weights", constant_buffer(0), what.weights());
    };
    positional_builder weights(steps, "lay_weights", {sources::convolution_lay_weights});
    set_up(weights)
        .buffer("laid", laid.weights)
        .buffer("places", steps.add_table(order.block))
        .buffer("pieces", pieces);
    if (weight_count > 0) weights.numbers("weights_order", "order", words).items(weight_count).finish();

    positional_builder starts(steps, "lay_starts", {sources::convolution_lay_weights});
    set_up(starts)
        .buffer("bias", constant_buffer(what.bias() != nullptr ? 1 : 0))
        .numbers("view", "bias_view", view_words(bias));
    starts.buffer("starts", laid.starts)
        .buffer("pieces", pieces)
        .buffer("phases", laid.phases)
        .numbers("weights_order", "order", words);
    starts.number("phase_count", std::ssize(tables.phases))
        .number("has_bias", what.bias() != nullptr && !what.has_wide_bias() ? 1 : 0);
    starts.number("zero_point", folds_zero_point ? what.zero_point() : 0).items(start_count).finish();
    return laid;
  }
};

}  // namespace tenslet::detail
