// Plans kernels/attention/cpu/panel.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/attention/cpu/panel_arguments.hpp>
#include <tenslet/ops/attention/task.hpp>
#include <tenslet/ops/matmul/cpu/band.hpp>
#include <tenslet/ops/matmul/task.hpp>

namespace tenslet::detail {

namespace for_attention_panel {

struct constants {
  TENSLET_CONSTANTS(long_sums);
};

/// The scores of a block nearly fill the first cache. Where local memory is short, a block is smaller.
inline constexpr std::int64_t usual_block = 96, smallest_block = 36;
/// Up to so many keys, the sums of the blocks are simply added up.
inline constexpr std::int64_t most_plain_keys = 2048;

/// See the kernel's arguments.
struct sizes {
  sizes(const attention_task& task, const target& where)
      : band(where),
        long_sums(task.keys > most_plain_keys),
        depth(round_up(std::max<std::int64_t>(task.depth, 1), band_shape::strip_length)),
        features(round_up(round_up(task.value_depth, band_shape::sweep_rows), band_shape::strip_length)),
        pitch(std::max(depth, features) / band_shape::strip_length) {
    if (bytes() > where.device.local_memory_bytes) block = smallest_block;
    if (bytes() > where.device.local_memory_bytes) band.strips = 1;
  }

  band_shape band;
  bool long_sums;
  std::int64_t depth, features, pitch, block = usual_block;

  std::int64_t sums() const { return long_sums ? 2 * features : features; }
  std::int64_t panel_bytes() const { return 4 * band_shape::strip_length * pitch * block; }
  std::int64_t bytes() const { return (depth + block + sums()) * band.bytes() + panel_bytes(); }
};

}  // namespace for_attention_panel

TENSLET_INLINE planning attention_panel::plan(const problem& task, const target& where) {
  using namespace for_attention_panel;
  const attention_task attention(task);
  if (const auto reason = attention.refusal(); !reason.empty()) return decline(reason);
  const sizes size(attention, where);
  const walk order = attention.tiles(size.band.length(), attention.value_depth);

  detail::plan steps;
  launch_builder builder = attention.launch(steps, where);
  store_in_runs(builder, task.output(), band_shape::strip_length, true);
  builder.constants(convolution_sum_constants{.integer_sums = false})
      .constants(order.constants())
      .constants(size.band.constants())
      .constants(constants{.long_sums = size.long_sums})
      .tasks(order.count())
      .finish(kernel::attention_panel_arguments{.tensors = attention.argument(),
                                                .order = order.argument(),
                                                .block_keys = size.block,
                                                .features = size.features,
                                                .pitch = size.pitch,
                                                .queries = local_bytes(size.depth * size.band.bytes()),
                                                .scores = local_bytes(size.block * size.band.bytes()),
                                                .sums = local_bytes(size.sums() * size.band.bytes()),
                                                .panel = local_bytes(size.panel_bytes())});
  return steps;
}

}  // namespace tenslet::detail
