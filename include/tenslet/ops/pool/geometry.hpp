// The windows that a pooling's parameters give each axis.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <tenslet/core/window.hpp>

namespace tenslet::detail {

struct pool_axis : axis_window {
  std::int64_t pad_end = 0;
  /// The windows differ in size. `window` is then only an upper bound, and the stride means nothing.
  bool adaptive = false;

  /// As for any axis, but only an upper bound if the windows differ in size.
  constexpr std::int64_t span(std::int64_t windows = 1) const {
    return adaptive ? windows * input / output + 2 : axis_window::span(windows);
  }
};

/// If `output` divides `input`, these are plain windows that lie side by side.
constexpr pool_axis adaptive_axis(std::int64_t input, std::int64_t output) {
  const std::int64_t whole = output == 0 ? 0 : input / output;
  const bool uneven = whole * output != input && output > 0;
  const std::int64_t window = std::max<std::int64_t>(whole + (uneven ? 2 : 0), 1);
  return {{.input = input, .output = output, .window = window, .stride = window}, 0, uneven};
}

struct pool_geometry {
  /// z, y, x.
  std::array<pool_axis, 3> axes{};

  const pool_axis& z() const { return axes[0]; }
  const pool_axis& y() const { return axes[1]; }
  const pool_axis& x() const { return axes[2]; }

  std::int64_t taps() const { return capped_product(z().window, capped_product(y().window, x().window)); }
  bool is_adaptive() const { return z().adaptive || y().adaptive || x().adaptive; }
};

}  // namespace tenslet::detail
