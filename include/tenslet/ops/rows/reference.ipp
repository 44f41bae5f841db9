// Plans kernels/rows/reference.cl.
#pragma once

#include <tenslet/kernels/rows/reference_arguments.hpp>
#include <tenslet/ops/rows/launch.hpp>

namespace tenslet::detail {

struct rows_reference_constants {
  TENSLET_CONSTANTS(gives_integers);
};

TENSLET_INLINE planning rows_reference::plan(const problem& task, const target& where) {
  const auto& what = task.as<rows_definition>();
  const coordinate row = on_all_axes(what.row_extents(task.input().extents), 1);
  const kernel::view output = kernel_view(task.output());
  coordinate share{}, shares{};
  std::int64_t items = 1;
  for (std::size_t each = 0; each < maximum_rank; ++each) {
    share[each] = what.reduces() ? 1 : row[each];
    items *= shares[each] = ceil_divide(output.stored[each], share[each]);
  }
  detail::plan steps;
  launch_builder(steps, where)
      .constants(statistics_of(task, 1, true))
      .constants(
          rows_reference_constants{.gives_integers = what.integer_results(task) || stores_integer_mean(task)})
      .fuse(task)
      .items(items)
      .finish(kernel::rows_reference_arguments{.input = input_buffer(),
                                               .output = output_buffer(),
                                               .input_view = kernel_view(task.input()),
                                               .output_view = output,
                                               .row = row,
                                               .share = share,
                                               .shares = shares,
                                               .epsilon = what.epsilon()});
  return steps;
}

}  // namespace tenslet::detail
