// The input's functions, such as input_offset, made from its options, such as INPUT_TYPE.
#pragma once

#define TENSOR(name) input_##name
#define OPTION(name) INPUT_##name
#include "common/tensor.cl"
