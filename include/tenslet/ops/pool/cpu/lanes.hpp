// The width of the vectors in the CPU kernels of pooling.
#pragma once

#include <cstdint>

namespace tenslet::detail {

/// In elements. The compiler splits a vector that is wider than the CPU's registers.
inline constexpr std::int64_t pool_lanes = 16;

}  // namespace tenslet::detail
