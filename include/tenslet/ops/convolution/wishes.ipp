// What the convolution kernels would like of their tensors. A graph asks, since it owns them.
#pragma once

#include <cstdint>

#include <tenslet/ops/convolution/depthwise.hpp>
#include <tenslet/ops/convolution/stem.hpp>

namespace tenslet::detail {

/// Features innermost, and each pixel aligned so that it is read and written in whole words.
TENSLET_INLINE descriptor convolution_definition::preferred_form(const descriptor& tensor) const {
  const std::int64_t word = std::max(8, 16 / size_of(tensor.type));
  return with_features_innermost(tensor.type, tensor.extents, has_many_features(tensor.extents) ? word : 1);
}

/// Whether the input is read element by element, and so often that a copy in a better layout costs less.
TENSLET_INLINE bool convolution_definition::is_worth_reordering(const problem& convolution) const {
  const convolution_task task(*this, convolution);
  const convolution_geometry& geometry = task.geometry;
  if (!has_many_features(task.input.extents) || element_count(task.input.extents) == 0) return false;
  if (task.input.layout.has(axis::plane)) return true;
  if (task.piece_length(8) != 1 || (geometry.groups > 1 && geometry.group_inputs % 8 != 0)) return false;
  const std::int64_t reads = capped_product(capped_product(task.phase_pixels(), geometry.taps()),
                                            ceil_divide(geometry.group_outputs, 64));
  return reads >= 2 * (element_count(task.input.extents) / task.input.extents[1]);
}

TENSLET_INLINE halo_wish convolution_definition::wish_for_halo(const problem& convolution,
                                                               const device_info& device) const {
  const convolution_task task(*this, convolution);
  const convolution_geometry& geometry = task.geometry;
  const bool on_cpu = device.kind == device_kind::cpu;
  if (!task.leaves_input() || task.what.zero_point() != 0 || !task.refusal(borders::tested).empty())
    return {};
  if (!on_cpu && stem_refusal(task, device, false).empty()) return {};

  // A wide dilation on a small map would make the tensor mostly halo.
  const halo need = task.needed_halo();
  shape padded = task.input.extents;
  for (std::size_t position = 0; position < padded.size(); ++position)
    padded[position] += need.begin[position] + need.end[position];
  const std::int64_t elements = element_count(task.input.extents);
  if (element_count(padded) > 2 * elements + 65536) return {};

  // Each piece is tested once for every tile of features; a GPU hides most of that behind its
  // multiplications.
  const std::int64_t pieces = ceil_divide(task.input.extents[1], task.piece_length(8)) * geometry.taps();
  const std::int64_t tests =
      capped_product(capped_product(task.phase_pixels(), pieces), ceil_divide(geometry.group_outputs, 128));
  return {need, on_cpu ? capped_product(tests, 4) : tests / 4};
}

}  // namespace tenslet::detail
