// Plans kernels/arrange/place_box.cl, the reference kernel of crop, pad and concat.
#pragma once

#include <cstddef>

#include <tenslet/kernels/arrange/place_box_arguments.hpp>
#include <tenslet/plan/fill.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

/// See kernels/arrange/edges.cl.
struct edge_constants {
  TENSLET_CONSTANTS(edge);
};

/// Reads the problem's input number `source`. The other members are those of `place_box_arguments`.
struct box_copy {
  std::size_t source = 0;
  coordinate begin{};
  coordinate counts{};
  coordinate origin{};
  coordinate step{1, 1, 1, 1, 1, 1};
  double fill = 0;
  edge_constants edges{};
};

inline void place_box(plan& steps, const problem& task, const box_copy& box) {
  const descriptor& input = task.inputs[box.source];
  std::int64_t count = 1;
  for (const std::int64_t positions : box.counts) count *= positions;
  launch_builder(steps)
      .declare("input", {input.type, input.layout})
      .declare("output", task.tags().output)
      .constants(saturating_transfer(input.type, task.output().type))
      .constants(box.edges)
      .fuse(task)
      .items(count)
      .finish(kernel::place_box_arguments{.input = input_buffer(box.source),
                                          .output = output_buffer(),
                                          .input_view = kernel_view(input),
                                          .output_view = kernel_view(task.output()),
                                          .begin = box.begin,
                                          .counts = box.counts,
                                          .origin = box.origin,
                                          .step = box.step,
                                          .fill = fill_for(input.type, box.fill)});
}

}  // namespace tenslet::detail
