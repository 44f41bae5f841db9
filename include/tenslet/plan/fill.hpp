// Fills the structs of kernels/common/fill.h.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <tenslet/core/integer_range.hpp>
#include <tenslet/kernels/common/fill.hpp>

namespace tenslet::detail {

constexpr kernel::split_integer split(std::int64_t integer) {
  return {.high = integer >> 32, .low = static_cast<std::int32_t>(integer)};
}

/// An integer type gets the nearest value that it has.
inline kernel::fill_value fill_for(data_type type, double value) {
  if (type == data_type::boolean) value = value != 0 ? 1 : 0;
  const integer_range range = range_of(type).value_or(integer_range{});
  const double nearest =
      __builtin_isnan(value) ? 0 : std::clamp(std::nearbyint(value), range.lowest, range.highest);
  return {.real = static_cast<float>(value),
          .integer = split(nearest >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(nearest))};
}

}  // namespace tenslet::detail
