// The functions of the grid, such as grid_offset, made from options such as GRID_TYPE.
#pragma once

#define TENSOR(name) grid_##name
#define OPTION(name) GRID_##name
#include "common/tensor.cl"
