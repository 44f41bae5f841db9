// Tensors whose features are innermost, which convolutions read and write fastest.
#pragma once

#include <cstdint>

#include <tenslet/core/addressing.hpp>
#include <tenslet/core/layouts.hpp>

namespace tenslet::detail {

/// Features innermost at rank 5, as byxf has them at rank 4.
inline constexpr layout bzyxf_layout{"bzyxf", {axis::b, axis::z, axis::y, axis::x, axis::f}};

/// Features innermost, with each pixel starting on a multiple of `alignment` elements.
inline descriptor with_features_innermost(data_type type, const shape& extents, std::int64_t alignment) {
  descriptor tensor{type, extents.size() == 4 ? byxf::value : bzyxf_layout, extents};
  if (extents[1] % alignment != 0) {
    tensor.spacing.pitches = shape::filled(extents.size(), 0);
    tensor.spacing.pitches[extents.size() - 1] = round_up(extents[1], alignment);
  }
  return tensor;
}

/// Whether each run of `length` features that starts at a multiple of `length` is adjacent in memory, and
/// aligned.
inline bool has_aligned_runs(const descriptor& tensor, std::int64_t length) {
  if (length == 1) return true;
  const addressing addresses(tensor);
  const axis_addressing& features = addresses[axis::f];
  bool aligned = addresses.origin() % length == 0;
  if (features.block == 1) {
    aligned = aligned && features.stride == 1;
  } else {
    aligned = aligned && features.lane_stride == 1 && features.block % length == 0 &&
              features.pad_begin % length == 0 && features.stride % length == 0;
  }
  for (const axis which : tensor_axes) {
    const axis_addressing& along = addresses[which];
    if (which != axis::f && along.padded() > 1)
      aligned = aligned && along.stride % length == 0 && along.lane_stride % length == 0;
  }
  return aligned;
}

}  // namespace tenslet::detail
