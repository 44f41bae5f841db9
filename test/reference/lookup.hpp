// Gather, sampling at a grid and padding with the input's own elements, as their definitions have them.
#pragma once

#include <tenslet/ops/arrange/pad.hpp>
#include <tenslet/ops/grid_sample/operator.hpp>

#include "reference/host_tensor.hpp"

namespace reference {

inline host_tensor gather(const host_tensor& data, const host_tensor& indices, std::size_t axis,
                          const shape& extents) {
  host_tensor made(extents);
  const auto count = static_cast<number>(data.extents[axis]);
  for_each_index(extents, [&](const shape& at) {
    const number index = indices[at] < 0 ? indices[at] + count : indices[at];
    if (index < 0 || index >= count) return;
    shape from = at;
    from[axis] = static_cast<std::int64_t>(index);
    made[at] = data[from];
  });
  return made;
}

/// Mirrors `position` at `low` and `high` until it lies between them.
inline number bounced(number position, number low, number high) {
  while (low < high && (position < low || position > high))
    position = 2 * (position < low ? low : high) - position;
  return std::clamp(position, low, high);
}

inline host_tensor pad(const host_tensor& input, const shape& begin, const shape& extents,
                       tenslet::pad_mode mode) {
  host_tensor made(extents);
  for_each_index(extents, [&](const shape& at) {
    shape from = at;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      const std::int64_t position = at[axis] - begin[axis], count = input.extents[axis];
      from[axis] = mode == tenslet::pad_mode::edge ? std::clamp<std::int64_t>(position, 0, count - 1)
                   : mode == tenslet::pad_mode::wrap
                       ? (position % count + count) % count
                       : static_cast<std::int64_t>(
                             bounced(static_cast<number>(position), 0, static_cast<number>(count - 1)));
    }
    made[at] = input[from];
  });
  return made;
}

/// The weight of each pixel of an axis for one coordinate of a point, by ONNX's GridSample.
inline std::vector<number> grid_weights(number point, std::int64_t extent, tenslet::resample_mode mode,
                                        const tenslet::grid_sample_parameters& given) {
  using enum tenslet::grid_padding;
  const number last = static_cast<number>(extent - 1), margin = given.align_corners ? 0 : 0.5L;
  number position = (point + 1) / 2 * (last + 2 * margin) - margin;
  if (given.padding == reflection) position = bounced(position, -margin, last + margin);
  std::vector<number> weights(static_cast<std::size_t>(extent));
  for (int step = -1; step <= 2; ++step) {
    number pixel = std::floor(position) + step;
    const number far = std::abs(position - pixel), a = -0.75L;
    const number weight = mode == tenslet::resample_mode::nearest
                              ? (pixel == std::nearbyint(position) ? 1 : 0)
                          : mode == tenslet::resample_mode::linear ? std::max<number>(1 - far, 0)
                          : far <= 1 ? (a + 2) * far * far * far - (a + 3) * far * far + 1
                                     : a * (far - 1) * (far - 2) * (far - 2);
    if (given.padding == reflection) pixel = bounced(pixel, -margin, last + margin);
    if (given.padding == border) pixel = std::clamp<number>(pixel, 0, last);
    if (pixel >= 0 && pixel <= last) weights[static_cast<std::size_t>(pixel)] += weight;
  }
  return weights;
}

inline host_tensor grid_sample(const host_tensor& image, const host_tensor& grid, const shape& extents,
                               tenslet::resample_mode mode, const tenslet::grid_sample_parameters& given) {
  host_tensor made(extents);
  const std::size_t rank = extents.size();
  shape points = grid.extents, pixels = image.extents;
  points[rank - 1] = pixels[0] = pixels[1] = 1;
  for_each_index(points, [&](shape point) {
    shape to = point;
    std::vector<std::vector<number>> weights(rank);
    for (std::size_t axis = 2; axis < rank; ++axis) {
      to[axis] = point[axis - 1];
      point[rank - 1] = static_cast<std::int64_t>(rank - 1 - axis);
      weights[axis] = grid_weights(grid[point], image.extents[axis], mode, given);
    }
    for_each_index(pixels, [&](shape from) {
      number weight = 1;
      for (std::size_t axis = 2; axis < rank; ++axis)
        weight *= weights[axis][static_cast<std::size_t>(from[axis])];
      from[0] = to[0];
      for (to[1] = 0; weight != 0 && to[1] < extents[1]; from[1] = ++to[1]) made[to] += weight * image[from];
    });
  });
  return made;
}

}  // namespace reference
