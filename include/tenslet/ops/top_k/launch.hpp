// What the planners of kernels/top_k share. One launch ranks the elements of each line, and another stores
// them.
#pragma once

#include <algorithm>
#include <utility>

#include <tenslet/kernels/top_k/store_arguments.hpp>
#include <tenslet/ops/top_k/operator.hpp>
#include <tenslet/plan/launch_builder.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

/// See kernels/top_k/ranking.cl.
struct ranking_constants {
  TENSLET_CONSTANTS(axis, smallest);
};

class top_k_launches {
public:
  top_k_launches(const problem& task, const target& where) : task_(task), where_(where) {
    const top_k_parameters& given = task.as<top_k_definition>().given();
    const shape& extents = task.input().extents;
    const std::size_t position = position_of_axis(given.axis, extents.size());
    const axis along = axis_at(position, extents.size());
    coordinate lines = on_all_axes(extents, 1);
    lines[slot(along)] = 1;
    constants_ = {.axis = static_cast<int>(along), .smallest = given.smallest};
    ranking = {.input = input_buffer(),
               .positions = steps_.add_scratch(element_count(task.output().extents) * 8),
               .input_strides = strides_of(task.input()),
               .lines = lines,
               .length = extents[position],
               .count = given.count};
  }

  std::int64_t line_count() const { return element_count(task_.output().extents) / ranking.count; }

  launch_builder start() { return launch_builder(steps_, where_).constants(constants_); }

  /// Adds the launch that fills both outputs from the ranking.
  plan stored() && {
    const descriptor &values = task_.output(), &indices = task_.outputs[1];
    start()
        .declare("indices", {indices.type, indices.layout})
        .constants(saturating_transfer(task_.input().type, values.type))
        .fuse(task_)
        .items(std::max(stored_count(values), stored_count(indices)))
        .finish(kernel::top_k_store_arguments{.ranking = ranking,
                                              .output = output_buffer(),
                                              .indices = output_buffer(1),
                                              .output_view = kernel_view(values),
                                              .indices_view = kernel_view(indices)});
    return std::move(steps_);
  }

  kernel::ranking ranking{};

private:
  const problem& task_;
  const target& where_;
  plan steps_;
  ranking_constants constants_{};
};

}  // namespace tenslet::detail
