// Fills the structs of kernels/common/view.h from a descriptor.
#pragma once

#include <tenslet/kernels/common/view.hpp>

namespace tenslet::detail {

inline kernel::strides strides_of(const descriptor& tensor) {
  const addressing addresses(tensor);
  const bool has_plane = tensor.layout.has(axis::plane);
  kernel::strides made{.offset = tensor.spacing.offset, .stride = {}, .lead = {}};
  for (const axis which : tensor_axes) {
    const axis_addressing& along = addresses[which];
    const bool in_plane = has_plane && (which == axis::y || which == axis::x);
    made.stride[slot(which)] = !in_plane          ? along.stride
                               : which == axis::y ? addresses[axis::x].padded()
                                                  : addresses[axis::plane].stride;
    if (along.block > 1 || in_plane) {
      made.lead[slot(which)] = along.pad_begin;
    } else {
      made.offset += along.pad_begin * along.stride;
    }
  }
  return made;
}

inline kernel::view kernel_view(const descriptor& tensor) {
  const addressing addresses(tensor);
  return {.strides = strides_of(tensor),
          .extent = on_all_axes(tensor.extents, 1),
          .stored = addresses.stored_extents(),
          .plane_end = addresses.plane_end()};
}

/// The work items of a kernel that numbers its output with `output_stored_position`.
inline std::int64_t stored_count(const descriptor& tensor) {
  std::int64_t count = 1;
  for (const std::int64_t extent : addressing(tensor).stored_extents()) count *= extent;
  return count;
}

}  // namespace tenslet::detail
