// The options of kernels/common/transfer.cl, which changes an element's type.
#pragma once

#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

struct transfer_constants {
  TENSLET_CONSTANTS(same_type, saturate, shift, rounding);
};

/// For an operator that picks input elements and saturates what does not fit.
inline transfer_constants saturating_transfer(data_type from, data_type to) {
  return {.same_type = from == to, .saturate = true, .shift = 0, .rounding = 0};
}

}  // namespace tenslet::detail
