// The two inputs.
#pragma once

#define TENSOR(name) left_##name
#define OPTION(name) LEFT_##name
#include "common/tensor.cl"

#define TENSOR(name) right_##name
#define OPTION(name) RIGHT_##name
#include "common/tensor.cl"
