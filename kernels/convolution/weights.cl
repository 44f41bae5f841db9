// The functions of the caller's weights, such as weights_offset, made from options such as WEIGHTS_TYPE.
#pragma once

#define TENSOR(name) weights_##name
#define OPTION(name) WEIGHTS_##name
#include "common/tensor.cl"
