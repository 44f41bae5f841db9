// A copy as the tuned kernels see it: the output's axes, each with its place on both sides, and merged with
// its neighbours wherever that changes no address.
#pragma once

#include <algorithm>
#include <array>

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/copy/merged.hpp>
#include <tenslet/ops/copy/definition.hpp>
#include <tenslet/ops/copy/transfer.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/merged_axes.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// The input or the output. Axes have the output's names.
struct copy_side {
  descriptor tensor{};
  std::array<axis_addressing, maximum_rank> axes{};
  std::int64_t origin = 0;
  /// Innermost first, without the levels that have only one step.
  std::array<level, 8> levels{};
  std::size_t level_count = 0;

  const axis_addressing& operator[](axis which) const { return axes[slot(which)]; }
  std::int64_t step(axis which) const { return step_of(axes[slot(which)]); }
  axis innermost() const { return level_count == 0 ? axis::x : levels[0].along; }
  std::int64_t offset_of(const coordinate& at) const {
    std::int64_t offset = origin;
    for (std::size_t each = 0; each < maximum_rank; ++each)
      offset += axes[each].term(at[each]) - axes[each].term(0);
    return offset;
  }
  int bytes() const { return size_of(tensor.type); }
};

/// See kernels/copy/merged.cl.
struct merged_constants {
  TENSLET_CONSTANTS(output_axes, tails);
};

struct merged_copy {
  copy_side input, output;
  /// An axis that was merged into another has extent 1. `stored` includes the output's block tails.
  coordinate extent{}, stored{};
  /// The epilogue's operands differ along these axes, so their positions must stay what they are.
  std::array<bool, maximum_rank> varies{};

  explicit merged_copy(const problem& task)
      : input{task.input()},
        output{task.output()},
        varies(varying_axes(task.fused)),
        copy_(task.as<copy_definition>()),
        task_(task),
        names_(copy_.output_axes(task.input().extents.size())) {
    if (is_one_run()) flatten();
    const addressing from(input.tensor), to(output.tensor);
    input.origin = from.origin();
    output.origin = to.origin();
    extent = on_all_axes(output.tensor.extents, 1);
    stored = to.stored_extents();
    for (const axis which : tensor_axes) {
      input.axes[slot(names_[slot(which)])] = from[which];
      output.axes[slot(which)] = to[which];
    }
    while (merge_a_pair()) {
    }
    list_levels(input, names_, extent);
    list_levels(output, tensor_axes, stored);
  }

  bool has_epilogue() const { return !task_.fused.empty(); }
  bool has_varying_epilogue() const { return std::find(varies.begin(), varies.end(), true) != varies.end(); }

  /// Whether each side's innermost axis is the one that its layout names. It is not if that axis has extent
  /// 1, as f has in a grey byxf image.
  bool has_nominal_axes() const {
    return input.innermost() == names_[slot(input.tensor.layout.innermost().along)] &&
           output.innermost() == output.tensor.layout.innermost().along;
  }

  /// A program that only some shapes need takes longer to build than it would ever save on a small tensor.
  bool deserves_own_program() const { return element_count(output.tensor.extents) >= 1 << 20; }

  /// A launch with the options that all tuned copies need. `flatten` changes the layouts.
  launch_builder start(plan& steps, const target& where) const {
    int output_axes = 0;
    for (const axis which : tensor_axes)
      output_axes |= static_cast<int>(names_[slot(which)]) << 3 * slot(which);
    launch_builder launch = input.tensor.layout == task_.input().layout
                                ? launch_builder(steps, where)
                                : launch_builder(steps)
                                      .declare("input", {input.tensor.type})
                                      .declare("output", {output.tensor.type});
    return launch.constants(transfer_of(task_))
        .constants(merged_constants{.output_axes = output_axes, .tails = may_have_tails()});
  }
  launch_builder start(plan& steps, const target& where, const walk& order) const {
    return start(steps, where).constants(order.constants());
  }

  kernel::merged_copy argument() const {
    return {.from = strides_of(input.tensor),
            .to = strides_of(output.tensor),
            .extent = extent,
            .stored = stored,
            .shift = copy_.shift()};
  }

private:
  /// Small tensors share one program, with tails or without.
  bool may_have_tails() const {
    return output.tensor.layout.is_blocked() && (stored != extent || !deserves_own_program());
  }

  /// Whether both tensors are the same unbroken run, in one blocked layout. Blocked axes cannot be merged, so
  /// `flatten` treats this case.
  bool is_one_run() const {
    const descriptor &from = input.tensor, &to = output.tensor;
    return from.layout == to.layout && from.layout.is_blocked() && names_ == tensor_axes &&
           !has_varying_epilogue() && is_packed(from) && is_packed(to) &&
           addressing(packed(to)).buffer_size() == element_count(to.extents);
  }

  void flatten() {
    for (descriptor* tensor : {&input.tensor, &output.tensor}) {
      *tensor = {tensor->type,
                 {},
                 {1, 1, 1, element_count(tensor->extents)},
                 {.offset = addressing(*tensor).origin()}};
    }
  }

  bool merge_a_pair() {
    const auto is_plain = [&](std::size_t which) {
      return extent[which] > 1 && !varies[which] && input.axes[which].block == 1 &&
             output.axes[which].block == 1;
    };
    for (std::size_t inner = 0; inner < maximum_rank; ++inner) {
      for (std::size_t outer = 0; outer < maximum_rank && is_plain(inner); ++outer) {
        const auto continues = [&](const copy_side& side) {
          return side.axes[outer].stride == side.axes[inner].stride * extent[inner];
        };
        if (!is_plain(outer) || !continues(input) || !continues(output)) continue;
        stored[inner] = extent[inner] *= extent[outer];
        stored[outer] = extent[outer] = 1;
        return true;
      }
    }
    return false;
  }

  static void list_levels(copy_side& side, const std::array<axis, maximum_rank>& names,
                          const coordinate& extents) {
    const auto levels = side.tensor.layout.levels();
    for (std::size_t each = levels.size(); each-- > 0;) {
      const level named{names[slot(levels[each].along)], levels[each].block};
      if (extents[slot(named.along)] > (named.block > 1 ? 1 : side[named.along].block))
        side.levels[side.level_count++] = named;
    }
  }

  const copy_definition& copy_;
  const problem& task_;
  /// For each axis of the input, the output's name for it.
  std::array<axis, maximum_rank> names_;
};

/// How many elements of a box follow one another in a side's order of memory, and the axis along which the
/// box must grow for there to be more; `plane` if there is none.
struct unbroken_run {
  std::int64_t length = 1;
  axis limit = axis::plane;
};

inline unbroken_run run_in(const copy_side& side, const coordinate& box, const coordinate& extents) {
  unbroken_run run;
  for (const level& each : std::span(side.levels.data(), side.level_count)) {
    const std::int64_t have = box[slot(each.along)], all = extents[slot(each.along)];
    const std::int64_t whole = each.block > 1 ? std::min<std::int64_t>(each.block, all) : all;
    run.length *= ceil_divide(std::min(have, whole), each.block > 1 ? 1 : side[each.along].block);
    if (have < whole) return {run.length, each.along};
  }
  return run;
}

/// Whether a tile's positions along an axis are evenly spaced in memory, wherever the tile lies.
constexpr bool is_even_in_tile(const axis_addressing& along, std::int64_t tile, std::int64_t extent) {
  return is_even(along, tile) || (tile >= extent && along.pad_begin % along.block + extent <= along.block);
}

/// At most `size_limit`.
constexpr std::int64_t volume_of(const coordinate& box) {
  std::int64_t volume = 1;
  for (const std::int64_t extent : box) volume = capped_product(volume, extent);
  return volume;
}

}  // namespace tenslet::detail
