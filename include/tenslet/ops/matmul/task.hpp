// What the planners of all matmul kernels share.
#pragma once

#include <tenslet/kernels/matmul/rows.hpp>
#include <tenslet/kernels/matmul/tensors.hpp>
#include <tenslet/ops/convolution/task.hpp>
#include <tenslet/ops/matmul/kernels.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// See kernels/matmul/sides.cl.
struct matmul_constants {
  TENSLET_CONSTANTS(left_depth_axis, right_depth_axis);
};

/// See kernels/convolution/runs.cl.
struct run_axis_constants {
  TENSLET_CONSTANTS(run_axis);
};

/// Adds the options for storing runs of `run` columns. With `on_cpu`, they are those of
/// kernels/matmul/cpu/finish.cl.
inline void store_in_runs(launch_builder& builder, const descriptor& output, std::int64_t run, bool on_cpu) {
  const bool is_adjacent = output.layout.innermost().along == axis::x;
  builder.constants(run_axis_constants{.run_axis = static_cast<int>(axis::x)})
      .constants(convolution_run_constants{
          .piece_length = 1,
          .run_length = run,
          .whole_runs = on_cpu || output.extents[output.extents.size() - 1] % run == 0,
          .aligned_runs = is_adjacent && (on_cpu || runs_are_aligned(output, run)),
          .wide_access = !on_cpu});
}

/// See kernels/matmul/rows.h.
struct matmul_rows {
  matmul_rows(const shape& output, const shape& right)
      : matrices(split(output, right, true)), rows(split(output, right, false)) {}

  walk matrices, rows;

  walk_constants constants() const { return (matrices.count() > rows.count() ? matrices : rows).constants(); }
  kernel::matmul_rows argument() const {
    return {.matrices = matrices.argument(), .rows = rows.argument(), .count = rows.count()};
  }

private:
  /// The walk along the axes on which the right side has other matrices, or along the rest.
  static walk split(const shape& output, const shape& right, bool varies) {
    coordinate extents = on_all_axes(output, 1), own = on_all_axes(right, 1);
    own[slot(axis::y)] = 1;
    for (std::size_t each = 0; each < maximum_rank; ++each)
      extents[each] = (own[each] > 1) == varies ? extents[each] : 1;
    walk made(extents, line_along(axis::x, 1));
    for (std::size_t position = output.size() - 1; position-- > 0;)
      made.along(axis_at(position, output.size()));
    return made;
  }
};

/// A product while it is being planned.
struct matmul_task {
  explicit matmul_task(const problem& given)
      : what(given.as<matmul_definition>()),
        whole(given),
        left(given.input()),
        right(what.right(given)),
        depth(what.depth(left.extents)),
        columns(given.output().extents[left.extents.size() - 1]),
        left_depth_axis(what.given().transpose_left ? axis::y : axis::x),
        right_depth_axis(what.given().transpose_right ? axis::x : axis::y) {}

  const matmul_definition& what;
  const problem& whole;
  const descriptor &left, &right;
  std::int64_t depth, columns;
  axis left_depth_axis, right_depth_axis;

  bool has_integer_sums() const { return what.integer_results(whole).has_value(); }

  /// Why only the reference can run it, if so.
  std::string_view refusal() const {
    if (right.layout.is_blocked()) return "needs layouts without blocks";
    return has_integer_sums() && !what.has_short_sums(whole) ? "its sums could pass 32 bits" : "";
  }

  /// Where a kernel reads the right side: in the second input, or in a copy of the weights that this adds.
  kept_tensor right_side(plan& steps) const {
    return what.has_weights() ? keep_constant(steps, constant_buffer(), right)
                              : kept_tensor{input_buffer(1), right};
  }

  /// A launch with the options and the epilogue that every kernel needs. The bias is its first step.
  launch_builder launch(plan& steps, const target& where, const kept_tensor& side) const {
    launch_builder builder(steps, where);
    builder.declare("right", {side.tensor.type, side.tensor.layout})
        .constants(matmul_constants{.left_depth_axis = static_cast<int>(left_depth_axis),
                                    .right_depth_axis = static_cast<int>(right_depth_axis)})
        .constants(convolution_sum_constants{.integer_sums = has_integer_sums()});
    if (what.bias() == nullptr) return builder.fuse(whole);
    problem biased = whole;
    biased.fused = add(bound_tensor{*what.bias()}) | whole.fused;
    return builder.fuse(biased, {.first_tensor = constant_buffer(1)});
  }

  kernel::matmul_tensors argument(const kept_tensor& side) const {
    return {.input = input_buffer(),
            .right = side.buffer,
            .output = output_buffer(),
            .input_view = kernel_view(left),
            .right_view = kernel_view(side.tensor),
            .output_view = kernel_view(whole.output()),
            .depth = depth,
            .left_zero_point = what.given().left_zero_point,
            .right_zero_point = what.given().right_zero_point};
  }
};

}  // namespace tenslet::detail
