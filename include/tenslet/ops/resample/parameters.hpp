// What a caller can ask of resample, besides the mode.
#pragma once

#include <optional>

#include <tenslet/core/epilogue.hpp>
#include <tenslet/ops/resample/modes.hpp>
#include <tenslet/ops/resample/placement.hpp>

namespace tenslet {

/// The parameters of `resample`. A list covers the last axes: {2, 2} is y and x, and {2} is x alone.
struct resample_parameters {
  /// The output's spatial extents, for `output_shape` and `evaluate`. An output that is given must have them.
  shape sizes{};
  /// Output over input. Without `sizes`, an extent becomes floor(extent * scale). Positions are mapped by the
  /// scale itself, which may differ a little from the ratio of the extents.
  per_axis<double> scales{};
  /// Where output positions lie in the input: `half_pixel`, unless the mode says otherwise. Of the presets,
  /// only `torch_bilinear` and `torch_bicubic` have a choice, which is `align_corners`.
  std::optional<tenslet::coordinates> coordinates{};
  /// Which of two neighbours `nearest` takes.
  tenslet::nearest_rule nearest_rule = nearest_rule::round_prefer_floor;
  /// When shrinking, widens the filter by the ratio, so that every input pixel counts.
  bool antialias = false;
  /// Drops the taps outside the input and renormalises the others, instead of repeating the edge.
  bool exclude_outside = false;
  /// The parameter a of Keys' cubic filter, from -16 to 16.
  double cubic_coefficient = -0.75;
  /// How many zeros are put before each axis of the input, before it is resized.
  shape pad_begin{};
  /// How many zeros are put after each axis of the input, before it is resized.
  shape pad_end{};
  /// Where the region of `tf_crop_and_resize` begins, as a fraction of each axis. 0 by default.
  per_axis<double> region_begin{};
  /// Where the region of `tf_crop_and_resize` ends, as a fraction of each axis. 1 by default.
  per_axis<double> region_end{};
  /// Where the resized image lies in the output. By default it covers it exactly.
  tenslet::placement placement{};
  /// The value around a placement, and where a region lies outside the input. It passes through the epilogue.
  /// A scalar, or a list for up to four features.
  operand fill = 0;
};

}  // namespace tenslet
