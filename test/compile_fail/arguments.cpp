// A planner that disagrees with its kernel's struct.
#include <tenslet/kernels/common/walk.hpp>

using tenslet::detail::kernel::walk_digit;

const walk_digit misspelt{.count = 2, .distanse = 1};    // error: distanse
const walk_digit mistyped{.count = 2, .distance = 1.5};  // error: double
