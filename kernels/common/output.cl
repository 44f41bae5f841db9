// The output's functions, such as output_offset, made from its options, such as OUTPUT_TYPE.
#pragma once

#define TENSOR(name) output_##name
#define OPTION(name) OUTPUT_##name
#include "common/tensor.cl"
