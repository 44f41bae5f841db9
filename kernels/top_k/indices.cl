// The functions of the second output.
#pragma once

#define TENSOR(name) indices_##name
#define OPTION(name) INDICES_##name
#include "common/tensor.cl"
