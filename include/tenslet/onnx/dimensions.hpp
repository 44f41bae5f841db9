// Shapes as ONNX has them: of any rank, with NumPy's broadcasting.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <tenslet/core/arithmetic.hpp>
#include <tenslet/core/error.hpp>

namespace tenslet::onnx_import {

using detail::fail;
using detail::text;

using dimensions = std::vector<std::int64_t>;

/// Refuses negative and absurdly large dimensions.
inline std::int64_t count_of(const dimensions& extents) {
  constexpr std::int64_t limit = std::int64_t{1} << 34;
  constexpr std::size_t most_axes = 32;
  if (extents.size() > most_axes)
    fail("a shape of ", extents.size(), " axes passes the limit of ", most_axes);
  std::int64_t count = 1, filled = 1;
  for (const std::int64_t extent : extents) {
    if (extent < 0) fail("the shape ", extents, " has a negative dimension");
    filled = detail::capped_product(filled, std::max<std::int64_t>(extent, 1));
    if (filled > limit) fail("the shape ", extents, " passes the limit of 2^34 elements");
    count *= extent;
  }
  return count;
}

/// Where an axis that may count from the end lies.
inline std::size_t axis_position(std::int64_t axis, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count) fail("there is no axis ", axis, " at rank ", rank);
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

/// The positions of several axes, in rising order.
inline dimensions sorted_axes(const dimensions& axes, std::size_t rank) {
  dimensions positions;
  for (const std::int64_t axis : axes)
    positions.push_back(static_cast<std::int64_t>(axis_position(axis, rank)));
  std::ranges::sort(positions);
  if (std::ranges::adjacent_find(positions) != positions.end())
    fail("the axes ", axes, " name one axis twice");
  return positions;
}

/// `first`, `first + 1` and so on, without `end`.
inline dimensions axes_between(std::size_t first, std::size_t end) {
  dimensions axes(std::max(first, end) - first);
  std::iota(axes.begin(), axes.end(), static_cast<std::int64_t>(first));
  return axes;
}

/// The entries before `position`, and those from it on.
inline dimensions before(const dimensions& list, std::size_t position) {
  return {list.begin(), list.begin() + static_cast<std::ptrdiff_t>(std::min(position, list.size()))};
}
inline dimensions from(const dimensions& list, std::size_t position) {
  return {list.begin() + static_cast<std::ptrdiff_t>(std::min(position, list.size())), list.end()};
}

inline dimensions joined(dimensions first, const dimensions& second, const dimensions& third = {}) {
  first.insert(first.end(), second.begin(), second.end());
  first.insert(first.end(), third.begin(), third.end());
  return first;
}

/// The list with any number of entries in place of the one at `position`.
inline dimensions replaced(const dimensions& list, std::size_t position, const dimensions& entries) {
  return joined(before(list, position), entries, from(list, position + 1));
}

inline dimensions picked(const dimensions& list, const dimensions& positions) {
  dimensions entries;
  for (const std::int64_t position : positions) entries.push_back(list[axis_position(position, list.size())]);
  return entries;
}

inline dimensions with_leading_ones(const dimensions& extents, std::size_t rank) {
  return joined(dimensions(rank - std::min(rank, extents.size()), 1), extents);
}

/// The elements before an axis, along it and after it.
inline dimensions around(const dimensions& extents, std::size_t axis) {
  return {count_of(before(extents, axis)), extents[axis], count_of(from(extents, axis + 1))};
}

inline dimensions broadcast(const dimensions& left, const dimensions& right) {
  dimensions result = with_leading_ones(left, right.size());
  const dimensions other = with_leading_ones(right, left.size());
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    if (result[axis] == 1) result[axis] = other[axis];
    if (other[axis] != 1 && other[axis] != result[axis])
      fail("the shapes ", left, " and ", right, " do not broadcast");
  }
  count_of(result);
  return result;
}

/// In row-major order. An axis of one element has the stride 0, so that it broadcasts.
inline dimensions strides_of(const dimensions& extents) {
  dimensions strides(extents.size());
  std::int64_t stride = 1;
  for (std::size_t axis = extents.size(); axis-- > 0; stride *= extents[axis])
    strides[axis] = extents[axis] == 1 ? 0 : stride;
  return strides;
}

/// A box with steps, which may be negative.
struct slicing {
  dimensions begin, step, extents;

  /// All of a tensor.
  explicit slicing(const dimensions& whole) : begin(whole.size(), 0), step(whole.size(), 1), extents(whole) {}
};

}  // namespace tenslet::onnx_import
