// The functions of the right side, such as right_offset, made from options such as RIGHT_TYPE. The left side
// is the input.
#pragma once

#define TENSOR(name) right_##name
#define OPTION(name) RIGHT_##name
#include "common/tensor.cl"
