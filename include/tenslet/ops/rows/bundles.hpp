// How the tuned kernels cut rows into bundles and steps. kernels/rows/bundles.cl has the terms.
#pragma once

#include <algorithm>
#include <vector>

#include <tenslet/kernels/rows/bundles.hpp>
#include <tenslet/kernels/rows/slots.hpp>
#include <tenslet/ops/rows/launch.hpp>
#include <tenslet/plan/merged_axes.hpp>

namespace tenslet::detail {

/// The input's axes after merging, and the box of a row in them.
struct merged_rows {
  coordinate extent, row;

  explicit merged_rows(const problem& task)
      : extent(on_all_axes(task.input().extents, 1)),
        row(on_all_axes(task.as<rows_definition>().row_extents(task.input().extents), 1)) {
    coordinate kinds{};
    for (std::size_t each = 0; each < maximum_rank; ++each)
      kinds[each] = row[each] == 1 ? 0 : row[each] == extent[each] ? 1 : fixed_axis;
    extent = merged_extents(task, task.input().layout, extent, kinds);
    for (std::size_t each = 0; each < maximum_rank; ++each)
      row[each] = kinds[each] == 1 ? extent[each] : row[each];
  }

  /// Whether every row takes in the whole of a long axis.
  bool spans(axis which) const { return row[slot(which)] > 1 && row[slot(which)] == extent[slot(which)]; }

  /// Whether each row is a stretch of a layout without blocks, and the next follows it.
  bool are_stretches(const layout& order) const {
    if (order.is_blocked()) return false;
    const std::vector<axis> axes = long_axes(order, extent);
    const auto cut = std::ranges::find_if(axes, [&](axis which) { return !spans(which); });
    return cut == axes.end() ||
           std::all_of(cut + 1, axes.end(), [&](axis which) { return row[slot(which)] == 1; });
  }
};

/// Which runs the items load.
struct run_shape {
  axis along;
  std::int64_t width;
  /// A line's first run starts before it, at an aligned address.
  bool shifts = false;
  /// A group copies its rows to local memory first.
  bool is_staged = false;
};

struct bundle_constants {
  TENSLET_CONSTANTS(run_axis, along, shifts, whole_runs, step_digits, input_adjacent, output_adjacent,
                    epilogue_varies);
};

class row_bundles {
public:
  row_bundles(const problem& task, const merged_rows& rows, const run_shape& runs)
      : task_(task), rows_(rows), runs_(runs), order_(reach(), line_along(runs.along, runs.width)) {
    const layout& memory = task.input().layout;
    coordinate others = rows.row;
    others[slot(runs.along)] = 1;
    if (is_along()) order_.along(runs.along);
    for (const axis which : long_axes(memory, others)) {
      if (others[slot(which)] > 1) order_.along(which, others[slot(which)]);
    }
    steps_ = order_.count();
    step_digits_ = order_.constants().walk_digits;
    for (auto each = memory.levels().rbegin(); each != memory.levels().rend(); ++each) {
      if (!rows.spans(each->along)) order_.along(*each);
    }

    for (const axis which : slot_order()) {
      if (rows.spans(which)) continue;
      slot_strides_[slot(which)] = slots_;
      slots_ *= round_up(rows.extent[slot(which)], which == runs.along ? runs.width : 1);
    }
  }

  const merged_rows& rows() const { return rows_; }
  const run_shape& runs() const { return runs_; }
  /// Whether runs lie along the rows, and not across them.
  bool is_along() const { return rows_.spans(runs_.along); }
  std::int64_t count() const { return order_.count() / steps_; }
  std::int64_t steps() const { return steps_; }
  /// How many lanes a row has, if runs go across it. Only a group of features has more than one.
  std::int64_t spread() const { return is_along() ? 1 : rows_.row[slot(runs_.along)]; }

  /// Where summaries and maps are kept between launches. See kernels/rows/slots.h.
  kernel::slots slots(buffer_id memory) const {
    return {.memory = memory, .strides = slot_strides_, .count = slots_};
  }

  launch_builder start(plan& steps, const target& where) const {
    const axis along = runs_.along;
    const auto is_adjacent = [&](const descriptor& tensor) {
      return has_adjacent_runs(tensor, along, runs_.width) &&
             (!runs_.shifts || tensor.layout.block(along) == 1);
    };
    const std::int64_t line = rows_.extent[slot(along)];
    return launch_builder(steps, where)
        .constants(order_.constants())
        .constants(bundle_constants{
            .run_axis = static_cast<int>(along),
            .along = is_along(),
            .shifts = runs_.shifts,
            // A CPU loses little by asking, and builds fewer programs.
            .whole_runs = where.device.kind != device_kind::cpu && !runs_.shifts && line % runs_.width == 0,
            .step_digits = step_digits_,
            .input_adjacent = is_adjacent(task_.input()),
            .output_adjacent = is_adjacent(task_.output()),
            .epilogue_varies =
                !task_.fused.empty() && (line == 1 || varying_axes(task_.fused)[slot(along)])});
  }

  kernel::bundles argument() const {
    return {.input = strides_of(task_.input()),
            .output = strides_of(task_.output()),
            .extent = rows_.extent,
            .order = order_.argument(),
            .count = count(),
            .steps = steps_};
  }

private:
  /// The positions that the runs must cover.
  coordinate reach() const {
    coordinate all = rows_.extent;
    if (runs_.shifts) all[slot(runs_.along)] += runs_.width - 1;
    return all;
  }

  std::vector<axis> slot_order() const {
    std::vector<axis> axes = long_axes(task_.input().layout, rows_.extent);
    std::stable_partition(axes.begin(), axes.end(), [&](axis which) { return which == runs_.along; });
    return axes;
  }

  const problem& task_;
  merged_rows rows_;
  run_shape runs_;
  walk order_;
  std::int64_t steps_ = 1, step_digits_ = 0, slots_ = 1;
  coordinate slot_strides_{};
};

}  // namespace tenslet::detail
