// Copies the weights or the bias when the operator is prepared, so that the caller may reuse the tensor.

#include "convolution/keep_constant_arguments.h"

KERNEL void convolution_keep_constant(convolution_keep_constant_arguments given) {
  if (item_index() < given.bytes) given.copy[item_index()] = given.original[given.first_byte + item_index()];
}
