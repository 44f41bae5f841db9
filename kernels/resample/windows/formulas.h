// Windows as formulas. ops/resample/windows/formula.hpp makes them, and formulas.cl evaluates them.
#pragma once

#include "common/index.cl"

// Position p of the resized source has its middle at `half_slope * (2 * p + 1) + intercept` of the source.
typedef struct {
  ulong intercept, half_slope;  // Two's complement, with `point` bits behind the binary point.
  uint half_slope_rest;         // The next 32 bits of `half_slope`.
  int point;
  // A framework rounds the middle to `middle_bits` significant bits, takes half a pixel off, and rounds that
  // centre to `center_bits`. Nothing is rounded if `middle_bits` is 0.
  int middle_bits, center_bits;
  int input, source_begin, length, placed_begin;  // As in the host's `axis_mapping`.
  int begin, end;                                 // The other positions of the resized source are filled.
  int taps;
  int corrections;  // Where they start, in words from the start of the `item_formulas`.
  float width;      // Of the filter, as a multiple of its natural width.
  float growth;     // Output over input.
  int fills_outside, enlarges_area;
} axis_formula;

// The formulas of one item of the batch. Their corrections follow.
typedef struct {
  int frame, unused;
  axis_formula z, y, x;
} item_formulas;

typedef struct {
  const global uint* words;
  index_t item_stride;  // 0 if the whole batch shares its formulas.
  float cubic_coefficient;
} window_formulas;
