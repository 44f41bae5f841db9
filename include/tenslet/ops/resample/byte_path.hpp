// What a preset's framework does to 8-bit images, apart from choosing pixels and weights.
#pragma once

#include <array>

#include <tenslet/core/data_type.hpp>
#include <tenslet/ops/resample/windows/positions.hpp>

namespace tenslet::detail {

/// Only u8 has such a path: none of the frameworks filters i8.
constexpr sampling_rule for_input(sampling_rule rule, data_type input) {
  rule.on_bytes = rule.like != arithmetic::exact && input == data_type::u8;
  return rule;
}

constexpr bool is_resized(const axis_mapping& along) {
  return along.length != along.resized || (along.scale != 0 && along.scale != 1);
}

/// A scale can leave an extent as it is: 1.05 takes 10 pixels to 10. OpenCV then copies the image if that
/// holds for every axis, and PyTorch's filters skip such an axis of bytes.
inline void drop_idle_scales(const sampling_rule& rule, std::array<axis_mapping, 3>& axes) {
  bool all_stay = true;
  for (const axis_mapping& along : axes) all_stay = all_stay && along.length == along.resized;
  for (axis_mapping& along : axes) {
    const bool torch_skips = rule.on_bytes && !rule.picks() && along.length == along.resized;
    if (rule.like == arithmetic::opencv ? all_stay : torch_skips) along.scale = 0;
  }
}

/// kernels/resample/windows/regions.cl does the same on the device.
constexpr bool filters_y_first(pass_order order, const axis_mapping& y, const axis_mapping& x) {
  const std::int64_t lost_rows = y.length - y.resized, lost_columns = x.length - x.resized;
  if (lost_rows <= 0) return false;
  return order == pass_order::as_pillow12 ? y.length > 100 * x.length
                                          : order == pass_order::as_pillow13 && lost_rows > 2 * lost_columns;
}

}  // namespace tenslet::detail
