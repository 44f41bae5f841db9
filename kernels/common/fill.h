// A constant that every type must get exactly. plan/fill.hpp makes it.
#pragma once

#include "common/index.cl"

// An argument can hold no `long`, so this has its two halves.
typedef struct {
  index_t high, low;
} split_integer;

// Float types take the first, and integer types the second.
typedef struct {
  float real;
  split_integer integer;
} fill_value;
