#pragma once

#include <tenslet/ops/camera/box_mapping.hpp>

namespace tenslet {

TENSLET_INLINE box box_mapping::to_frame(const box& found) const {
  return {found.left * scale_x + offset_x, found.top * scale_y + offset_y, found.right * scale_x + offset_x,
          found.bottom * scale_y + offset_y};
}

TENSLET_INLINE box_mapping mapping_of(const rectangle& region, fit how, const shape& output) {
  if (region.width <= 0 || region.height <= 0 || element_count(output) == 0) {
    return {0, 0, static_cast<double>(region.x), static_cast<double>(region.y)};
  }
  const auto [begin, extents] = place(how, {region.height, region.width}, output);
  const double scale_x = region.width / static_cast<double>(extents[1]),
               scale_y = region.height / static_cast<double>(extents[0]);
  return {scale_x, scale_y, region.x - static_cast<double>(begin[1]) * scale_x,
          region.y - static_cast<double>(begin[0]) * scale_y};
}

}  // namespace tenslet
