// Tensors on the host, as plain row-major numbers. Nothing here uses the library's index or rounding code.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <tenslet/core/data_type.hpp>
#include <tenslet/core/shape.hpp>

namespace reference {

using tenslet::data_type;
using tenslet::shape;

/// At least double precision, and exact for every i64.
using number = long double;
static_assert(std::numeric_limits<number>::digits >= 64);

inline constexpr number infinity = std::numeric_limits<number>::infinity();
inline constexpr number not_a_number = std::numeric_limits<number>::quiet_NaN();

/// Calls `visit` with every index, in row-major order.
template <class Visit>
void for_each_index(const shape& extents, Visit visit) {
  if (std::find(extents.begin(), extents.end(), 0) != extents.end()) return;
  shape index = shape::filled(extents.size(), 0);
  for (std::size_t axis = 1; axis > 0;) {
    visit(index);
    for (axis = extents.size(); axis > 0 && ++index[axis - 1] == extents[axis - 1]; --axis)
      index[axis - 1] = 0;
  }
}

struct host_tensor {
  shape extents;
  std::vector<number> values;

  explicit host_tensor(const shape& size, std::vector<number> initial = {})
      : extents(size), values(std::move(initial)) {
    std::size_t count = 1;
    for (const std::int64_t extent : extents) count *= static_cast<std::size_t>(extent);
    values.resize(count);
  }

  /// An axis of extent 1 is broadcast.
  std::size_t position(const shape& index) const {
    std::int64_t flat = 0;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      flat = flat * extents[axis] + (extents[axis] == 1 ? 0 : index[axis]);
    }
    return static_cast<std::size_t>(flat);
  }
  number& operator[](const shape& index) { return values[position(index)]; }
  number operator[](const shape& index) const { return values[position(index)]; }

  number largest_magnitude() const {
    number largest = 0;
    for (const number value : values)
      largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    return largest;
  }
};

template <class Rule>
host_tensor tabulated(const shape& extents, Rule rule) {
  host_tensor made(extents);
  for_each_index(extents, [&](const shape& index) { made[index] = rule(index); });
  return made;
}

/// Every type but boolean, whose store is no rounding.
inline constexpr std::array number_types{data_type::u8,   data_type::i8,  data_type::u16, data_type::i16,
                                         data_type::u32,  data_type::i32, data_type::i64, data_type::f16,
                                         data_type::bf16, data_type::f32};

/// For a float, `digits` counts the significand's bits; for an integer it is 0.
struct type_range {
  number lowest;
  number highest;
  int digits = 0;
  int least_exponent = 0;
};

inline type_range range_of(data_type type) {
  switch (type) {
    case data_type::u8:
      return {0, 255};
    case data_type::i8:
      return {-128, 127};
    case data_type::u16:
      return {0, 65535};
    case data_type::i16:
      return {-32768, 32767};
    case data_type::u32:
      return {0, 0x1p32L - 1};
    case data_type::i32:
      return {-0x1p31L, 0x1p31L - 1};
    case data_type::i64:
      return {-0x1p63L, 0x1p63L - 1};
    case data_type::f16:
      return {-65504, 65504, 11, -14};
    case data_type::bf16:
      return {-0x1.fep127L, 0x1.fep127L, 8, -126};
    case data_type::boolean:
      return {0, 1};
    case data_type::f32:
      break;
  }
  return {-0x1.fffffep127L, 0x1.fffffep127L, 24, -126};
}

inline bool is_integer(data_type type) { return range_of(type).digits == 0; }

/// What a store makes of `value`: half to even, then saturation for integers and infinity for floats.
inline number stored_as(data_type type, number value) {
  if (type == data_type::boolean) return value != 0 ? 1 : 0;
  const type_range range = range_of(type);
  if (range.digits == 0)
    return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), range.lowest, range.highest);
  if (!std::isfinite(value) || value == 0) return value;
  const number unit = std::ldexp(1.0L, std::max(std::ilogb(value), range.least_exponent) - range.digits + 1);
  const number rounded = std::nearbyint(value / unit) * unit;
  return std::abs(rounded) > range.highest ? std::copysign(infinity, value) : rounded;
}

/// The low bits of an integer, as an integer type holds them.
inline number wrapped(data_type type, number value) {
  const type_range range = range_of(type);
  const number period = range.highest - range.lowest + 1, low = std::fmod(value, period);
  return low > range.highest ? low - period : low < range.lowest ? low + period : low;
}

/// Values of `type` within ±`magnitude`. With an infinite magnitude integers take their whole range.
inline host_tensor random_tensor(std::mt19937& random, data_type type, const shape& extents,
                                 number magnitude = 100) {
  const type_range range = range_of(type);
  const number reach = std::isinf(magnitude) && !is_integer(type) ? 400 : magnitude;
  const number lowest = std::max(range.lowest, -reach), highest = std::min(range.highest, reach);
  host_tensor made(extents);
  for (number& value : made.values) {
    const number fraction =
        (static_cast<number>(random()) + static_cast<number>(random()) * 0x1p-32L) * 0x1p-32L;
    value = type == data_type::boolean ? std::round(fraction)
                                       : stored_as(type, lowest + fraction * (highest - lowest));
  }
  return made;
}

}  // namespace reference
