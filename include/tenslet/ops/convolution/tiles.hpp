// The tiles of the GPU kernels, the order of their weights, and the choice among them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <tenslet/ops/convolution/task.hpp>

namespace tenslet::detail {

/// Which inner product a tiled kernel is built with.
enum class multiplier { portable, matrix };

/// See tile.cl and tiled.cl in kernels/convolution.
struct product_tile {
  std::int64_t item_pixels, item_features, pixel_teams, feature_teams;
  std::int64_t stages = 2;
  std::int64_t step_slices = 1;
  bool staged_weights = true;
  /// Its speed on a large problem beside the best tile's, measured on an H100.
  double efficiency = 1;

  constexpr std::int64_t pixels() const { return 4 * item_pixels * pixel_teams; }
  constexpr std::int64_t features() const { return 8 * item_features * feature_teams; }
  constexpr std::int64_t group_size() const { return 32 * pixel_teams * feature_teams; }
  constexpr std::int64_t run_length(multiplier kind) const {
    return kind == multiplier::matrix ? item_features : 4;
  }
  constexpr std::int64_t local_bytes(multiplier kind) const {
    return stages * step_slices * 16 *
           (pixels() * (kind == multiplier::matrix ? 4 : 5) + (staged_weights ? features() * 4 : 0));
  }
};

/// The last of each list suits the smallest devices.
inline constexpr std::array<product_tile, 8> portable_tiles{{
    {8, 8, 2, 2, 2, 1, true, 1.00},
    {8, 8, 4, 1, 2, 1, true, 0.98},
    {4, 8, 4, 1, 3, 1, true, 0.92},
    {4, 8, 2, 2, 3, 1, true, 0.84},
    {8, 4, 4, 1, 2, 1, true, 0.81},
    {4, 4, 2, 2, 3, 1, true, 0.74},
    {4, 4, 4, 1, 3, 1, true, 0.72},
    {4, 8, 2, 1, 2, 1, true, 0.89},
}};

inline constexpr std::array<product_tile, 8> matrix_tiles{{
    {12, 8, 2, 2, 3, 2, false, 1.00},
    {12, 8, 4, 1, 2, 2, false, 0.87},
    {16, 8, 2, 2, 3, 2, false, 0.84},
    {12, 8, 1, 4, 3, 2, false, 0.81},
    {8, 8, 4, 1, 2, 2, true, 0.78},
    {8, 4, 4, 1, 3, 1, true, 0.47},
    {4, 4, 2, 2, 4, 2, true, 0.34},
    {4, 4, 2, 1, 2, 1, true, 0.29},
}};

constexpr std::span<const product_tile> tiles_of(multiplier kind) {
  if (kind == multiplier::matrix) return matrix_tiles;
  return portable_tiles;
}

struct product_tile_constants {
  TENSLET_CONSTANTS(item_pixels, item_features, pixel_teams, feature_teams, stages, pending_batches,
                    step_slices, chunk_used, staged_weights, ptx, asynchronous, split);
};

inline product_tile_constants constants_of(const product_tile& tile, bool ptx) {
  return {tile.item_pixels,
          tile.item_features,
          tile.pixel_teams,
          tile.feature_teams,
          tile.stages,
          tile.stages - 2,
          tile.step_slices,
          4,
          tile.staged_weights,
          ptx,
          false,
          false};
}

inline bool has_ptx(const target& where) { return where.takes(instruction_set::matrices); }

/// Why the matrix instruction cannot or should not be used, if so. By name, its twin runs anywhere.
inline std::string_view matrix_refusal(const convolution_task& task, const target& where) {
  const data_type input = task.input.type;
  if (!task.what.has_integer_sums() && (task.what.weights().type != input || input == data_type::f32)) {
    return "needs input and weights of one 16-bit type, or of 8 bits";
  }
  return where.forced || has_ptx(where) ? "" : "the device has no matrix instruction that tenslet knows";
}

/// The weights of one step as multiply_portable.cl or multiply_matrix.cl reads them, in pieces of
/// `piece_length`.
inline weights_order order_of_tile(const convolution_task& task, const product_tile& tile, multiplier kind,
                                   std::int64_t piece_length) {
  const bool matrix = kind == multiplier::matrix;
  const data_type type = matrix ? task.what.weights().type : task.sum_type();
  const int in_word = 4 / size_of(type), held = static_cast<int>(tile.item_features);
  weights_order order{
      type, tile.features(), {piece_length, 16 * in_word * tile.step_slices / piece_length, 32 * in_word}};
  for (int element = 0; element < tile.features() * 16 * in_word; ++element) {
    const int part = element % in_word, word = element / in_word % 4, slot = element / in_word / 4 % 32;
    const int number = element / in_word / 128 % held, first = element / in_word / 128 / held * 8 * held;
    if (matrix) {
      order.block.push_back({first + slot / 4 * held + number / 2 * 2 + word % 2,
                             (slot % 4 * 4 + number % 2 * 2 + word / 2) * in_word + part});
    } else {
      order.block.push_back(
          {first + number % (held / 4) * 32 + slot % 8 * 4 + word, slot / 8 * 4 + number / (held / 4)});
    }
  }
  const std::size_t slice = order.block.size();
  while (order.block.size() < slice * static_cast<std::size_t>(tile.step_slices)) {
    const weights_order::place earlier = order.block[order.block.size() - slice];
    order.block.push_back({earlier.feature, earlier.position + 16 * in_word});
  }
  return order;
}

/// A product of `pixels` by `features` by `slices`, of which there are `count`: one for each group and phase.
struct product_size {
  std::int64_t pixels, features, slices, count;
};

/// In cycles, fitted to an H100, whose proportions other GPUs roughly share. A compute unit works through its
/// groups at the tile's speed, but one that has few of them waits for memory on every step.
inline double estimated_time(const product_size& size, const product_tile& tile, std::int64_t parts,
                             multiplier kind, const device_info& device) {
  const bool matrix = kind == multiplier::matrix;
  const std::int64_t groups = ceil_divide(size.pixels, tile.pixels()) *
                              ceil_divide(size.features, tile.features()) * size.count * parts;
  const auto rounds = static_cast<double>(ceil_divide(groups, device.compute_units));
  const auto sums = static_cast<double>(tile.pixels() * tile.features()),
             work = sums * static_cast<double>(tile.step_slices);
  const double busy = rounds * work * (matrix ? 0.0326 : 0.17) / tile.efficiency;
  const double alone = work * (matrix ? 2.85 : 21.2) / static_cast<double>(tile.group_size()) + 330;
  const double storing = rounds * sums * 0.1;
  const double joining =
      parts == 1 ? 0 : 6400 + static_cast<double>(size.pixels * size.features * parts) / (matrix ? 330 : 900);
  return static_cast<double>(ceil_divide(size.slices, parts * tile.step_slices)) * std::max(busy, alone) +
         storing + joining;
}

}  // namespace tenslet::detail
