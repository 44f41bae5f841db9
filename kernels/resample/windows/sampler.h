// What a kernel needs to find its windows. ops/resample/windows/sampler.hpp fills it.
//
// HAS_TABLES   the host has tabulated the windows
// HAS_REGIONS  they follow from a list of regions. With neither option they follow from formulas
#pragma once

#include "resample/windows/formulas.h"
#include "resample/windows/regions.h"
#include "resample/windows/tables.h"

typedef struct {
#if HAS_TABLES
  window_tables tables;
#elif HAS_REGIONS
  window_regions regions;
#else
  window_formulas formulas;
#endif
} resample_windows;
