// The functions of the caller's bias, such as bias_offset, made from options such as BIAS_TYPE.
#pragma once

#define TENSOR(name) bias_##name
#define OPTION(name) BIAS_##name
#include "common/tensor.cl"
