// What holds for a tensor of any type and layout.
#pragma once

#include "common/view.h"

// False in a block tail.
INLINE bool is_element(view tensor, coordinate at) { return is_inside(tensor.extent, at); }
