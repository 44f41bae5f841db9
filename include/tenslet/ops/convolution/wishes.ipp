// A convolution's answers to a graph, which chooses the layout and the padding of the tensors that it owns.
#pragma once

#include <algorithm>
#include <cstdint>

#include <tenslet/ops/convolution/gpu/patch.hpp>
#include <tenslet/ops/convolution/task.hpp>

namespace tenslet::detail {

/// Features innermost, and each pixel aligned so that it is read and written in whole words.
TENSLET_INLINE descriptor convolution_definition::preferred_form(const descriptor& tensor) const {
  const std::int64_t word = std::max(8, 16 / size_of(tensor.type));
  return with_features_innermost(tensor.type, tensor.extents, has_many_features(tensor.extents) ? word : 1);
}

/// Yes if the input would be gathered element by element, and each element at least twice.
TENSLET_INLINE bool convolution_definition::is_worth_reordering(const problem& convolution) const {
  const convolution_task task(convolution);
  const convolution_geometry& geometry = task.geometry;
  if (!has_many_features(task.input.extents) || element_count(task.input.extents) == 0) return false;
  if (task.input.layout.has(axis::plane)) return true;
  if (task.piece_length(8) != 1 || (geometry.groups > 1 && geometry.group_inputs % 8 != 0)) return false;
  // Each tile of features gathers the input anew.
  constexpr std::int64_t tile_features = 64;
  const std::int64_t reads = capped_product(capped_product(task.phase_pixels(), geometry.taps()),
                                            ceil_divide(geometry.group_outputs, tile_features));
  return reads >= 2 * (element_count(task.input.extents) / task.input.extents[1]);
}

TENSLET_INLINE halo_wish convolution_definition::wish_for_halo(const problem& convolution,
                                                               const device_info& device) const {
  const convolution_task task(convolution);
  const convolution_geometry& geometry = task.geometry;
  const bool on_cpu = device.kind == device_kind::cpu;
  if (!task.leaves_input() || task.what.zero_point() != 0 || !task.refusal(borders::tested).empty())
    return {};
  if (!on_cpu && for_convolution_stem::refusal(task, device, false).empty()) return {};

  // A wide dilation on a small map would make the tensor mostly halo.
  const halo need = task.needed_halo();
  shape padded = task.input.extents;
  for (std::size_t position = 0; position < padded.size(); ++position)
    padded[position] += need.begin[position] + need.end[position];
  const std::int64_t elements = element_count(task.input.extents);
  if (element_count(padded) > 2 * elements + 65536) return {};

  // Each tile of features tests each piece once. A GPU hides most of that behind its multiplications. On a
  // CPU a test takes as long as moving 4 bytes; or 16 for f32, which is otherwise read where it lies.
  constexpr std::int64_t tile_features = 128, gpu_tests_for_byte = 4;
  const std::int64_t cpu_bytes_for_test = task.input.type == data_type::f32 ? 16 : 4;
  const std::int64_t pieces = ceil_divide(task.input.extents[1], task.piece_length(8)) * geometry.taps();
  const std::int64_t tests = capped_product(capped_product(task.phase_pixels(), pieces),
                                            ceil_divide(geometry.group_outputs, tile_features));
  return {need, on_cpu ? capped_product(tests, cpu_bytes_for_test) : tests / gpu_tests_for_byte};
}

}  // namespace tenslet::detail
