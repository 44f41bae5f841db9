// The functions of the keys, the values and the mask, such as key_offset. The queries are the input.
#pragma once

#include "common/input.cl"

#define TENSOR(name) key_##name
#define OPTION(name) KEY_##name
#include "common/tensor.cl"

#define TENSOR(name) value_##name
#define OPTION(name) VALUE_##name
#include "common/tensor.cl"

#define TENSOR(name) mask_##name
#define OPTION(name) MASK_##name
#include "common/tensor.cl"
