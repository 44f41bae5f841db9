// Fills both outputs from the ranking: one item for a stored position of each.

#include "common/transfer.cl"
#include "top_k/ranking.cl"
#include "top_k/store_arguments.h"

INLINE coordinate line_of(coordinate at) { return advanced(at, AXIS, -component(at, AXIS)); }

INLINE index_t position_for(ranking given, coordinate at) {
  index_t line = 0;
#pragma unroll
  for (int axis = AXIS_B; axis <= AXIS_X; ++axis)
    line = line * component(given.lines, axis) + component(line_of(at), axis);
  return (index_t)given.positions[line * given.count + component(at, AXIS)];
}

KERNEL void top_k_store(top_k_store_arguments given, const epilogue_state* fused) {
  coordinate at;
  if (output_stored_position(given.output_view, item_index(), &at)) {
    output_type result = 0;
    if (is_element(given.output_view, at))
      result =
          transfer(fused, element_of(given.ranking, line_of(at), position_for(given.ranking, at)), 0, at);
    given.output[output_offset(given.output_view, at)] = result;
  }
  if (indices_stored_position(given.indices_view, item_index(), &at)) {
    given.indices[indices_offset(given.indices_view, at)] =
        is_element(given.indices_view, at) ? (indices_type)position_for(given.ranking, at) : 0;
  }
}
