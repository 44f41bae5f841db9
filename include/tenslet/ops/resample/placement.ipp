#pragma once

#include <algorithm>

#include <tenslet/ops/resample/placement.hpp>

namespace tenslet {

TENSLET_INLINE placement detail::place(fit how, std::int64_t height, std::int64_t width,
                                       std::int64_t output_height, std::int64_t output_width) {
  const auto free_side = [how](std::int64_t product, std::int64_t divisor) {
    const std::int64_t side = (2 * product + divisor) / (2 * divisor);
    const bool is_tie = side * 2 * divisor == 2 * product + divisor;
    return std::max<std::int64_t>(how == fit::letterbox && is_tie ? side - side % 2 : side, 1);
  };
  std::int64_t new_height = output_height, new_width = output_width;
  if (how != fit::stretch && height > 0 && width > 0) {
    const bool is_wider = width * output_height > output_width * height;
    if (is_wider == (how == fit::letterbox)) {
      new_height = free_side(height * output_width, width);
    } else {
      new_width = free_side(width * output_height, height);
    }
  }
  return {{(output_height - new_height) / 2, (output_width - new_width) / 2}, {new_height, new_width}};
}

TENSLET_INLINE placement place(fit how, const shape& input, const shape& output) {
  for (const shape& extents : {input, output}) {
    const std::size_t rank = extents.size();
    if (rank < 2 || std::min(extents[rank - 2], extents[rank - 1]) < 0 ||
        std::max(extents[rank - 2], extents[rank - 1]) > detail::resample_extent_limit) {
      detail::fail("place: ", extents, " must end with a height and a width from 0 to the limit of 2^25");
    }
  }
  return detail::place(how, input[input.size() - 2], input[input.size() - 1], output[output.size() - 2],
                       output[output.size() - 1]);
}

}  // namespace tenslet
