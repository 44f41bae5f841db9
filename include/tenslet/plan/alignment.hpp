// Whether the runs of elements that items move are evenly spaced, and aligned.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include <tenslet/core/addressing.hpp>
#include <tenslet/core/epilogue.hpp>

namespace tenslet::detail {

/// From a position to its neighbour, as long as both are in one block.
constexpr std::int64_t step_of(const axis_addressing& along) {
  return along.block > 1 ? along.lane_stride : along.stride;
}

/// Whether each run of `length` positions that starts at a multiple of `length` is evenly spaced in memory.
constexpr bool is_even(const axis_addressing& along, std::int64_t length) {
  return along.block == 1 || length == 1 || (along.block % length == 0 && along.pad_begin % length == 0);
}

/// Whether the box of `share` positions that an item takes always starts at a multiple of `alignment`
/// elements. The boxes tile `extents`, and each is evenly spaced.
inline bool is_aligned(const std::array<axis_addressing, maximum_rank>& axes, std::int64_t origin,
                       const coordinate& extents, const coordinate& share, std::int64_t alignment) {
  bool aligned = origin % alignment == 0;
  for (std::size_t each = 0; each < maximum_rank; ++each) {
    const axis_addressing& along = axes[each];
    if (extents[each] <= share[each]) continue;
    aligned = aligned && share[each] * step_of(along) % alignment == 0 &&
              (along.block == 1 || along.stride % alignment == 0);
  }
  return aligned;
}

/// Whether every run of `width` elements along `inner` that starts at a multiple of `width` is aligned.
/// Strides of the axes in `flat` do not count: a run continues across them.
inline bool runs_are_aligned(const descriptor& tensor, std::int64_t width,
                             std::initializer_list<axis> flat = {}) {
  const addressing addresses(tensor);
  const axis inner = tensor.layout.innermost().along;
  bool aligned = addresses.origin() % width == 0;
  for (const axis which : tensor_axes) {
    const axis_addressing& along = addresses[which];
    if (along.stored() <= 1 || std::find(flat.begin(), flat.end(), which) != flat.end()) continue;
    if (which != inner || along.block > 1) aligned = aligned && along.stride % width == 0;
    if (which != inner) aligned = aligned && along.lane_stride % width == 0;
    if (which == inner && along.block > 1)
      aligned = aligned && along.block % width == 0 && along.pad_begin % width == 0;
  }
  return aligned;
}

/// The same of every tensor that an epilogue reads.
inline bool runs_are_aligned(const epilogue& chain, std::int64_t width) {
  return std::ranges::all_of(
      tensors_of(chain), [&](const bound_tensor* each) { return runs_are_aligned(each->descriptor, width); });
}

}  // namespace tenslet::detail
