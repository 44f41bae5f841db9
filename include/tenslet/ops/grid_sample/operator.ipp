#pragma once

#include <algorithm>
#include <array>

#include <tenslet/kernels/grid_sample/cpu/points_arguments.hpp>
#include <tenslet/kernels/grid_sample/features_arguments.hpp>
#include <tenslet/kernels/grid_sample/reference_arguments.hpp>
#include <tenslet/ops/grid_sample/operator.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/transfer.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

inline constexpr std::array<std::string_view, 3> grid_padding_names{"zeros", "border", "reflection"};

TENSLET_INLINE std::string grid_sample_definition::parameters() const {
  const auto padding = static_cast<std::size_t>(given_.padding);
  return text(static_cast<std::size_t>(mode_) < mode_table.size() ? name_of(mode_) : "unknown", ", ",
              padding < grid_padding_names.size() ? grid_padding_names[padding] : "unknown",
              given_.align_corners ? ", align_corners" : "");
}

TENSLET_INLINE status grid_sample_definition::check(const problem& task) const {
  if (!is_float(task.inputs[1].type))
    return refuse("the grid must hold floats, not ", name_of(task.inputs[1].type));
  return same_rank_definition::check(task);
}

TENSLET_INLINE shape grid_sample_definition::output_shape(std::span<const shape> inputs) const {
  if (static_cast<std::size_t>(given_.padding) >= grid_padding_names.size()) fail("unknown padding");
  require_input_count(inputs, 2);
  const shape &image = inputs[0], &grid = inputs[1];
  const std::size_t rank = image.size();
  if (rank < 4 || grid.size() != rank || grid[0] != image[0] ||
      grid[rank - 1] != static_cast<std::int64_t>(rank - 2)) {
    fail("the grid ", grid, " must have the rank and the batch of the image ", image,
         ", and end in one coordinate for each spatial axis");
  }
  shape extents = image;
  for (std::size_t position = 2; position < rank; ++position) {
    if (image[position] < 1 || image[position] > 1 << 24)
      fail("the image ", image, " must have from 1 to 2^24 pixels along each axis, which f32 can tell apart");
    extents[position] = grid[position - 1];
  }
  return extents;
}

/// See kernels/grid_sample/taps.cl.
struct grid_sample_constants {
  TENSLET_CONSTANTS(taps, padding, align_corners);
};

inline launch_builder grid_sample_launch(plan& steps, const problem& task, const target& where) {
  const auto& what = task.as<grid_sample_definition>();
  launch_builder builder(steps, where);
  builder.declare("grid", {task.inputs[1].type, task.inputs[1].layout})
      .constants(
          grid_sample_constants{.taps = rule_of(static_cast<resample_mode>(what.mode())).natural_taps(),
                                .padding = static_cast<int>(what.given().padding),
                                .align_corners = what.given().align_corners})
      .constants(saturating_transfer(task.input().type, task.output().type))
      .fuse(task);
  return builder;
}

inline kernel::grid_sample_tensors grid_sample_argument(const problem& task) {
  return {.input = input_buffer(0),
          .grid = input_buffer(1),
          .output = output_buffer(),
          .input_view = kernel_view(task.input()),
          .grid_view = kernel_view(task.inputs[1]),
          .output_view = kernel_view(task.output())};
}

inline bool has_inner_features(const problem& task) {
  return task.tags().input.innermost() == axis::f && task.tags().output.innermost() == axis::f;
}

/// The features that a CPU takes as one vector.
inline constexpr std::int64_t grid_sample_lanes = 16;

struct grid_sample_points_constants {
  TENSLET_CONSTANTS(item_points);
};

TENSLET_INLINE planning grid_sample_points::plan(const problem& task, const target& where) {
  const shape& extents = task.output().extents;
  if (has_inner_features(task) && extents[1] >= grid_sample_lanes)
    return decline("the features fill a vector, which needs no gathering");
  constexpr std::int64_t item_points = 128;
  walk order(on_all_axes(extents, 1), line_along(axis::f, extents[1], line_along(axis::x, item_points)));
  order.through(task.output().layout);

  detail::plan steps;
  grid_sample_launch(steps, task, where)
      .constants(grid_sample_points_constants{.item_points = item_points})
      .constants(order.constants())
      .tasks(order.count())
      .finish(kernel::grid_sample_points_arguments{.tensors = grid_sample_argument(task),
                                                   .order = order.argument()});
  return steps;
}

struct grid_sample_features_constants {
  TENSLET_CONSTANTS(run_length, alignment, item_features);
};

TENSLET_INLINE planning grid_sample_features::plan(const problem& task, const target& where) {
  const descriptor &input = task.input(), &output = task.output();
  const bool on_cpu = where.device.kind == device_kind::cpu;
  const std::int64_t longest =
      on_cpu ? grid_sample_lanes : 16 / std::max(size_of(input.type), size_of(output.type));
  const bool has_runs = has_inner_features(task) &&
                        (on_cpu || (runs_are_aligned(input, longest) && runs_are_aligned(output, longest)));
  const std::int64_t run = has_runs ? longest : 1;
  // On a GPU, neighbouring items take neighbouring runs. Planes are taken a few at a time, so that the lines
  // that neighbouring points share stay in the cache.
  const std::int64_t item_features = !has_runs ? 8 : on_cpu ? 1024 : run;
  walk order(on_all_axes(output.extents, 1), line_along(axis::f, item_features));
  order.through(output.layout);

  detail::plan steps;
  grid_sample_launch(steps, task, where)
      .constants(grid_sample_features_constants{
          .run_length = run, .alignment = on_cpu ? 1 : run, .item_features = item_features})
      .constants(order.constants())
      .items(order.count(), where.profile().small_group)
      .finish(kernel::grid_sample_features_arguments{.tensors = grid_sample_argument(task),
                                                     .order = order.argument()});
  return steps;
}

TENSLET_INLINE planning grid_sample_reference::plan(const problem& task, const target& where) {
  detail::plan steps;
  grid_sample_launch(steps, task, where)
      .items(stored_count(task.output()))
      .finish(kernel::grid_sample_reference_arguments{.tensors = grid_sample_argument(task)});
  return steps;
}

}  // namespace tenslet::detail
