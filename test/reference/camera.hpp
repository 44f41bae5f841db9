// Preprocessing step by step: convert the colours of the whole frame, cut the region out, resize, normalise.
#pragma once

#include <tenslet/ops/camera/parameters.hpp>

#include "reference/resample.hpp"

namespace reference {

/// Red, green, blue and luma of one pixel. `planes` are {frames, samples, height, width}.
inline std::array<number, 4> colour_at(const tenslet::frame_format& format,
                                       const std::vector<host_tensor>& planes, std::int64_t frame,
                                       std::int64_t y, std::int64_t x) {
  using enum tenslet::pixel_format;
  const bool is_709 = format.standard == tenslet::colour_standard::bt709;
  const number red_share = is_709 ? 0.2126L : 0.299L, blue_share = is_709 ? 0.0722L : 0.114L;
  const number green_share = 1 - red_share - blue_share;
  if (planes.size() == 1) {
    const bool reversed = format.pixels == bgr || format.pixels == bgra;
    const auto sample = [&](std::int64_t channel) {
      return planes[0][{frame, reversed ? 2 - channel : channel, y, x}];
    };
    return {sample(0), sample(1), sample(2),
            red_share * sample(0) + green_share * sample(1) + blue_share * sample(2)};
  }
  const bool limited = format.range == tenslet::colour_range::limited;
  const auto chroma = [&](std::size_t plane, std::int64_t place) {
    return (planes[plane][{frame, place, y / 2, x / 2}] - 128) / (limited ? 224 : 255);
  };
  const number luma =
      std::max<number>(planes[0][{frame, 0, y, x}] - (limited ? 16 : 0), 0) / (limited ? 219 : 255);
  const number u = chroma(1, format.pixels == nv21 ? 1 : 0);
  const number v = format.pixels == i420 ? chroma(2, 0) : chroma(1, format.pixels == nv21 ? 0 : 1);
  const number red = luma + 2 * (1 - red_share) * v, blue = luma + 2 * (1 - blue_share) * u;
  std::array colours{red, (luma - red_share * red - blue_share * blue) / green_share, blue, luma};
  for (number& colour : colours) colour = 255 * std::clamp<number>(colour, 0, 1);
  return colours;
}

inline tenslet::placement fitted(tenslet::fit how, const tenslet::rectangle& area, std::int64_t height,
                                 std::int64_t width) {
  if (how == tenslet::fit::stretch) return {{0, 0}, {height, width}};
  const bool height_binds =
      static_cast<number>(height) / area.height <= static_cast<number>(width) / area.width;
  const bool keeps_height = height_binds == (how == tenslet::fit::letterbox);
  const auto free_side = [how](number exact) {
    return std::max(1L, how == tenslet::fit::letterbox ? std::lrint(exact) : std::lround(exact));
  };
  const std::int64_t new_height =
      keeps_height ? height : free_side(static_cast<number>(area.height * width) / area.width);
  const std::int64_t new_width =
      keeps_height ? free_side(static_cast<number>(area.width * height) / area.height) : width;
  return {{(height - new_height) / 2, (width - new_width) / 2}, {new_height, new_width}};
}

/// One item for each region. The fill value must be a colour.
inline resampled preprocess(tenslet::resample_mode mode, const tenslet::frame_format& format,
                            const std::vector<host_tensor>& planes,
                            const tenslet::preprocess_parameters& given,
                            const std::vector<tenslet::rectangle>& regions, const shape& extents) {
  resampled batch{host_tensor(extents), 0};
  auto next = batch.exact.values.begin();
  const auto entry = [](const tenslet::operand& colour, std::size_t feature, number otherwise = 0) {
    return colour.values().empty() ? otherwise : colour.values()[colour.is_scalar() ? 0 : feature];
  };
  for (tenslet::rectangle area : regions) {
    if (area.width == 0 || area.height == 0) area = {-1, -1, 1, 1};
    host_tensor cut({1, extents[1], area.height, area.width});
    for_each_index(cut.extents, [&](const shape& index) {
      const std::int64_t y = area.y + index[2], x = area.x + index[3];
      const auto feature = static_cast<std::size_t>(index[1]);
      const std::size_t colour = extents[1] == 1                              ? 3
                                 : given.order == tenslet::channel_order::bgr ? 2 - feature
                                                                              : feature;
      const bool inside = y >= 0 && y < format.height && x >= 0 && x < format.width;
      cut[index] = inside ? colour_at(format, planes, area.frame, y, x)[colour] : entry(given.fill, feature);
    });
    const resampled item = resample(mode,
                                    {.coordinates = given.coordinates,
                                     .antialias = given.antialias,
                                     .exclude_outside = given.exclude_outside,
                                     .placement = fitted(given.fit, area, extents[2], extents[3]),
                                     .fill = given.fill},
                                    cut, {1, extents[1], extents[2], extents[3]});
    for_each_index(item.exact.extents, [&](const shape& index) {
      const auto feature = static_cast<std::size_t>(index[1]);
      *next++ =
          (item.exact[index] - entry(given.mean, feature)) / entry(given.standard_deviation, feature, 1);
    });
    // A colour's terms, below 1024, are rounded 8 times on the way to a normalised value. The filter's gain
    // is below 2.
    batch.error = std::max(batch.error, item.error + 2 * 8 * 0x1p-24L * 1024);
  }
  return batch;
}

}  // namespace reference
