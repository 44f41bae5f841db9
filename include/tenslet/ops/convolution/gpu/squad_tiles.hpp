// The tiles that convolution_squads chooses from, and an estimate of their time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <tenslet/ops/convolution/gpu/shares.hpp>

namespace tenslet::detail {
namespace for_convolution_squads {

/// See kernels/convolution/gpu/ring.cl.
struct squad_tile {
  std::int64_t fillers, shifts, shift_squads, features;
  /// For an item that fills, if it gives up the rest of its share.
  std::int64_t filling_registers = 0;

  constexpr std::int64_t pixels() const { return 64 * shift_squads; }
  constexpr std::int64_t squads() const { return fillers + shifts * shift_squads; }
  constexpr std::int64_t group_size() const { return 128 * squads(); }

  /// The squads start with equal shares of 512 registers an item, in multiples of 8.
  constexpr std::int64_t summing_registers() const {
    const std::int64_t left = 64 / squads() * 8 * squads() - fillers * filling_registers;
    return filling_registers == 0 ? 0 : left / (squads() - fillers) / 8 * 8;
  }

  /// Each filler keeps to its own stages.
  std::int64_t stages(const target& where) const {
    const std::int64_t signal_bytes = where.takes(instruction_set::squads) ? 1024 : 0;
    const std::int64_t room = (where.squad_local_bytes() - signal_bytes) / (128 * (pixels() + features));
    return std::min<std::int64_t>(room, 8) / fillers * fillers;
  }
};

/// The first suits the smallest devices.
inline constexpr std::array<squad_tile, 9> tiles{{
    {.fillers = 2, .shifts = 2, .shift_squads = 1, .features = 64},
    {.fillers = 2, .shifts = 1, .shift_squads = 1, .features = 32},
    {.fillers = 2, .shifts = 2, .shift_squads = 2, .features = 32},
    {.fillers = 2, .shifts = 2, .shift_squads = 2, .features = 64},
    {.fillers = 1, .shifts = 4, .shift_squads = 1, .features = 128, .filling_registers = 64},
    {.fillers = 1, .shifts = 2, .shift_squads = 2, .features = 128, .filling_registers = 64},
    {.fillers = 1, .shifts = 1, .shift_squads = 3, .features = 128},
    {.fillers = 1, .shifts = 1, .shift_squads = 3, .features = 192, .filling_registers = 80},
    {.fillers = 1, .shifts = 1, .shift_squads = 2, .features = 256, .filling_registers = 88},
}};

/// In cycles, with each sum split into `parts`. The constants are a fit to 45 layers on an H200, on which the
/// choice is then 3% slower than the best.
inline double estimated_time(const product_size& size, const squad_tile& tile, std::int64_t parts,
                             const device_info& device) {
  const std::int64_t shares = ceil_divide(size.pixels, tile.pixels()) *
                              ceil_divide(size.features, tile.features) * size.count * parts;
  const auto rounds = static_cast<double>(ceil_divide(shares, device.compute_units));
  const auto pixels = static_cast<double>(tile.pixels()), features = static_cast<double>(tile.features);
  const double step = 60 + 0.0188 * pixels * features + 1.92 * pixels + 1.15 * features;
  const double summing = step * static_cast<double>(ceil_divide(size.slices, parts)),
               storing = 1400 + 0.09 * pixels * features;
  const double busy =
      tile.shifts == 1
          ? rounds * (summing + storing)
          : rounds * std::max(summing, (summing + storing) / static_cast<double>(tile.shifts)) + storing;
  return busy + joining_time(size, parts, profile_of(device).matrix_speed, device);
}

}  // namespace for_convolution_squads
}  // namespace tenslet::detail
