#pragma once

#include <tenslet/core/layouts.hpp>
#include <tenslet/ops/camera/frame_format.hpp>

namespace tenslet {

TENSLET_INLINE status validate(const frame_format& format) {
  using namespace detail;
  if (static_cast<std::size_t>(format.pixels) >= pixel_table.size()) return refuse("unknown pixel format");
  const pixel_facts& facts = facts_of(format.pixels);
  if (format.width < 1 || format.height < 1 || format.width > frame_limit || format.height > frame_limit) {
    return refuse("a frame of ", format.width, 'x', format.height, " has a side outside the limits of 1 and ",
                  frame_limit);
  }
  if (facts.is_yuv() && (format.width % 2 != 0 || format.height % 2 != 0)) {
    return refuse(facts.name, " needs an even width and height, not ", format.width, 'x', format.height);
  }
  if (format.count < 0 || format.count > frame_limit) {
    return refuse("the count of frames, ", format.count, ", is outside the limits of 0 and ", frame_limit);
  }
  return {};
}

TENSLET_INLINE std::vector<descriptor> packed_planes(const frame_format& format) {
  detail::require(validate(format));
  std::vector<descriptor> planes;
  std::int64_t bytes = 0;
  for (const int samples : detail::facts_of(format.pixels).samples) {
    const std::int64_t step = planes.empty() ? 1 : 2, height = format.height / step,
                       width = format.width / step;
    if (samples != 0)
      planes.push_back({u8{}, byxf{}, {format.count, samples, height, width}, {.offset = bytes}});
    bytes += samples * height * width;
  }
  for (descriptor& plane : planes) plane.spacing.pitches = {bytes, 0, 0, 0};
  return planes;
}

TENSLET_INLINE std::int64_t packed_bytes(const frame_format& format) {
  return packed_planes(format).front().spacing.pitches[0] * format.count;
}

}  // namespace tenslet
