// What decides the rank of an element.
//
// AXIS      the axis of the lines
// SMALLEST  the least element is the best
#pragma once

#include "common/order.cl"
#include "top_k/ranking.h"

// False for a number past the last.
INLINE bool find_line(ranking given, index_t number, coordinate* first) {
  return numbered_box(number, given.lines, (coordinate){1, 1, 1, 1, 1, 1}, first);
}

INLINE input_type element_of(ranking given, coordinate first, index_t position) {
  return given.input[input_locate(given.input_strides, advanced(first, AXIS, position))];
}

typedef struct {
  order_key key;  // Greater is better.
  index_t position;
} entry;

INLINE entry entry_of(ranking given, coordinate first, index_t position) {
  const order_key key = key_of(element_of(given, first, position));
  return (entry){SMALLEST ? ~key : key, position};
}

INLINE bool is_better(entry one, entry other) {
  return one.key > other.key || (one.key == other.key && one.position < other.position);
}
