// The one place that turns a descriptor into strides, sizes and offsets.
#pragma once

#include <array>
#include <cstdint>

#include <tenslet/core/descriptor.hpp>

namespace tenslet {
namespace detail {

/// A position, or extents, on all six axes. An axis that a tensor lacks has extent 1.
using coordinate = std::array<std::int64_t, maximum_rank>;

constexpr coordinate on_all_axes(const shape& values, std::int64_t otherwise) {
  coordinate all{};
  all.fill(otherwise);
  for (std::size_t position = 0; position < values.size(); ++position) {
    all[slot(axis_at(position, values.size()))] = values[position];
  }
  return all;
}

/// Puts `leading` in front until there are four values: {5, 7} becomes {1, 1, 5, 7} for a `leading` of 1.
constexpr shape on_four_axes(const shape& values, std::int64_t leading) {
  if (values.size() >= 4) return values;
  shape all = shape::filled(4 - values.size(), leading);
  for (const std::int64_t value : values) all.push_back(value);
  return all;
}

struct axis_addressing {
  std::int64_t extent = 1;
  std::int64_t pad_begin = 0;
  std::int64_t pad_end = 0;
  std::int64_t block = 1;
  std::int64_t stride = 0;       ///< Between positions, or between blocks.
  std::int64_t lane_stride = 0;  ///< Between the lanes of a block.

  constexpr std::int64_t padded() const { return pad_begin + extent + pad_end; }

  /// What a position adds to an address.
  constexpr std::int64_t term(std::int64_t position) const {
    return (pad_begin + position) / block * stride + (pad_begin + position) % block * lane_stride;
  }

  /// The extent, plus the block tail that an output must zero. If the axis has end padding there is no such
  /// tail: those lanes may belong to a neighbouring view.
  constexpr std::int64_t stored() const {
    return pad_end == 0 && extent > 0 ? round_up(padded(), block) - pad_begin : extent;
  }
};

/// Needs a descriptor whose lists are in range; see `validate`. In a layout with a `plane` level, y and x
/// have no strides of their own.
class addressing {
public:
  constexpr explicit addressing(const descriptor& tensor)
      : offset_(tensor.spacing.offset), has_plane_(tensor.layout.has(axis::plane)) {
    const coordinate extents = on_all_axes(tensor.extents, 1);
    const coordinate pad_begin = on_all_axes(tensor.spacing.pad_begin, 0);
    const coordinate pad_end = on_all_axes(tensor.spacing.pad_end, 0);
    const coordinate pitches = on_all_axes(tensor.spacing.pitches, 0);
    for (std::size_t each = 0; each < maximum_rank; ++each) {
      axes_[each] = {.extent = extents[each], .pad_begin = pad_begin[each], .pad_end = pad_end[each]};
    }
    if (has_plane_) {
      const axis_addressing &y = (*this)[axis::y], &x = (*this)[axis::x];
      axes_[slot(axis::plane)] = {.extent = capped_product(y.padded(), x.padded())};
    }

    std::int64_t packed = 1;  // The stride that the next level has if it has no pitch.
    const auto levels = tensor.layout.levels();
    for (auto each = levels.rbegin(); each != levels.rend(); ++each) {
      axis_addressing& along = axes_[slot(each->along)];
      if (each->block > 1) {
        along.block = each->block;
        along.lane_stride = packed;
        size_ = packed = capped_product(packed, each->block);
        continue;
      }
      const std::int64_t pitch = each->along == axis::plane ? 0 : pitches[slot(each->along)];
      if (pitch != 0 && pitch < size_) crowded_ = {each->along, size_};
      along.stride = pitch != 0 ? pitch : packed;
      const std::int64_t count = ceil_divide(along.padded(), along.block);
      packed = capped_product(along.stride, count);
      size_ = count == 0 || size_ == 0
                  ? 0
                  : smaller_of(size_limit, size_ + capped_product(along.stride, count - 1));
    }
  }

  constexpr const axis_addressing& operator[](axis which) const { return axes_[slot(which)]; }

  /// The elements that the buffer must hold. The last row needs no room for its pitch.
  constexpr std::int64_t buffer_size() const { return size_ == 0 ? 0 : offset_ + size_; }

  constexpr std::int64_t offset_of(const coordinate& at) const {
    std::int64_t offset = offset_;
    for (const axis which : tensor_axes) offset += (*this)[which].term(at[slot(which)]);
    if (!has_plane_) return offset;
    const axis_addressing &y = (*this)[axis::y], &x = (*this)[axis::x];
    return offset + (*this)[axis::plane].term((y.pad_begin + at[slot(axis::y)]) * x.padded() + x.pad_begin +
                                              at[slot(axis::x)]);
  }

  /// The offset of the first logical element.
  constexpr std::int64_t origin() const { return offset_of({}); }

  /// The extents, plus the block tails that an output must zero. The tail of a blocked plane is counted as
  /// extra rows, of which only the positions before `plane_end` exist.
  constexpr coordinate stored_extents() const {
    coordinate stored{};
    for (const axis which : tensor_axes) stored[slot(which)] = (*this)[which].stored();
    const axis_addressing &y = (*this)[axis::y], &x = (*this)[axis::x];
    if (has_plane_ && y.pad_end == 0 && x.padded() == x.extent && x.extent > 0) {
      stored[slot(axis::y)] = ceil_divide(plane_end(), x.extent) - y.pad_begin;
    }
    return stored;
  }
  constexpr std::int64_t plane_end() const { return (*this)[axis::plane].stored(); }

  /// An axis whose pitch is too small for what lies inside it, with the least that would do; or 0.
  struct crowding {
    axis along = axis::b;
    std::int64_t least_pitch = 0;
  };
  constexpr crowding crowded() const { return crowded_; }

private:
  std::array<axis_addressing, maximum_rank + 1> axes_{};
  std::int64_t offset_;
  bool has_plane_;
  std::int64_t size_ = 1;
  crowding crowded_{};
};

/// Refuses a list that does not have one size for each of the layout's axes.
status check_list(std::string_view what, const shape& values, const layout& order);

}  // namespace detail

/// Whether the descriptor is well formed, and small enough to address.
status validate(const descriptor& tensor);

/// The elements that a buffer must hold for this tensor: offset, padding and block tails included.
std::int64_t buffer_size(const descriptor& tensor);

/// Where in its buffer an element lies, in elements.
std::int64_t offset_of(const descriptor& tensor, const shape& index);

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/core/addressing.ipp>
#endif
