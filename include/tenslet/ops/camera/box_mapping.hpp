// The way back from a network's detections to the frame.
#pragma once

#include <tenslet/ops/camera/frame_format.hpp>
#include <tenslet/ops/resample/placement.hpp>

namespace tenslet {

/// The edges of a box, in pixels and fractions of them. A whole 640x480 image is {0, 0, 640, 480}.
struct box {
  double left = 0;    ///< The x of the left edge.
  double top = 0;     ///< The y of the upper edge.
  double right = 0;   ///< The x of the right edge.
  double bottom = 0;  ///< The y of the lower edge.
};

/// Takes a position in the output of `preprocess` back to the frame: x becomes x * scale_x + offset_x, and
/// likewise y.
struct box_mapping {
  double scale_x = 1;   ///< The frame's pixels for each of the output's, along x.
  double scale_y = 1;   ///< The frame's pixels for each of the output's, along y.
  double offset_x = 0;  ///< Where the output's left edge lies in the frame.
  double offset_y = 0;  ///< Where the output's upper edge lies in the frame.

  /// The box in the frame that corresponds to one in the output.
  box to_frame(const box& found) const;
};

/// The mapping for a region that `preprocess` has fitted to an output of these extents. If the region is
/// empty, every position maps to its corner.
box_mapping mapping_of(const rectangle& region, fit how, const shape& output);

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/camera/box_mapping.ipp>
#endif
