// The functions of each input.
//
// HAS_CONDITION  there is a third, which chooses between the two
#pragma once

#define TENSOR(name) left_##name
#define OPTION(name) LEFT_##name
#include "common/tensor.cl"

#define TENSOR(name) right_##name
#define OPTION(name) RIGHT_##name
#include "common/tensor.cl"

#if HAS_CONDITION
#define TENSOR(name) condition_##name
#define OPTION(name) CONDITION_##name
#include "common/tensor.cl"
#endif
