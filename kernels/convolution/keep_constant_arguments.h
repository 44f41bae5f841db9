// The arguments of convolution_keep_constant.
#pragma once

#include "common/index.cl"

typedef struct {
  const global uchar* original;
  global uchar* copy;
  index_t first_byte, bytes;
} convolution_keep_constant_arguments;
