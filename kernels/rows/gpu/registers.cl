// Softmax, norms and reductions on a GPU: a crew holds a bundle in its registers. See sweeps.cl.
//
// Rows that follow one another in memory, but are not aligned, pass through local memory. The group moves
// whole chunks, and its crews take single elements.
//
// STAGED_CREW     the size of those crews, or 0 if nothing is staged
// STAGED_CHUNKS   the length of `sweeps.rows`
// OUTPUT_ALIGNED  every run of the output is adjacent and aligned

#include "common/read_ahead.cl"
#include "common/stage.cl"
#include "rows/gpu/registers_arguments.h"
#include "rows/sweeps.cl"

#if STAGED_CREW

INLINE void load_batch(sweeps given, batch steps, real* held) {
  const local input_type* staged = (const local input_type*)given.rows;
  FOR_STEPS(each, steps) {
    held[each] = input_to_float(staged[input_locate(given.bundles.input, place_in(given, steps, each).at)]);
  }
  if (!REDUCES) barrier(CLK_LOCAL_MEM_FENCE);  // The results take the input's place.
}

INLINE void store_results(sweeps given, const epilogue_state* fused, run_place place, real result) {
  ((local output_type*)given.rows)[output_locate(given.bundles.output, place.at)] =
      output_from_float(epilogue(fused, result, place.at));
}

// The tensors' offsets are moved so that positions in the group's rows lead into the stage.
INLINE void sweep_group(rows_registers_arguments given, const epilogue_state* fused) {
  enum { CREWS = GROUP_SIZE / STAGED_CREW };
  sweeps moved = given.sweeps;
  const index_t first = group_index() * CREWS, skipped = first * moved.bundles.steps;
  const int length = (int)(min(moved.bundles.count.divisor - first, (index_t)CREWS) * moved.bundles.steps);
  const index_t from = moved.bundles.input.offset + skipped, to = moved.bundles.output.offset + skipped;
  stage_input(moved.rows, moved.input, given.input_size, from, length, STREAMED);
  moved.bundles.input.offset -= from & -input_chunk;
  if (!REDUCES) moved.bundles.output.offset -= to & -output_chunk;
  sweep(moved, fused, crew_of(31 - clz(STAGED_CREW), given.stage), HELD);
  if (!REDUCES)
    write_stretches(moved.output, staged_output(moved.rows, to), (stretches){to, length, 1}, true);
}

#else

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
  if (whole && (OUTPUT_ALIGNED || (OUTPUT_ADJACENT && (offset & (WIDTH - 1)) == 0))) {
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

INLINE void sweep_group(rows_registers_arguments given, const epilogue_state* fused) {
  sweep(given.sweeps, fused, crew_of((int)given.crew_bits, given.stage), HELD);
}

#endif

KERNEL void rows_registers(rows_registers_arguments given, const epilogue_state* fused) {
  read_ahead(given.sweeps.input, given.stream);
  sweep_group(given, fused);
}
