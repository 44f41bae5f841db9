// Softmax, norms and reductions on a GPU: a crew holds a bundle in its registers. See sweeps.cl.

#include "rows/gpu/registers_arguments.h"
#include "rows/sweeps.cl"

// A whole run is one aligned access, unless it is narrower than a word.
enum { RUN_BYTES = WIDTH * input_bytes, LOADS_WORDS = RUN_BYTES >= 4 };

// All words are asked for before any is unpacked, so that their loads are under way together.
INLINE void load_batch(sweeps given, batch steps, real* held) {
  uint words[HELD][4];
  FOR_STEPS(each, steps) {
    const run_place place = place_in(given, steps, each);
    const global input_type* from = given.input + input_locate(given.bundles.input, place.at);
    if (LOADS_WORDS && is_whole(place.lanes)) load_words(words[each], from, RUN_BYTES, RUN_BYTES);
    if (WIDTH == 1 && input_bytes <= 2) words[each][0] = (uint)*from;
  }
  FOR_STEPS(each, steps) {
    const run_place place = place_in(given, steps, each);
    if ((LOADS_WORDS || WIDTH == 1) && is_whole(place.lanes)) {
#pragma unroll
      for (int lane = 0; lane < WIDTH; ++lane)
        LANE(held[each], lane) = input_to_float(input_element(words[each], lane));
      continue;
    }
    const index_t offset = input_locate(given.bundles.input, place.at);
    input_type run[WIDTH];
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane)
      run[lane] = has_lane(place.lanes, lane) ? given.input[offset + lane] : 0;
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane)
      LANE(held[each], lane) = has_lane(place.lanes, lane) ? input_to_float(run[lane]) : neutral_element();
  }
}

INLINE void store_results(sweeps given, const epilogue_state* fused, run_place place, real results) {
  const bool whole = is_whole(place.lanes), in_one_go = whole || !EPILOGUE_VARIES;
  if (in_one_go) epilogue_run(fused, &LANE(results, 0), WIDTH, place.at, RUN_AXIS);
  const index_t offset = output_locate(given.bundles.output, place.at);
  if (whole && OUTPUT_ADJACENT && (offset & (WIDTH - 1)) == 0) {
    output_store_floats(given.output + offset, &LANE(results, 0), WIDTH, WIDTH);
    return;
  }
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    if (!has_lane(place.lanes, lane)) continue;
    const coordinate at = advanced(place.at, RUN_AXIS, lane);
    given.output[OUTPUT_ADJACENT ? offset + lane : output_locate(given.bundles.output, at)] =
        output_from_float(in_one_go ? LANE(results, lane) : epilogue(fused, LANE(results, lane), at));
  }
}

KERNEL void rows_registers(rows_registers_arguments given, const epilogue_state* fused) {
  sweep(given.sweeps, fused, crew_of((int)given.crew_bits, given.stage), HELD);
}
