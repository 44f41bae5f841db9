// For the planners of the kernels that stage packed planes with kernels/common/stage.cl.
#pragma once

#include <cstdint>

#include <tenslet/core/arithmetic.hpp>
#include <tenslet/core/data_type.hpp>

namespace tenslet::detail {

/// The most rows or columns in a plane. Positions in a plane then fit in an int.
inline constexpr std::int64_t longest_staged_axis = 32768;

/// The size of a stage that holds `elements`, wherever in a chunk of 16 bytes they start.
constexpr std::int64_t stretch_stage_bytes(std::int64_t elements, data_type type) {
  return round_up(capped_product(elements, size_of(type)), 16) + 16;
}

}  // namespace tenslet::detail
