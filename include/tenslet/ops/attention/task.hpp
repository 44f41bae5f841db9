// What the planners of all attention kernels share.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <tenslet/kernels/attention/tensors.hpp>
#include <tenslet/ops/attention/kernels.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// See kernels/attention/scores.cl.
struct attention_constants {
  TENSLET_CONSTANTS(token_axis, has_mask);
};

/// Attention while it is being planned.
struct attention_task {
  explicit attention_task(const problem& given)
      : what(given.as<attention_definition>()),
        whole(given),
        rank(given.input().extents.size()),
        tokens(what.token_position(rank)),
        queries(given.input().extents[tokens]),
        keys(given.inputs[1].extents[tokens]),
        depth(given.input().extents[rank - 1]),
        value_depth(given.output().extents[rank - 1]) {}

  const attention_definition& what;
  const problem& whole;
  std::size_t rank, tokens;
  std::int64_t queries, keys, depth, value_depth;

  bool has_mask() const { return whole.inputs.size() == 4; }
  axis token_axis() const { return axis_at(tokens, rank); }
  /// Without a mask, the queries stand in for it.
  std::size_t mask_input() const { return has_mask() ? 3 : 0; }

  /// Why only the reference can run it, if so.
  std::string_view refusal() const {
    const bool has_blocks = whole.inputs[1].layout.is_blocked() || whole.inputs[2].layout.is_blocked() ||
                            whole.inputs[mask_input()].layout.is_blocked();
    return has_blocks ? "needs layouts without blocks" : "";
  }

  /// Covers the output with tiles of so many queries by features. Those that share their keys follow one
  /// another.
  walk tiles(std::int64_t tile_queries, std::int64_t tile_features) const {
    walk order(on_all_axes(whole.output().extents, 1),
               line_along(axis::x, tile_features, line_along(token_axis(), tile_queries)));
    order.along(axis::x).along(token_axis());
    for (std::size_t position = rank - 1; position-- > 0;) {
      if (position != tokens) order.along(axis_at(position, rank));
    }
    return order;
  }

  /// A launch with the options and the epilogue that every kernel needs.
  launch_builder launch(plan& steps, const target& where, const fusion_options& fusion = {}) const {
    const descriptor &key = whole.inputs[1], &value = whole.inputs[2], &mask = whole.inputs[mask_input()];
    launch_builder builder(steps, where);
    builder.declare("key", {key.type, key.layout})
        .declare("value", {value.type, value.layout})
        .declare("mask", {mask.type, mask.layout})
        .constants(attention_constants{.token_axis = static_cast<int>(token_axis()), .has_mask = has_mask()})
        .fuse(whole, fusion);
    return builder;
  }

  kernel::attention_tensors argument() const {
    const attention_parameters& given = what.given();
    shape sharing = shape::filled(rank, 1);
    for (std::size_t position = 0; position + 1 < rank; ++position) {
      if (position != tokens)
        sharing[position] = whole.input().extents[position] / whole.inputs[1].extents[position];
    }
    const coordinate shared = on_all_axes(sharing, 1);
    const double usual_scale = 1 / std::sqrt(static_cast<double>(std::max<std::int64_t>(depth, 1)));
    const bool gives_zero = given.masked_rows == masked_rows::zero || keys == 0;
    return {.queries = input_buffer(0),
            .keys = input_buffer(1),
            .values = input_buffer(2),
            .mask = input_buffer(mask_input()),
            .output = output_buffer(),
            .query_view = kernel_view(whole.input()),
            .key_view = kernel_view(whole.inputs[1]),
            .value_view = kernel_view(whole.inputs[2]),
            .mask_view = kernel_view(whole.inputs[mask_input()]),
            .output_view = kernel_view(whole.output()),
            .sharing = {shared[0], shared[1], shared[2], shared[3], shared[4]},
            .lead = given.causal ? std::clamp(given.causal_offset, -queries, keys) : keys,
            .scale = given.scale.value_or(static_cast<float>(usual_scale)),
            .masked_result = gives_zero ? 0 : std::numeric_limits<float>::quiet_NaN()};
  }
};

}  // namespace tenslet::detail
