// Plans kernels/matmul/cpu/panel.cl.
#pragma once

#include <algorithm>

#include <tenslet/kernels/matmul/cpu/panel_arguments.hpp>
#include <tenslet/ops/arrange/views.hpp>
#include <tenslet/ops/matmul/cpu/band.hpp>
#include <tenslet/ops/matmul/task.hpp>

namespace tenslet::detail {
namespace for_matmul_panel {

struct constants {
  TENSLET_CONSTANTS(stretch);
};

/// A stretch of the widest band takes half of the first cache.
inline constexpr std::int64_t stretch = 64;
/// The panel and the totals of such a tile take about a quarter of a megabyte.
inline constexpr std::int64_t most_rows = 216, most_columns = 256;
/// Tiles are kept small enough for each core to get so many, unless they are down to one band of so few rows.
inline constexpr std::int64_t tiles_for_core = 4, few_rows = 24;

struct tile {
  std::int64_t rows, bands;

  std::int64_t local_bytes(const band_shape& band) const {
    return 8 * rows + 4 * stretch * (rows + band_shape::strip_length) +
           (stretch + rows * bands) * band.bytes();
  }
};

/// Each tile converts its rows and its columns anew. So of the two, it is the longer side that gets shorter.
inline tile tile_for(const matmul_rows& all, std::int64_t bands, const band_shape& band,
                     const device_info& device) {
  const std::int64_t sweeps = ceil_divide(all.rows.count(), band_shape::sweep_rows);
  std::int64_t row_tiles = ceil_divide(all.rows.count(), most_rows),
               column_tiles = ceil_divide(bands * band.length(), most_columns);
  for (;;) {
    const tile made{.rows = ceil_divide(sweeps, row_tiles) * band_shape::sweep_rows,
                    .bands = ceil_divide(bands, column_tiles)};
    const bool is_enough =
        all.matrices.count() * row_tiles * column_tiles >= tiles_for_core * device.compute_units;
    if (made.local_bytes(band) <= device.local_memory_bytes &&
        (is_enough || (made.bands == 1 && made.rows <= few_rows)))
      return made;
    if (made.bands > 1 && 2 * made.bands * band.length() > made.rows) {
      column_tiles = ceil_divide(bands, made.bands - 1);
    } else if (made.rows > band_shape::sweep_rows) {
      row_tiles = ceil_divide(sweeps, made.rows / band_shape::sweep_rows - 1);
    } else {
      return made;
    }
  }
}

/// Adds the set-up launch that copies the weights, with each band in one run of memory.
inline kept_tensor lay_in_bands(plan& steps, const matmul_task& task, const target& where,
                                const band_shape& band) {
  using enum axis;
  const axis terms = task.right_depth_axis, columns = terms == y ? x : y;
  const level lanes(columns, static_cast<int>(band.length()));
  const std::array orders{layout("bands", {b, f, columns, terms, lanes}),
                          layout("bands", {b, f, z, columns, terms, lanes}),
                          layout("bands", {b, f, w, z, columns, terms, lanes})};
  const descriptor laid{task.right.type, orders[task.right.layout.rank() - 4], task.right.extents};
  const buffer_id copy = steps.add_scratch(buffer_size(laid) * size_of(laid.type));
  append_reorder(steps, where, task.right, 0, laid, {});
  for (launch& each : steps.launches) {
    each.set_up = true;
    for (argument& value : each.arguments) {
      if (value.buffer.kind == buffer_id::role::input) value.buffer = constant_buffer();
      if (value.buffer.kind == buffer_id::role::output) value.buffer = copy;
    }
  }
  return {copy, laid};
}

}  // namespace for_matmul_panel

TENSLET_INLINE planning matmul_panel::plan(const problem& task, const target& where) {
  using namespace for_matmul_panel;
  const matmul_task product(task);
  if (const auto reason = product.refusal(); !reason.empty()) return decline(reason);
  band_shape band(where);
  if (tile{.rows = few_rows, .bands = 1}.local_bytes(band) > where.device.local_memory_bytes) band.strips = 1;
  const matmul_rows all(task.output().extents, product.right.extents);
  const std::int64_t bands = ceil_divide(product.columns, band.length());
  const tile share = tile_for(all, bands, band, where.device);
  const std::int64_t row_tiles = ceil_divide(all.rows.count(), share.rows),
                     column_tiles = ceil_divide(bands, share.bands);

  detail::plan steps;
  const kept_tensor right =
      product.what.has_weights() ? lay_in_bands(steps, product, where, band) : product.right_side(steps);
  launch_builder builder = product.launch(steps, where, right);
  store_in_runs(builder, task.output(), band_shape::strip_length, true);
  builder.constants(all.constants())
      .constants(band.constants())
      .constants(constants{.stretch = stretch})
      .tasks(all.matrices.count() * row_tiles * column_tiles)
      .finish(kernel::matmul_panel_arguments{.tensors = product.argument(right),
                                             .rows = all.argument(),
                                             .row_tiles = row_tiles,
                                             .column_tiles = column_tiles,
                                             .tile_rows = share.rows,
                                             .tile_bands = share.bands,
                                             .offsets = local_bytes(8 * share.rows),
                                             .spare = local_bytes(4 * stretch * band_shape::strip_length),
                                             .panel = local_bytes(4 * stretch * share.rows),
                                             .terms = local_bytes(stretch * band.bytes()),
                                             .totals = local_bytes(share.rows * share.bands * band.bytes())});
  return steps;
}

}  // namespace tenslet::detail
