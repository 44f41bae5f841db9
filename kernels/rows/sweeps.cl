// What a crew does with a bundle, on any device. Its items load a batch of steps, hold it as floats, and
// sweep over that. A row that fits in one batch is read once and, unless it is reduced, stored from there. A
// longer one is cut into parts: one launch sums those up, join.cl merges them, and a third launch maps the
// elements.
//
// PHASE    one of those below
// HELD     the most steps in an item's batch
// CERTAIN  so many of them exist in every batch, and need no test. A summary is then of one batch
#pragma once

#include "common/epilogue.cl"
#include "rows/bundles.cl"
#include "rows/crew.cl"
#include "rows/slots.cl"
#include "rows/sweeps.h"

#define WHOLE 0
#define SUMMARIZE 1
#define APPLY 2

// `count` steps, `apart` from one another. Those from `end` on do not exist.
typedef struct {
  coordinate bundle;
  index_t first, end;
  int count, apart;
  int certain;  // A constant, which stands in for CERTAIN.
} batch;

INLINE index_t step_in(batch steps, int each) { return steps.first + each * steps.apart; }

INLINE run_place place_in(sweeps given, batch steps, int each) {
  return run_at(given.bundles,
                walk_from(steps.bundle, given.bundles.order, 0, STEP_DIGITS, step_in(steps, each)));
}

// Over the steps that exist. A GPU needs constant indices to keep them in registers.
#if GROUP_SIZE == 1
#define FOR_STEPS(each, steps)                                                                          \
  PRAGMA(unroll 1)                                                                                      \
  for (int each = 0, last = (int)min((steps).end - (steps).first, (index_t)(steps).count); each < last; \
       ++each)
#else
#define FOR_STEPS(each, steps)            \
  PRAGMA(unroll)                          \
  for (int each = 0; each < HELD; ++each) \
    if (each < (steps).certain || step_in(steps, each) < (steps).end)
#endif

// The kernel's own file defines these two. A lane that is no element is loaded as the neutral one, and not
// stored.
INLINE void load_batch(sweeps given, batch steps, real* held);
INLINE void store_results(sweeps given, const epilogue_state* fused, run_place place, real results);

INLINE total seeds_of(sweeps given, batch steps, const real* held) {
  running_total sum = start_total(SEEDS);
  FOR_STEPS(each, steps) {
    const truth live = live_lanes(place_in(given, steps, each).lanes);
    add_term(SEEDS, &sum, seed(held[each], (real)1.0f), live, each);
  }
  return total_of(SEEDS, sum);
}

// Leaves the held elements centred.
INLINE total terms_of(sweeps given, batch steps, real* held, real centre) {
  running_total sum = start_total(TERMS);
  FOR_STEPS(each, steps) {
    const run_place place = place_in(given, steps, each);
    held[each] = centred(held[each], centre);
    add_term(TERMS, &sum, term(held[each], positions_of(place, step_in(steps, each))),
             live_lanes(place.lanes), each);
  }
  return total_of(TERMS, sum);
}

// Of a row that the crew holds all at once, and leaves centred.
INLINE summary summary_of_batch(sweeps given, batch steps, real* held, crew all) {
  load_batch(given, steps, held);
  const real count = given.row_length;
  real centre = 0.0f;
  if (HAS_CENTRE) {
    const total seeds = shared_total(EXPONENTIATES ? SEEDS : ADDS, seeds_of(given, steps, held), all);
    centre = centre_of((total){seeds.first, count});
  }
  return (summary){shared_total(TERMS, terms_of(given, steps, held, centre), all), centre, count};
}

// An item's centre follows all that it has seen, and its earlier terms move with it.
INLINE void add_batch(summary* own, total* seeds, sweeps given, batch steps, real* held, bool is_first) {
  load_batch(given, steps, held);
  if (HAS_CENTRE) *seeds = followed(SEEDS, *seeds, seeds_of(given, steps, held));
  const real centre = centre_of(ALONG ? across_lanes(SEEDS, *seeds) : *seeds);
  const total terms = terms_of(given, steps, held, centre);
  *own = (summary){is_first ? terms : merged(TERMS, recentred(*own, centre), terms), centre, seeds->second};
}

// Of any number of batches. A GPU takes the full ones without tests, which leaves at most one.
INLINE summary summary_of(sweeps given, batch steps, real* held, crew all) {
  summary own = {nothing(TERMS), (real)0.0f, (real)0.0f};
  total seeds = nothing(SEEDS);
  int turn = 0;
#pragma unroll 1
  for (; CERTAIN == 0 && turn < given.batches && (GROUP_SIZE == 1 || step_in(steps, HELD - 1) < steps.end);
       ++turn) {
    batch full = steps;
    full.certain = HELD;
    add_batch(&own, &seeds, given, full, held, turn == 0);
    steps.first += steps.count * all.size;
  }
  if (GROUP_SIZE > 1 && turn < given.batches && (CERTAIN > 0 || steps.first < steps.end))
    add_batch(&own, &seeds, given, steps, held, turn == 0);
  if (HAS_CENTRE) seeds = shared_total(SEEDS, seeds, all);
  const real centre = centre_of(seeds);
  return (summary){shared_total(TERMS, GROUP_SIZE == 1 ? own.terms : recentred(own, centre), all), centre,
                   PHASE == WHOLE ? (real)given.row_length : seeds.second};
}

INLINE void store_batch(sweeps given, const epilogue_state* fused, batch steps, const real* held,
                        row_map map) {
  FOR_STEPS(each, steps) {
    const real value = PHASE == APPLY ? centred(held[each], map.centre) : held[each];
    store_results(given, fused, place_in(given, steps, each), mapped(value, map));
  }
}

// Crews are numbered by part, and then by bundle. One that has no bundle reads another's, and stores nothing.
// `count` is the number of steps in an item's batch.
INLINE void sweep(sweeps given, const epilogue_state* fused, crew all, int count) {
  const index_t last = given.parts * given.bundles.count.divisor - 1;
  // The parts that were summed up last may still be in the cache.
  index_t part = PHASE == APPLY ? max(last - all.number, (index_t)0) : min(all.number, last);
  const index_t number = PHASE == WHOLE ? part : take_digit(&part, given.bundles.count);
  const coordinate origin = {0, 0, 0, 0, 0, 0};
  coordinate bundle = walk_from(origin, given.bundles.order, STEP_DIGITS, WALK_DIGITS, number);
  const bool is_tail = INPUT_INNER_BLOCK * INPUT_OUTER_BLOCK > 1 && !is_inside(given.bundles.extent, bundle);
  const bool exists = all.number <= last && !is_tail;
  if (GROUP_SIZE == 1 && !exists) return;
  if (is_tail) bundle = origin;
  const index_t first = PHASE == WHOLE ? 0 : part * given.batches * count * all.size;
  batch steps = {bundle, first + all.member, given.bundles.steps, count, all.size, CERTAIN};
  real held[HELD];

#if PHASE == APPLY
  if (!exists) return;
  const row_map map = kept_map(given.kept, bundle);
#pragma unroll 1
  for (int turn = 0; turn < given.batches && steps.first < steps.end; ++turn) {
    load_batch(given, steps, held);
    store_batch(given, fused, steps, held, map);
    steps.first += count * all.size;
  }
#elif PHASE == SUMMARIZE
  const summary own = summary_of(given, steps, held, all);
  if (exists && all.member == 0) keep_summary(given.kept, part, bundle, own);
#else
  const summary row =
      REDUCES ? summary_of(given, steps, held, all) : summary_of_batch(given, steps, held, all);
  if (!REDUCES && exists) store_batch(given, fused, steps, held, map_of(row, given.epsilon));
  if (!REDUCES || !exists || all.member != 0) return;
  const real result = reduced(row);
  if (ALONG) {
    given.output[output_locate(given.bundles.output, bundle)] =
        output_from_float(epilogue(fused, LANE(result, 0), bundle));
  } else {
    store_results(given, fused, run_at(given.bundles, bundle), result);
  }
#endif
}
