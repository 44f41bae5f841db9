// Which element of the input an element of the output takes.
//
// AXIS  the axis along which the indices pick
#pragma once

#include "common/transfer.cl"
#include "gather/tensors.h"

// False if the index is out of range. `from` is then no element.
INLINE bool find_source(const gather_tensors* given, coordinate at, coordinate* from) {
  const long index =
      given->indices[indices_offset(given->indices_view, broadcast_position(given->indices_view, at))];
  const index_t extent = component(given->input_view.extent, AXIS);
  const bool is_valid = index >= -extent && index < extent;
  const index_t picked = is_valid ? (index_t)(index < 0 ? index + extent : index) : 0;
  *from = broadcast_position(given->input_view, advanced(at, AXIS, picked - component(at, AXIS)));
  return is_valid;
}

INLINE output_type picked_element(const gather_tensors* given, const epilogue_state* fused, coordinate at) {
  coordinate from;
  const bool is_valid = find_source(given, at, &from);
  return transfer(fused, is_valid ? given->input[input_offset(given->input_view, from)] : 0, 0, at);
}
