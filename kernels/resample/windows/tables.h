// Windows in tables. ops/resample/windows/table.hpp makes them, and tables.cl reads them.
#pragma once

#include "common/index.cl"

// The entry of an output position has these 32-bit words: the window's first input position as an int, then
// as floats its coverage and its weights. Zeros pad it to whole 16 bytes.
enum { ENTRY_FIRST, ENTRY_COVERAGE, ENTRY_WEIGHTS };

// The table of one axis, which begins at the word `start`.
//
// Along y and z, entries follow one another `step` words apart, so that one load fetches four of their words.
// Along x the table is transposed, so that neighbouring work items read neighbouring words: `step` is then
// the distance between the words of one entry.
typedef struct {
  index_t start, step, taps;
} axis_table;

// Stands before the tables of an item of the batch, and keeps them aligned.
typedef struct {
  int frame, unused[3];
} table_heading;

typedef struct {
  const global int* words;
  axis_table z, y, x;
  index_t item_stride;  // 0 if the whole batch shares its tables.
} window_tables;
