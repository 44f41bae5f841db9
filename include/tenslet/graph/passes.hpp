// The order of the passes.
#pragma once

#include <utility>

#include <tenslet/graph/compile_options.hpp>
#include <tenslet/graph/excitation.hpp>
#include <tenslet/graph/fusion.hpp>
#include <tenslet/graph/hoisting.hpp>
#include <tenslet/graph/in_place.hpp>
#include <tenslet/graph/layouts.hpp>
#include <tenslet/graph/memory.hpp>
#include <tenslet/graph/padding.hpp>
#include <tenslet/graph/reorders.hpp>

namespace tenslet::detail {

inline network run_passes(network net, const device_info& device, const compile_options& options) {
  net = trim_to_outputs(std::move(net));
  // Reorders go first, so that none stands between a producer and what could be fused into it.
  if (options.layouts) net = remove_reorders(std::move(net));
  if (options.fusion) net = fuse(std::move(net));
  if (options.layout) net = force_layout(std::move(net), *options.layout);
  if (options.layouts) net = remove_reorders(choose_layouts(std::move(net)));
  if (options.fusion && options.in_place && !options.layout) net = fuse(hoist_steps(std::move(net)));
  if (options.layouts || options.layout) net = insert_reorders(std::move(net), options.layout);
  if (options.fusion) net = join_excitations(std::move(net), device);
  if (options.padding.value_or(device.kind == device_kind::cpu)) net = plan_padding(std::move(net), device);
  if (options.in_place) net = place_in_place(std::move(net), options.layout.has_value());
  return plan_memory(std::move(net), device, options.reuse);
}

}  // namespace tenslet::detail
