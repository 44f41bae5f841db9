// Makes lines longer, by merging the axes that follow one another in all the tensors of a launch.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <tenslet/core/epilogue.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// The axes along which an operand of the epilogue differs. Their positions must stay what they are.
inline std::array<bool, maximum_rank> varying_axes(const epilogue& chain) {
  std::array<bool, maximum_rank> varies{};
  for (const step& each : chain.steps()) {
    for (const operand& value : each.operands) {
      const coordinate extents = value.tensor() != nullptr
                                     ? on_all_axes(value.tensor()->descriptor.extents, 1)
                                     : line_along(axis::f, std::ssize(value.values()));
      for (std::size_t which = 0; which < maximum_rank; ++which)
        varies[which] = varies[which] || extents[which] > 1;
    }
  }
  return varies;
}

/// The kind of an axis that merges with no other.
inline constexpr std::int64_t fixed_axis = -1;

/// `extents`, with each outer axis merged into the inner one of `order` that it continues, which leaves it
/// extent 1. Kernels address the tensors as before. Only axes of one kind merge, and a tensor must have both
/// or be broadcast along both. No layout may have a plane.
inline coordinate merged_extents(const problem& task, const layout& order, coordinate extents,
                                 const coordinate& kinds = {}) {
  std::vector<addressing> tensors(task.inputs.begin(), task.inputs.end());
  tensors.emplace_back(task.output());
  const std::array<bool, maximum_rank> varies = varying_axes(task.fused);
  const auto is_free = [&](axis which) {
    return extents[slot(which)] > 1 && !varies[slot(which)] && kinds[slot(which)] != fixed_axis;
  };
  const auto merges = [&](axis inner, axis outer) {
    return is_free(inner) && is_free(outer) && inner != outer && kinds[slot(inner)] == kinds[slot(outer)] &&
           std::all_of(tensors.begin(), tensors.end(), [&](const addressing& tensor) {
             const axis_addressing &low = tensor[inner], &high = tensor[outer];
             if (low.extent == 1 || high.extent == 1) return low.extent == high.extent;
             return low.block == 1 && high.block == 1 && high.stride == low.stride * extents[slot(inner)];
           });
  };
  const auto levels = order.levels();
  for (std::size_t inner = levels.size(); inner-- > 0;) {
    for (std::size_t outer = inner; outer-- > 0;) {
      if (merges(levels[inner].along, levels[outer].along))
        extents[slot(levels[inner].along)] *= std::exchange(extents[slot(levels[outer].along)], 1);
    }
  }
  return extents;
}

/// The axes of a layout, innermost first, without those of extent 1. If all have it, the innermost.
inline std::vector<axis> long_axes(const layout& order, const coordinate& extents) {
  std::vector<axis> found;
  for (auto each = order.levels().rbegin(); each != order.levels().rend(); ++each) {
    if (extents[slot(each->along)] > 1 && std::find(found.begin(), found.end(), each->along) == found.end())
      found.push_back(each->along);
  }
  if (found.empty()) found.push_back(order.innermost().along);
  return found;
}

/// Whether the elements of each run of `width` positions along an axis are adjacent. Runs start at multiples
/// of `width`.
inline bool has_adjacent_runs(const descriptor& tensor, axis along, std::int64_t width) {
  const axis_addressing line = addressing(tensor)[along];
  return width == 1 || (step_of(line) == 1 && is_even(line, width));
}

/// Whether they are also aligned to their width, throughout the merged `extents`.
inline bool runs_are_aligned(const descriptor& tensor, coordinate extents, axis along, std::int64_t width) {
  const addressing addresses(tensor);
  std::array<axis_addressing, maximum_rank> axes{};
  for (const axis which : tensor_axes) {
    axes[slot(which)] = addresses[which];
    if (addresses[which].extent == 1) extents[slot(which)] = 1;
  }
  return has_adjacent_runs(tensor, along, width) &&
         is_aligned(axes, addresses.origin(), extents, line_along(along, width), width);
}

}  // namespace tenslet::detail
