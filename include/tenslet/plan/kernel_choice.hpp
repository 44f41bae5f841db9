// A caller's own choice of kernel.
#pragma once

#include <string>

namespace tenslet {

/// Overrides the planner, for tests and experiments. Kernel names and variants may change between releases.
struct kernel_choice {
  /// Empty leaves the choice to the planner. If the named kernel declines, that is an error.
  std::string kernel{};
  /// Which of the kernel's geometries. 0 is its own best guess.
  int variant = 0;
  /// Uses 64-bit indices even where 32 would do.
  bool wide_indices = false;
  /// False builds without the driver's optimiser, which is several times quicker. PoCL's threads may then
  /// need a larger stack than the usual 8 MiB.
  bool optimize = true;
};

}  // namespace tenslet
