// Softmax, norms and reductions on a CPU: an item holds a bundle in the first cache, as vectors. See
// sweeps.cl.

#include "common/vectors.cl"
#include "rows/cpu/vectors_arguments.h"
#include "rows/sweeps.cl"

INLINE real load_part(sweeps given, run_place place) {
  const global input_type* from = given.input + input_locate(given.bundles.input, place.at);
  input_vector run;
  FOR_LANES(lane, LANES) {
    const index_t apart = input_locate(given.bundles.input, advanced(place.at, RUN_AXIS, (index_t)lane));
    ((input_type*)&run)[lane] = lane >= place.lanes.end ? 0
                                : INPUT_ADJACENT        ? from[lane]
                                                        : given.input[apart];
  }
  return lane_numbers() < place.lanes.end ? to_floats(run) : neutral_element();
}

INLINE void load_batch(sweeps given, batch steps, real* held) {
  FOR_STEPS(each, steps) {
    const run_place place = place_in(given, steps, each);
    const global input_type* from = given.input + input_locate(given.bundles.input, place.at);
    fetch_far_ahead(from, ALONG ? 2048 : 256);
    held[each] =
        INPUT_ADJACENT && is_whole(place.lanes) ? to_floats(load_input(from)) : load_part(given, place);
  }
}

// A position is a whole number already, which saves most of a conversion.
INLINE output_vector stored_results(real results) {
  if (!PICKS || HAS_EPILOGUE) return from_floats(results);
  output_vector run;
  FOR_LANES(lane, LANES)((output_type*)&run)[lane] = output_from_integer((int)LANE(results, lane));
  return run;
}

INLINE void store_results(sweeps given, const epilogue_state* fused, run_place place, real results) {
  const bool whole = is_whole(place.lanes);
  if (HAS_EPILOGUE && (whole || !EPILOGUE_VARIES)) {
    FOR_LANES(lane, LANES)
    LANE(results, lane) = epilogue(fused, LANE(results, lane), advanced(place.at, RUN_AXIS, (index_t)lane));
  } else if (HAS_EPILOGUE) {
    FOR_LANES(lane, LANES) {
      if (lane < place.lanes.end)
        LANE(results, lane) =
            epilogue(fused, LANE(results, lane), advanced(place.at, RUN_AXIS, (index_t)lane));
    }
  }
  const output_vector run = stored_results(results);
  global output_type* to = given.output + output_locate(given.bundles.output, place.at);
  if (OUTPUT_ADJACENT && whole) {
    store_output(to, run);
    return;
  }
  FOR_LANES(lane, LANES) {
    const index_t apart = output_locate(given.bundles.output, advanced(place.at, RUN_AXIS, (index_t)lane));
    if (lane < place.lanes.end)
      *(OUTPUT_ADJACENT ? to + lane : given.output + apart) = ((const output_type*)&run)[lane];
  }
}

KERNEL void rows_vectors(rows_vectors_arguments given, const epilogue_state* fused, index_t task) {
#pragma unroll 1
  for (index_t turn = 0; turn < given.turns; ++turn) {
    const crew alone = {.number = task * given.turns + turn, .size = 1};
    sweep(given.sweeps, fused, alone, (int)given.held);
  }
}
