// Compiled header-only, with -ffast-math.
#include <tenslet/core/steps.hpp>  // error: -ffast-math would change header-only tenslet's results
