// Reads the structs of fill.h.
#pragma once

#include "common/fill.h"

INLINE long joined_integer(split_integer halves) { return upsample((int)halves.high, (uint)halves.low); }

// A `fill_value` as an element of a tensor: FILL_AS(output, fill).
#define FILL_AS(role, fill) \
  (role##_is_float ? role##_from_float((fill).real) : (role##_type)joined_integer((fill).integer))
