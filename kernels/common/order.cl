// Orders the input's elements by integers, so that any type compares exactly and in one way.
#pragma once

#include "common/input.cl"

#if JOIN(INPUT_TYPE, _bytes) == 8
typedef ulong order_key;
#else
typedef uint order_key;
#endif

#define GREATEST_KEY (~(order_key)0)

// A greater element has a greater key. The two zeros are equal, and NaN has the GREATEST_KEY.
INLINE order_key key_of(input_type element) {
  const order_key middle = GREATEST_KEY / 2 + 1;
#if JOIN(INPUT_TYPE, _is_float)
  const uint bits = as_uint(input_to_float(element)), size = bits & ~middle;
  return size > as_uint(INFINITY) ? GREATEST_KEY : bits == size ? middle + size : middle - size;
#else
  return (order_key)element + (JOIN(INPUT_TYPE, _lowest) < 0 ? middle : 0);
#endif
}
