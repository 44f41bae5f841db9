// For planning without a device.
#pragma once

#include <tenslet/plan/candidate.hpp>

namespace support {

/// A compiler that takes every vendor's instructions.
struct willing_compiler final : tenslet::detail::trial_builder {
  bool builds(tenslet::detail::instruction_set /*wanted*/) override { return true; }
};

}  // namespace support
