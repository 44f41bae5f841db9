#pragma once

#include <algorithm>

#include <tenslet/kernels/excite/gpu/group_arguments.hpp>
#include <tenslet/kernels/excite/lay_layer_arguments.hpp>
#include <tenslet/kernels/excite/reference_arguments.hpp>
#include <tenslet/ops/arrange/strided.hpp>
#include <tenslet/ops/arrange/views.hpp>
#include <tenslet/ops/convolution/features.hpp>
#include <tenslet/ops/excite/operator.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

TENSLET_INLINE excite_definition::excite_definition(const excite_parameters& given) : given_(given) {
  for (const excite_layer& layer : {given.first, given.second})
    constants_.insert(constants_.end(), {layer.weights, layer.bias.value_or(layer.weights)});
}

TENSLET_INLINE std::string excite_definition::parameters() const {
  return text("activation '", excite_activations.at(given_.activation), '\'',
              has_bias(0) ? ", first bias" : "", has_bias(1) ? ", second bias" : "",
              given_.scales_input ? ", scales its input" : "");
}

TENSLET_INLINE status excite_definition::check(const problem& task) const {
  if (weights(0).type != task.input().type || weights(1).type != task.input().type)
    return refuse("the weights must have the input's type");
  if (given_.scales_input && (task.output().type != task.input().type || !has_only_scalars(task.fused)))
    return refuse("to scale its input, it needs an output of that type and an epilogue of scalars");
  return same_rank_definition::check(task);
}

TENSLET_INLINE shape excite_definition::output_shape(std::span<const shape> inputs) const {
  const shape &first = weights(0).extents, &second = weights(1).extents;
  if (first != shape{first[0], inputs[0][1], 1, 1} || second != shape{second[0], first[0], 1, 1})
    fail("the weights ", first, " and ", second, " do not follow the input ", inputs[0]);
  if (element_count(inputs[0]) == 0 || element_count(second) == 0) fail("a tensor is empty");
  if (given_.scales_input && second[0] != inputs[0][1]) fail("the gate does not have the input's features");
  return given_.scales_input ? inputs[0] : shape{inputs[0][0], second[0], 1, 1};
}

namespace for_excite {

inline constexpr std::int64_t most_items = 1024;

struct group_constants {
  TENSLET_CONSTANTS(run_length, rows_at_once, pixels_as_rows);
};

/// Adds the set-up launch that lays a layer out.
inline kernel::excite_layer lay_layer(plan& steps, const excite_definition& what, std::size_t layer) {
  const descriptor &weights = what.weights(layer), &bias = what.constants()[2 * layer + 1].descriptor;
  const std::int64_t inputs = weights.extents[1], outputs = weights.extents[0],
                     pitch = round_up(outputs, excite_group::run_length);
  const buffer_id rows = steps.add_scratch(inputs * pitch * size_of(weights.type)),
                  biases = steps.add_scratch(4 * pitch);
  launch_builder(steps)
      .set_up()
      .declare("weights", {weights.type, weights.layout})
      .declare("bias", {bias.type, bias.layout})
      .items(inputs * pitch)
      .finish(kernel::excite_lay_layer_arguments{.weights = constant_buffer(2 * layer),
                                                 .bias = constant_buffer(2 * layer + 1),
                                                 .weights_view = kernel_view(weights),
                                                 .bias_view = kernel_view(bias),
                                                 .has_bias = what.has_bias(layer),
                                                 .laid_weights = rows,
                                                 .laid_biases = biases,
                                                 .pitch = pitch});
  return {.weights = rows, .biases = biases, .inputs = inputs, .outputs = outputs, .pitch = pitch};
}

inline kernel::excite_tensors lay_tensors(plan& steps, const problem& task) {
  const auto& what = task.as<excite_definition>();
  return {.input = input_buffer(),
          .output = output_buffer(),
          .input_view = kernel_view(task.input()),
          .output_view = kernel_view(task.output()),
          .first = lay_layer(steps, what, 0),
          .second = lay_layer(steps, what, 1),
          .activation = static_cast<std::int64_t>(what.given().activation),
          .scales_input = what.given().scales_input};
}

/// Room for the features of any stage.
inline std::int64_t list_length(const problem& task) {
  const shape& second = task.as<excite_definition>().weights(1).extents;
  return round_up(std::max({task.input().extents[1], second[0], second[1]}), 16);
}

/// The distance from one pixel to the next, if that is the same throughout an image and keeps runs aligned.
inline std::optional<std::int64_t> pixel_step(const descriptor& tensor) {
  const shape& extents = tensor.extents;
  const auto rows = strided::of(tensor).value().reshaped({extents[0], extents[1], extents[2] * extents[3]});
  return rows && has_aligned_runs(tensor, excite_group::run_length) ? std::optional(rows->strides[2])
                                                                    : std::nullopt;
}

}  // namespace for_excite

TENSLET_INLINE planning excite_group::plan(const problem& task, const target& where) {
  using namespace for_excite;
  const shape& extents = task.input().extents;
  if (extents[1] % run_length != 0) return decline("needs a multiple of ", run_length, " features");
  if (extents[2] * extents[3] > 1 << 24) return decline("its pixels would pass 32 bits");
  const std::int64_t length = list_length(task), room = where.device.local_memory_bytes / 4 - length;
  const std::int64_t items =
      std::min({where.device.maximum_group_size, room / run_length, most_items}) / 32 * 32;
  if (items * run_length < length) return decline("has more features than a group can take");

  detail::plan steps;
  const kernel::excite_tensors tensors = lay_tensors(steps, task);
  const std::int64_t rows_at_once = 8 / size_of(task.input().type);
  // No more bands than the fewest rounds of loads need.
  const auto shares_of = [&](std::int64_t rows, std::int64_t columns, std::int64_t row_step) {
    const std::int64_t runs = columns / run_length, rounds = ceil_divide(rows, items / runs * rows_at_once);
    return kernel::excite_shares{
        .runs = runs, .rows = rows, .bands = ceil_divide(rows, rounds * rows_at_once), .row_step = row_step};
  };
  const kernel::excite_layer &first = tensors.first, &second = tensors.second;
  const std::optional<std::int64_t> step = pixel_step(task.input()),
                                    output_step = tensors.scales_input != 0 ? pixel_step(task.output()) : 0;
  launch_builder(steps, where)
      .constants(group_constants{
          .run_length = run_length, .rows_at_once = rows_at_once, .pixels_as_rows = step && output_step})
      .fuse(task)
      .groups(extents[0], items)
      .fixed_group_size()
      .finish(kernel::excite_group_arguments{
          .tensors = tensors,
          .pixels = shares_of(extents[2] * extents[3], extents[1], step.value_or(0)),
          .first = shares_of(first.inputs, first.pitch, first.pitch),
          .second = shares_of(second.inputs, second.pitch, second.pitch),
          .output_step = output_step.value_or(0),
          .parts = local_bytes(4 * items * run_length),
          .values = local_bytes(4 * length)});
  return steps;
}

TENSLET_INLINE planning excite_reference::plan(const problem& task, const target& where) {
  using namespace for_excite;
  const std::int64_t images = task.input().extents[0], length = list_length(task);
  detail::plan steps;
  const kernel::excite_tensors tensors = lay_tensors(steps, task);
  const buffer_id lists = steps.add_scratch(images * 2 * length * 4);
  launch_builder(steps, where)
      .fuse(task)
      .tasks(images)
      .finish(kernel::excite_reference_arguments{.tensors = tensors, .lists = lists, .length = length});
  return steps;
}

}  // namespace tenslet::detail
