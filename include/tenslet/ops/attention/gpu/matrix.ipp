// Plans kernels/attention/gpu/matrix.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/attention/gpu/matrix_arguments.hpp>
#include <tenslet/ops/attention/task.hpp>
#include <tenslet/ops/convolution/gpu/tile.hpp>
#include <tenslet/plan/merged_axes.hpp>

namespace tenslet::detail {
namespace for_attention_matrix {

struct geometry {
  TENSLET_CONSTANTS(group_size, bands, block_keys, key_chunks, value_chunks, stage_chunks);

  std::int64_t queries() const { return group_size / 32 * bands * 16; }
};

struct without_squads {
  TENSLET_CONSTANTS(squad_ptx);
};

struct constants {
  TENSLET_CONSTANTS(ptx, aligned, scales_first, mask_form, output_aligned, long_sums);
};

/// The twins' notes take this much for each item.
inline constexpr std::int64_t note_bytes = 32;

/// Weights of 16 bits have lost more digits than the additions for so many keys do.
inline constexpr std::int64_t most_plain_keys = 16384;

/// The chunks that so many lines take, with the gaps of kernels/attention/gpu/lines.cl.
constexpr std::int64_t room_for(std::int64_t lines, std::int64_t chunks) {
  return chunks * (lines + (chunks <= 4 ? 8 / chunks : 1));
}

inline bool uses_squads(const attention_task& task, const target& where) {
  return where.variant == 0 && task.depth <= 256 && where.device.maximum_group_size >= 128 &&
         where.takes(instruction_set::squads);
}

/// Empty if not even one team and 16 keys fit in local memory.
inline std::optional<geometry> geometry_for(const attention_task& task, const target& where) {
  const auto chunks_of = [](std::int64_t depth) {
    return 2 * ceil_divide(std::max<std::int64_t>(depth, 1), 16);
  };
  const std::int64_t key_chunks = chunks_of(task.depth);
  // Deeper values are shared out among groups, and each works the scores out again.
  const std::int64_t value_parts = ceil_divide(task.value_depth, task.depth > 256 ? 128 : 256);
  const std::int64_t value_chunks = chunks_of(ceil_divide(task.value_depth, value_parts));
  const std::int64_t all_queries = element_count(task.whole.output().extents) / task.value_depth;

  // Without squads, a second band halves the reads of local memory. The registers must hold it, and the
  // device stay busy.
  const bool squads = uses_squads(task, where), is_own_guess = where.variant == 0 && !squads;
  const bool has_room = key_chunks + value_chunks <= 20 && task.keys <= most_plain_keys;
  const bool gains = task.queries > 16 && all_queries >= where.device.compute_units * 256;
  const std::int64_t bands = has_room && (is_own_guess ? gains : where.variant == 2) ? 2 : 1;
  const std::int64_t most_teams = is_own_guess && task.queries <= 32 * bands ? 2 : 4;
  const std::int64_t most_bytes = squads ? where.squad_local_bytes() : where.device.local_memory_bytes;

  for (std::int64_t teams = std::min(most_teams, where.device.maximum_group_size / 32); teams > 0;
       teams /= 2) {
    for (std::int64_t keys = 64; keys > 0; keys -= 16) {
      geometry made{32 * teams, bands, keys, key_chunks, value_chunks, 0};
      const std::int64_t block = room_for(keys, key_chunks) + room_for(keys, value_chunks);
      made.stage_chunks = block + std::max(block, room_for(made.queries(), key_chunks));
      const std::int64_t notes = has_matrix_instruction(where) ? 0 : made.group_size * note_bytes;
      if (16 * made.stage_chunks + notes <= most_bytes) return made;
    }
  }
  return std::nullopt;
}

inline bool has_whole_runs(const descriptor& tensor, std::int64_t width) {
  const coordinate extents = on_all_axes(tensor.extents, 1);
  return extents[slot(axis::x)] % width == 0 && runs_are_aligned(tensor, extents, axis::x, width);
}

/// STRIDED_KEYS, ADJACENT_KEYS or SAME_FOR_ALL_QUERIES.
inline std::int64_t mask_form(const attention_task& task) {
  const descriptor& mask = task.whole.inputs[task.mask_input()];
  if (!task.has_mask() || mask.extents[task.rank - 1] == 1 || !has_adjacent_runs(mask, axis::x, 2)) return 0;
  return mask.extents[task.rank - 2] == 1 ? 2 : 1;
}

}  // namespace for_attention_matrix

TENSLET_INLINE planning attention_matrix::plan(const problem& whole, const target& where) {
  using namespace for_attention_matrix;
  const attention_task task(whole);
  const std::span<const descriptor> sides = std::span(whole.inputs).first(3);
  if (const auto reason = task.refusal(); !reason.empty()) return decline(reason);
  if (sides[1].type != sides[0].type || sides[2].type != sides[0].type)
    return decline("needs queries, keys and values of one type");
  if (const auto reason = matrix_refusal(where); !reason.empty()) return decline(reason);
  const std::optional<geometry> tile = geometry_for(task, where);
  if (!tile) return decline("cannot hold such deep queries in local memory");

  const kernel::attention_tensors tensors = task.argument();
  const walk order = task.tiles(tile->queries(), 8 * tile->value_chunks);
  detail::plan steps;
  launch_builder launch = task.launch(steps, where, {.aligned_runs = runs_are_aligned(whole.fused, 4)});
  if (uses_squads(task, where))
    launch.squads(where);
  else
    launch.constants(without_squads{.squad_ptx = false});
  launch.constants(*tile)
      .constants(order.constants())
      .constants(constants{
          .ptx = has_matrix_instruction(where),
          .aligned =
              std::ranges::all_of(sides, [](const descriptor& each) { return has_whole_runs(each, 8); }),
          .scales_first = task.has_mask() || !(tensors.scale > 0 && tensors.scale < 1e30F),
          .mask_form = mask_form(task),
          .output_aligned = has_whole_runs(whole.output(), 4),
          .long_sums = task.keys > most_plain_keys,
      })
      .groups(order.count(), tile->group_size)
      .fixed_group_size()
      .finish(kernel::attention_matrix_arguments{.tensors = tensors,
                                                 .order = order.argument(),
                                                 .stages = local_array("STAGE_CHUNKS"),
                                                 .notes = local_array("PTX ? 1 : GROUP_SIZE")});
  return steps;
}

}  // namespace tenslet::detail
