// The functions of the indices, such as indices_offset, made from options such as INDICES_TYPE.
#pragma once

#define TENSOR(name) indices_##name
#define OPTION(name) INDICES_##name
#include "common/tensor.cl"
