// Merges the summaries of each row's parts, with a crew for each row. It sweeps over them as over elements.

#include "common/epilogue.cl"
#include "common/walk.cl"
#include "rows/join_arguments.h"
#include "rows/slots.cl"

INLINE summary part_of(rows_join_arguments given, coordinate row, index_t number) {
  const index_t feature = take_digit(&number, given.spread);
  return kept_summary(given.summaries, number, advanced(row, AXIS_F, feature));
}

KERNEL void rows_join(rows_join_arguments given, const epilogue_state* fused) {
  const crew all = crew_of((int)given.crew_bits, given.stage);
  coordinate at;
  const bool exists = walk_to(given.order, all.number, &at) && is_inside(given.extent, at);
  const index_t end = exists ? given.count : 0;
  running_total seeds = start_total(SEEDS), terms = start_total(TERMS);
  for (index_t each = all.member; HAS_CENTRE && each < end; each += all.size) {
    const summary part = part_of(given, at, each);
    add_term(SEEDS, &seeds, seed(part.centre, part.count), ALL_LANES, each >> given.crew_bits);
  }
  const float centre = HAS_CENTRE ? centre_of(shared_total(SEEDS, total_of(SEEDS, seeds), all)) : 0.0f;
  for (index_t each = all.member; each < end; each += all.size) {
    const total part = recentred(part_of(given, at, each), centre);
    if (PICKS) {
      terms.recent = merged(TERMS, terms.recent, part);
    } else {
      add_term(TERMS, &terms, part, ALL_LANES, each >> given.crew_bits);
    }
  }
  const summary row = {shared_total(TERMS, total_of(TERMS, terms), all), centre, given.row_length};

  if (!exists) return;
  if (!REDUCES) {
    for (index_t feature = all.member; feature < given.spread.divisor; feature += all.size)
      keep_map(given.maps, advanced(at, AXIS_F, feature), map_of(row, given.epsilon));
  } else if (all.member == 0) {
    given.output[output_locate(given.output_strides, at)] =
        output_from_float(epilogue(fused, reduced(row), at));
  }
}
