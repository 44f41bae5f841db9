// The sizes of kernels/matmul/cpu/sweep.cl.
#pragma once

#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

struct band_shape {
  static constexpr std::int64_t strip_length = 16, sweep_rows = 6;

  struct options {
    TENSLET_CONSTANTS(band_strips);
  };

  /// Variant 0 has the width that suits the device's registers, and variant 1 the other.
  explicit band_shape(const target& where)
      : strips((where.device.float_lanes >= strip_length) == (where.variant == 0) ? 4 : 1) {}

  std::int64_t strips;

  std::int64_t length() const { return strips * strip_length; }
  std::int64_t bytes() const { return 4 * length(); }
  options constants() const { return {.band_strips = strips}; }
};

}  // namespace tenslet::detail
