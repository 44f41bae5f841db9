// Keeps the summaries of parts, four planes for each, and the maps of rows, in three planes.
#pragma once

#include "rows/slots.h"
#include "rows/statistics.cl"

INLINE global float* slot_of(slots kept, index_t plane, coordinate at) {
  const coordinate by = kept.strides;
  return kept.memory + plane * kept.count + at.b * by.b + at.f * by.f + at.w * by.w + at.z * by.z +
         at.y * by.y + at.x * by.x;
}

// Along a row all lanes are equal, and share a slot.
#if ALONG || WIDTH == 1
INLINE real load_slot(const global float* from) { return (real)(*from); }
INLINE void store_slot(global float* to, real value) { *to = *(const float*)&value; }
#elif !CLANG_ON_CPU
INLINE real load_slot(const global float* from) { return *(const global real*)from; }
INLINE void store_slot(global float* to, real value) { *(global real*)to = value; }
#else
INLINE real load_slot(const global float* from) { return JOIN(vload, WIDTH)(0, from); }
INLINE void store_slot(global float* to, real value) { JOIN(vstore, WIDTH)(value, 0, to); }
#endif

INLINE void keep_summary(slots kept, index_t part, coordinate at, summary own) {
  global float* to = slot_of(kept, 4 * part, at);
  store_slot(to, own.terms.first);
  if (has_second(TERMS)) store_slot(to + kept.count, own.terms.second);
  if (HAS_CENTRE) store_slot(to + 2 * kept.count, own.centre);
  if (FUNCTION == STANDARDIZE) store_slot(to + 3 * kept.count, own.count);
}

INLINE summary kept_summary(slots kept, index_t part, coordinate at) {
  const global float* from = slot_of(kept, 4 * part, at);
  const real none = 0.0f;
  return (summary){{load_slot(from), has_second(TERMS) ? load_slot(from + kept.count) : none},
                   HAS_CENTRE ? load_slot(from + 2 * kept.count) : none,
                   FUNCTION == STANDARDIZE ? load_slot(from + 3 * kept.count) : none};
}

INLINE void keep_map(slots kept, coordinate at, row_map map) {
  store_slot(slot_of(kept, 0, at), map.centre);
  store_slot(slot_of(kept, 1, at), map.shift);
  store_slot(slot_of(kept, 2, at), map.factor);
}

INLINE row_map kept_map(slots kept, coordinate at) {
  return (row_map){load_slot(slot_of(kept, 0, at)), load_slot(slot_of(kept, 1, at)),
                   load_slot(slot_of(kept, 2, at))};
}
