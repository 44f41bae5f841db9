// What crop, pad, concat and reshape share. Each is a reorder between suitable views wherever it can be, and
// so runs at a reorder's speed.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include <tenslet/core/layouts.hpp>
#include <tenslet/core/view.hpp>
#include <tenslet/ops/arrange/frame.hpp>
#include <tenslet/ops/copy/operator.hpp>
#include <tenslet/plan/planner.hpp>

namespace tenslet {

/// bfyx, bfzyx or bfwzyx: the row-major layout of a rank.
constexpr layout planar_layout(std::size_t rank) {
  return rank <= 4 ? bfyx::value : rank == 5 ? bfzyx::value : bfwzyx::value;
}

namespace detail {

/// For an operator that takes any types, and any layouts of one rank.
struct same_rank_definition : definition {
  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.rank() != tags.output.layout.rank() ? "the input and the output differ in rank"
                                                                 : "";
  }

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(In::tags.layout.rank() == Out::tags.layout.rank(),
                  "the two layouts must have the same rank");
  }

  /// The output's extents must be those of `output_shape`, which holds the other rules.
  status check(const problem& task) const override {
    std::vector<shape> inputs;
    inputs.reserve(task.inputs.size());
    for (const descriptor& tensor : task.inputs) inputs.push_back(tensor.extents);
    try {
      const shape expected = output_shape(inputs);
      if (expected == task.output().extents) return {};
      return refuse("the output's extents are ", task.output().extents, ", not ", expected);
    } catch (const invalid_request& broken) {
      return status(broken.what());
    }
  }
};

/// For an operator whose every result is an element of an input's type.
struct moving_definition : same_rank_definition {
  std::optional<integer_range> integer_results(const problem& task) const override {
    return task.input_range();
  }
};

/// Where an axis that may count from the end lies in a shape.
inline std::size_t position_of_axis(std::int64_t given, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (given < -count || given >= count) fail("a tensor of rank ", rank, " has no axis ", given);
  return static_cast<std::size_t>(given < 0 ? given + count : given);
}

/// Appends the launches of reorder's best kernel. It reads the problem's input number `source`; with
/// `addend`, the epilogue's first tensor is that input.
inline void append_reorder(plan& steps, const target& where, const descriptor& from, std::size_t source,
                           const descriptor& to, const epilogue& fused,
                           std::optional<std::size_t> addend = {}) {
  if (element_count(to.extents) == 0) return;
  const request copy = reorder({}, fused).request();
  const problem task = copy.on({from}, {to});
  for (const candidate& kernel : copy.candidates(task.tags())) {
    if (kernel.plan == nullptr || !is_made_for(kernel.devices, where.device.kind)) continue;
    planning made = kernel.plan(task, {where.device, kernel.tiling, 0, false, where.trial});
    if (!made.reason.empty() || !device_refusal(made.steps, where.device).empty()) continue;
    for (launch& each : made.steps.launches) {
      for (argument& value : each.arguments) {
        buffer_id& id = value.buffer;
        if (id.kind == buffer_id::role::input) id.number = source;
        if (id.kind == buffer_id::role::table) id.number += steps.tables.size();
        if (id.kind == buffer_id::role::scratch) id.number += steps.scratch.size();
        if (id.kind == buffer_id::role::operand && addend && id.number-- == 0) id = input_buffer(*addend);
      }
      steps.launches.push_back(std::move(each));
    }
    steps.tables.insert(steps.tables.end(), made.steps.tables.begin(), made.steps.tables.end());
    steps.scratch.insert(steps.scratch.end(), made.steps.scratch.begin(), made.steps.scratch.end());
    steps.wide_indices = steps.wide_indices || made.steps.wide_indices;
    return;
  }
}

/// A reorder into a view would read operands at the view's coordinates.
inline bool has_only_scalars(const epilogue& chain) {
  for (const step& each : chain.steps()) {
    for (const operand& value : each.operands) {
      if (!value.is_scalar()) return false;
    }
  }
  return true;
}

/// See kernels/arrange/place.cl.
struct box_copy {
  std::size_t source = 0;
  coordinate begin{};
  coordinate counts{};
  coordinate origin{};
  coordinate step{1, 1, 1, 1, 1, 1};
  double fill = 0;
};

inline void append_box_copy(plan& steps, const problem& task, const box_copy& box) {
  const descriptor& input = task.inputs[box.source];
  std::int64_t count = 1;
  for (const std::int64_t positions : box.counts) count *= positions;
  launch_builder launch(steps, "place_reference",
                        {sources::common_transfer, sources::arrange_fill, sources::arrange_place});
  launch.constants(saturating_transfer(input.type, task.output().type));
  launch.tensor("input", input_buffer(box.source), input).tensor("output", output_buffer(), task.output());
  launch.numbers("coordinate", "begin", words_of(box.begin))
      .numbers("coordinate", "counts", words_of(box.counts));
  launch.numbers("coordinate", "origin", words_of(box.origin))
      .numbers("coordinate", "step", words_of(box.step));
  pass_fill(launch, input.type, box.fill);
  launch.fuse(task).items(count).finish();
}

inline void require_entries(std::string_view what, const shape& list, const shape& extents) {
  if (!list.empty() && list.size() != extents.size())
    fail(what, ' ', list, " needs an entry for each axis of ", extents);
  for (const std::int64_t entry : list) {
    if (entry <= -size_limit || entry >= size_limit)
      fail(what, ' ', list, " passes the limit of 2^56 elements");
  }
}

}  // namespace detail
}  // namespace tenslet
