// The arguments of pool_large_windows.
#pragma once

#include "common/input.cl"
#include "common/output.cl"
#include "common/view.h"
#include "common/walk.h"
#include "pool/geometry.h"
#include "pool/partial.cl"

// How items and groups share windows. An item's number in its group has the digits lane, slice and window,
// lowest first.
typedef struct {
  divider lanes;          // The items that take different features of one pixel.
  divider slices;         // The items of a group that share a window.
  divider slices_across;  // How many of those lie side by side along x.
  divider parts;          // The groups that share a window.
  index_t slices_down;    // The slices that lie one below the other, in all parts together.
  index_t windows;        // In a group, for each lane.
  index_t first_gap;      // The largest power of two below `slices`, or 0 if there is one slice.
} pool_sharing;

typedef struct {
  const global input_type* input;
  global output_type* output;
  view input_view, output_view;
  pool_geometry windows;
  walk order;
  pool_sharing share;
  global partial* parts;  // Used only if groups share windows.
  local partial* slices;  // Where items hand their results to one another.
  local uint4* stage;     // Used only with FROM_STAGE.
} pool_large_windows_arguments;
