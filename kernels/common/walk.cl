// From the number of an item, or of a group, to its position. See plan/walk.hpp.
//
// WALK_DIGITS  how many digits a number has
// WALK_AXES    the axis of each digit, three bits each, from the lowest up
// SMALL_WALK   numbers and positions fit in an int, which halves the work where indices have 64 bits
#pragma once

#include "common/walk.h"

#if SMALL_WALK
typedef int walk_number;
#define take_walk_digit take_small_digit
#else
typedef index_t walk_number;
#define take_walk_digit take_digit
#endif

// False for a number past the last.
INLINE bool walk_to(walk order, index_t number, coordinate* at) {
  walk_number rest = (walk_number)number, found[AXIS_X + 1] = {0, 0, 0, 0, 0, 0};
#pragma unroll
  for (int each = 0; each < WALK_DIGITS; ++each) {
    found[(ulong)WALK_AXES >> 3 * each & 7] +=
        take_walk_digit(&rest, order.digits[each].count) * (walk_number)order.digits[each].distance;
  }
  *at = (coordinate){found[0], found[1], found[2], found[3], found[4], found[5]};
  return rest == 0;
}

// Where the digits from `first` up to `end` alone lead. `number` must be below the product of their counts,
// so the last of them needs no division.
INLINE coordinate walk_from(coordinate at, walk order, int first, int end, index_t number) {
#pragma unroll
  for (int each = first; each < end; ++each) {
    const index_t digit = each + 1 < end ? take_digit(&number, order.digits[each].count) : number;
    at = advanced(at, (int)((ulong)WALK_AXES >> 3 * each & 7), digit * order.digits[each].distance);
  }
  return at;
}
