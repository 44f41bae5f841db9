// The order in which items cover a box. walk.cl follows it, and plan/walk.hpp makes it.
#pragma once

#include "common/index.cl"

// `count` steps of `distance` positions along one axis.
typedef struct {
  divider count;
  index_t distance;
} walk_digit;

// The fastest digit comes first.
typedef struct {
  walk_digit digits[WALK_DIGITS];
} walk;
