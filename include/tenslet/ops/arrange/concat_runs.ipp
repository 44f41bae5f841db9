// Plans kernels/arrange/concat_runs.cl.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <tenslet/kernels/arrange/concat_runs_arguments.hpp>
#include <tenslet/ops/arrange/concat.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>
#include <tenslet/ops/arrange/stretches.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {
namespace for_concat_runs {

struct constants {
  TENSLET_CONSTANTS(join_axis, parts);
};

/// Each costs every item a comparison.
inline constexpr std::size_t most_parts = 16;

/// Each input that has elements, addressed by the output's positions. Every one must start at a whole block.
inline std::vector<kernel::concat_part> parts_of(const problem& task, axis joining) {
  std::vector<kernel::concat_part> parts;
  std::int64_t end = 0;
  for (std::size_t number = 0; number < task.inputs.size(); ++number) {
    const axis_addressing line = addressing(task.inputs[number])[joining];
    kernel::strides strides = strides_of(task.inputs[number]);
    strides.offset -= end / line.block * line.stride;
    if (line.extent > 0)
      parts.push_back({.data = input_buffer(number), .strides = strides, .end = end += line.extent});
  }
  return parts;
}

}  // namespace for_concat_runs

TENSLET_INLINE planning concat_runs::plan(const problem& task, const target& where) {
  using namespace for_concat_runs;
  const descriptor& output = task.output();
  const axis joining =
      axis_at(task.as<concat_definition>().position(output.extents.size()), output.extents.size());
  for (const descriptor& input : task.inputs) {
    if (input.type != task.input().type || input.layout != output.layout)
      return decline("needs inputs of one type, in the output's layout");
    if (&input != &task.inputs.back() &&
        addressing(input)[joining].extent % output.layout.block(joining) != 0)
      return decline("an input starts inside a block");
  }
  coordinate kinds{};
  kinds[slot(joining)] = fixed_axis;
  output_stretches stretches(task, where.device,
                             merged_extents(task, output.layout, on_all_axes(output.extents, 1), kinds));
  const axis along = stretches.along;
  for (const descriptor& input : task.inputs) {
    const axis_addressing line = addressing(input)[along];
    if (step_of(line) != 1 || step_of(addressing(output)[along]) != 1) return decline("the lines have gaps");
    while (stretches.width > 1 && !(runs_are_aligned(input, stretches.extent, along, stretches.width) &&
                                    (along != joining || line.extent % stretches.width == 0)))
      stretches.length = stretches.width /= 2;
    while (!is_even(line, stretches.length)) stretches.length /= 2;
  }
  const std::int64_t stretch_bytes =
      std::min(stretches.length, stretches.extent[slot(along)]) * size_of(output.type);
  if (!where.forced && element_count(output.extents) >= 1 << 20 &&
      stretch_bytes < (where.device.kind == device_kind::cpu ? 64 : 8))
    return decline("the runs are short, and the tensor is large");

  const std::vector<kernel::concat_part> all = parts_of(task, joining);
  detail::plan steps;
  zero_block_tails(steps, where.device, output);
  for (std::size_t first = 0; first < all.size(); first += most_parts) {
    // Few numbers of parts make few programs. The last is repeated to fill them up.
    std::vector<kernel::concat_part> parts(std::bit_ceil(std::min(all.size() - first, most_parts)),
                                           all.back());
    std::copy_n(&all[first], std::min(all.size() - first, most_parts), parts.begin());
    const std::int64_t begin = first == 0 ? 0 : all[first - 1].end;
    const coordinate box = line_along(joining, parts.back().end - begin, stretches.extent);
    launch_builder launch(steps, where);
    const kernel::walk order = stretches.cover(launch, task, where, box);
    launch.constants(saturating_transfer(task.input().type, output.type))
        .constants(constants{.join_axis = static_cast<int>(joining), .parts = std::ssize(parts)})
        .fuse(task)
        .finish(kernel::concat_runs_arguments{.parts = parts,
                                              .output = output_buffer(),
                                              .output_strides = strides_of(output),
                                              .box = box,
                                              .order = order,
                                              .begin = begin,
                                              .length = stretches.length});
  }
  return steps;
}

}  // namespace tenslet::detail
