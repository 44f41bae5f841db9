// The arguments of attention_reference.
#pragma once

#include "attention/tensors.h"

typedef struct {
  attention_tensors tensors;
} attention_reference_arguments;
