// The functions of the argmax tensor, such as argmax_offset, made from its options, such as ARGMAX_TYPE.
#pragma once

#define TENSOR(name) argmax_##name
#define OPTION(name) ARGMAX_##name
#include "common/tensor.cl"
