// What was measured on a device, as opposed to what its driver reports. Planners read these fields, and never
// a vendor's name.
#pragma once

#include <cstdint>
#include <string>

#include <tenslet/plan/device_info.hpp>

namespace tenslet::detail {

/// How fast a convolution multiplies. See ops/convolution/gpu/costs.hpp.
struct multiplier_speed {
  /// The cycles that a busy compute unit spends on one slice of one sum.
  double unit_cycles;
  /// The cycles that an item spends on the same, if its group has the unit to itself.
  double item_cycles;
  /// The parts of split sums that are written and joined in a cycle.
  double joined_parts;
};

struct device_profile {
  /// Its compiler is offered the trials of kernels/vendor/nvidia.cl. Others are not: what they do with a
  /// failed build is not always quiet.
  bool tries_nvidia_instructions;
  /// The local memory that a kernel with the set `squads` can declare, whatever the driver reports. 0 if the
  /// chip lacks that set.
  std::int64_t squad_local_bytes;

  /// The two sizes of group that kernels choose between.
  std::int64_t small_group, large_group;
  /// The items that a compute unit holds at once.
  std::int64_t resident_items;
  /// A compute unit is busy with this many large groups of a reduction, or this many items that work alone.
  std::int64_t busy_groups, busy_items;

  /// What an item's registers hold: rows of a pooling's input, unrolled loads, and pixels of a convolution's
  /// cell beside operands that wait for local memory.
  std::int64_t held_rows, unrolled_loads, held_pixels;
  /// The registers for an item that only loads and combines a cell.
  std::int64_t loading_registers;
  /// A group that stages more than this leaves too few others room on its compute unit.
  std::int64_t most_stage_bytes;

  /// Accesses that cover this many adjacent bytes waste no memory traffic.
  std::int64_t sector_bytes;
  /// How much traffic a prefetched line survives in the cache, for each compute unit.
  std::int64_t read_ahead_bytes;
  /// The part of a core's second cache that one tile may count on.
  std::int64_t core_cache_bytes;
  /// What a launch costs, as bytes that could have been moved: a fixed part, and one for each compute unit.
  std::int64_t launch_bytes, launch_bytes_for_unit;
  /// What one compute unit, working alone, reads in the time of a launch.
  std::int64_t lone_unit_bytes;

  multiplier_speed portable_speed, matrix_speed;
  /// Waiting for one step's operands, storing one sum, and starting the launch that joins split sums.
  double latency_cycles, store_cycles, join_cycles;
};

/// NVIDIA's H100 and H200.
inline constexpr device_profile hopper_profile{
    .tries_nvidia_instructions = true,
    .squad_local_bytes = 232'448,
    .small_group = 128,
    .large_group = 256,
    .resident_items = 2048,
    .busy_groups = 16,
    .busy_items = 8192,
    .held_rows = 16,
    .unrolled_loads = 128,
    .held_pixels = 8,
    .loading_registers = 80,
    .most_stage_bytes = 40960,
    .sector_bytes = 32,
    .read_ahead_bytes = 16384,
    .core_cache_bytes = 1 << 19,
    .launch_bytes = 0,
    .launch_bytes_for_unit = 64'000,
    .lone_unit_bytes = 500'000,
    .portable_speed = {.unit_cycles = 0.17, .item_cycles = 21.2, .joined_parts = 900},
    .matrix_speed = {.unit_cycles = 0.0326, .item_cycles = 2.85, .joined_parts = 330},
    .latency_cycles = 330,
    .store_cycles = 0.1,
    .join_cycles = 6400,
};

/// NVIDIA's other GPUs, which nobody has measured.
inline constexpr device_profile nvidia_profile = [] {
  device_profile row = hopper_profile;
  row.squad_local_bytes = 0;
  return row;
}();

/// Any other GPU: Hopper's proportions, in portable code.
inline constexpr device_profile default_gpu_profile = [] {
  device_profile row = nvidia_profile;
  row.tries_nvidia_instructions = false;
  return row;
}();

/// x86 under PoCL. A GPU's kernel that is asked for by name runs with a GPU's numbers.
inline constexpr device_profile cpu_profile = [] {
  device_profile row = default_gpu_profile;
  row.launch_bytes = 200'000;
  row.launch_bytes_for_unit = 0;
  row.lone_unit_bytes = 250'000;
  return row;
}();

inline const device_profile& profile_of(const device_info& device) {
  if (device.extensions.find("cl_nv_device_attribute_query") != std::string::npos)
    return device.compute_capability == 90 ? hopper_profile : nvidia_profile;
  return device.kind == device_kind::cpu ? cpu_profile : default_gpu_profile;
}

}  // namespace tenslet::detail
