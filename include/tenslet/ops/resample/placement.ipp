#pragma once

#include <algorithm>

#include <tenslet/ops/resample/placement.hpp>

namespace tenslet {

TENSLET_INLINE placement detail::place(fit how, std::int64_t height, std::int64_t width,
                                       std::int64_t output_height, std::int64_t output_width) {
  std::int64_t new_height = output_height, new_width = output_width;
  if (how != fit::stretch && height > 0 && width > 0) {
    const bool is_wider = width * output_height > output_width * height;
    if (is_wider == (how == fit::letterbox)) {
      new_height = std::max<std::int64_t>(1, (2 * height * output_width + width) / (2 * width));
    } else {
      new_width = std::max<std::int64_t>(1, (2 * width * output_height + height) / (2 * height));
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
