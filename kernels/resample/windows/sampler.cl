// A sampler says which input positions an output position reads, and with what weights. It has three forms,
// and each offers the same:
//
//   sampler_for(windows, item)
//       The sampler for one item of the output's batch. Its `frame` is the item of the input's batch to read.
//   window_at(&sampler, axis, position, fixed_taps)
//       The window of an output position: `taps` input positions from `first` on. Its `coverage` is the share
//       of the result that is not the fill value. `fixed_taps` is the program's number of taps, or else 0.
//   weight_of(&sampler, window, tap), fixed_weight(&sampler, window, tap)
//       The weight of a tap. The second is quicker, but only for tap 0 or for a window of `fixed_taps`.
//   filters_y_first(&sampler)
//       Whether the framework's 8-bit path filters along y before x. See bytes.cl.
//
// HAS_TABLES, HAS_REGIONS  see sampler.h
#pragma once

#include "resample/bytes.cl"
#include "resample/windows/sampler.h"

#if HAS_TABLES

#include "resample/windows/tables.cl"
INLINE sampler sampler_for(resample_windows from, index_t item) { return table_sampler(from.tables, item); }

#elif HAS_REGIONS

#include "resample/windows/regions.cl"
INLINE sampler sampler_for(resample_windows from, index_t item) { return region_sampler(from.regions, item); }

#else

#include "resample/windows/formulas.cl"
INLINE sampler sampler_for(resample_windows from, index_t item) {
  return formula_sampler(from.formulas, item);
}

#endif

#if !HAS_REGIONS
INLINE bool filters_y_first(const sampler* taps) { return PASS_ORDER == Y_FIRST; }
#endif
