// The convolution that takes everything.
#pragma once

#include <tenslet/ops/convolution/task.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

struct convolution_reference : kernel_defaults {
  static constexpr std::string_view name = "convolution_reference";

  static planning plan(const problem& whole, const target& where) {
    const auto& what = whole.as<convolution_definition>();
    const convolution_task task(what, whole);
    const convolution_geometry& geometry = task.geometry;
    const bool has_bias = what.bias() != nullptr;
    indices words{geometry.inverse ? 1 : 0, geometry.group_inputs, geometry.group_outputs, what.zero_point(),
                  has_bias ? 1 : 0};
    for (const axis_window& along : geometry.axes)
      words.insert(words.end(), {along.stride, along.dilation, along.pad_begin});

    // The kernel uses none of the options for runs and pieces, so they are kept from varying.
    access_constants access = task.access(where.device, borders::tested, 1, 1, 1);
    access.inverse = false;
    access.has_zero_point = is_8_bit(task.input.type);
    detail::plan steps;
    const kept_tensor weights = task.keep(steps, 0), bias = has_bias ? task.keep(steps, 1) : weights;
    positional_builder(steps, name, {sources::convolution_operands, sources::convolution_reference})
        .constants(access)
        .tensor("input", input_buffer(), task.input)
        .tensor("output", output_buffer(), task.output)
        .tensor("weights", weights.buffer, weights.tensor)
        .tensor("bias", bias.buffer, bias.tensor)
        .numbers("convolution", "shape", words)
        .fuse(whole)
        .items(stored_count(task.output))
        .finish();
    return steps;
  }
};

}  // namespace tenslet::detail
