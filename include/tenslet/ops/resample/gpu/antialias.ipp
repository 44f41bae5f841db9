// Plans kernels/resample/gpu/antialias.cl.
#pragma once

#include <algorithm>
#include <array>

#include <tenslet/kernels/resample/gpu/antialias_arguments.hpp>
#include <tenslet/ops/resample/definition.hpp>
#include <tenslet/ops/resample/kernels.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>
#include <tenslet/plan/alignment.hpp>

namespace tenslet::detail {

namespace for_resample_antialias {

struct constants {
  TENSLET_CONSTANTS(width, aligned, taps, group_size, channels_inside);
};

/// The floats of stage for each item, by variant. Small tiles let more groups overlap their two passes.
inline constexpr std::array<std::int64_t, 3> item_floats{16, 32, 48};
/// A tile should span this many windows. If it would not, each item gets `most_item_floats`.
inline constexpr std::int64_t least_windows = 4, most_item_floats = 96;
/// With fewer output pixels in a row of a tile, neighbouring tiles repeat too much of one another's work.
inline constexpr std::int64_t least_segment = 4;

/// A tile is some rows of a segment of x, for the channels that the input interleaves with x.
class tile_layout {
public:
  tile_layout(const resample_job& job, const problem& task)
      : from_(task.input()),
        to_(task.output()),
        order_(job.interleaved.value_or(resample_job::channel_order{})),
        pixel_(from_[axis::x].stride) {
    const level inner = task.input().layout.innermost();
    const axis_addressing& features = from_[axis::f];
    channels_ = inner.along == axis::x ? 1 : inner.block > 1 ? inner.block : to_[axis::f].stored();
    const std::int64_t interleaved =
        inner.along == axis::f ? std::max<std::int64_t>(inner.block > 1 ? inner.block : features.extent, 1)
                               : 1;

    if (!job.has_tables()) refusal_ = "needs tables, which would be too large";
    if (job.regions || job.has_own_items) refusal_ = "each item of the batch has a region of its own";
    if (job.frame && !job.interleaved) refusal_ = "the frame is not interleaved";
    if (pixel_ > 2 * interleaved || features.pad_begin % features.block != 0)
      refusal_ = "the input's rows have gaps";
  }

  std::string_view refusal() const { return refusal_; }
  /// The input's stride along x.
  std::int64_t pixel() const { return pixel_; }
  std::int64_t channels() const { return channels_; }
  /// The output pixels in a row of a tile.
  std::int64_t segment() const { return segment_; }
  /// The most input elements under such a row, in whole loads.
  std::int64_t span() const { return span_; }

  /// Cuts x into equal segments, as few as keep the span within `most`. False if one pixel needs more.
  bool cut(const window_table& x, std::int64_t most, std::int64_t load) {
    const std::int64_t width = to_[axis::x].extent;
    const std::int64_t whole = (std::abs(x.first(width - 1) - x.first(0)) + 1) * pixel_;
    for (std::int64_t count = ceil_divide(whole, most);; count += ceil_divide(count, 16)) {
      segment_ = ceil_divide(width, count);
      span_ = 0;
      for (std::int64_t begin = 0; begin < width; begin += segment_) {
        const auto [left, right] =
            std::minmax({x.first(begin), x.first(std::min(begin + segment_, width) - 1)});
        span_ = std::max(span_, round_up((right + x.taps()) * pixel_, load) - left * pixel_ / load * load);
      }
      if (span_ <= most || segment_ == 1) return span_ <= most;
    }
  }

  kernel::antialias_grid grid(std::int64_t rows) const {
    return {.segments = segments(),
            .strips = strips(rows),
            .depth = to_[axis::z].extent,
            .channel_groups = channel_groups(),
            .segment = segment_,
            .rows = rows,
            .channels = channels_,
            .pixel = pixel_,
            .first_channel = order_.first,
            .channel_step = order_.step};
  }

  std::int64_t count(std::int64_t rows) const {
    return segments() * strips(rows) * to_[axis::z].extent * channel_groups() * to_[axis::b].stored();
  }

private:
  std::int64_t segments() const { return ceil_divide(to_[axis::x].extent, segment_); }
  std::int64_t strips(std::int64_t rows) const { return ceil_divide(to_[axis::y].extent, rows); }
  std::int64_t channel_groups() const { return ceil_divide(to_[axis::f].stored(), channels_); }

  addressing from_, to_;
  resample_job::channel_order order_;
  std::string_view refusal_;
  std::int64_t pixel_, channels_ = 1, segment_ = 1, span_ = 0;
};

/// The floats in the stage, its padding aside. `window` of them lie under one window, in all the lines.
inline std::int64_t stage_floats(const target& where, std::int64_t group_size, std::int64_t window) {
  // Each item should have two loads, so 8-bit elements start from the second size.
  const int size = where.variant / 2 + (where.tiling.vector_width == 16 ? 1 : 0);
  const std::int64_t usual = group_size * item_floats[static_cast<std::size_t>(size) % item_floats.size()];
  // Five bytes for each float leave room for the padding.
  return std::min(least_windows * window <= usual ? usual : most_item_floats * group_size,
                  where.device.local_memory_bytes / 5 / 128 * 128);
}

/// After 32 floats of each line come four of padding. See `line_place` in the kernel.
inline std::int64_t stage_bytes(std::int64_t floats, std::int64_t lines) {
  return 4 * ceil_divide(floats, 32 * lines) * (32 * lines + 4);
}

}  // namespace for_resample_antialias

TENSLET_INLINE planning resample_antialias::plan(const problem& task, const target& where) {
  using namespace for_resample_antialias;
  const resample_job job = task.as<resampler>().job(task);
  tile_layout tiles(job, task);
  if (!tiles.refusal().empty()) return decline(tiles.refusal());
  if (job.has_byte_passes() && job.order() != pass_order::y_first)
    return decline("the preset must filter along x first");
  const axis_mapping &y = job.along(axis::y), &x = job.along(axis::x);
  if (x.input < job.fixed_taps()) return decline("the input is narrower than the filter");
  const bool channels_inside = task.output().layout.innermost().along == axis::f;
  if (!where.forced) {
    if (std::max(x.ratio(), y.ratio()) <= 1) return decline("is for shrinking");
    if (channels_inside && tiles.channels() == 1 && task.output().extents[1] > 1)
      return decline("would scatter its stores");
    if (!job.rule.widens()) return decline("gains only on widened filters");
  }

  job_sampler sampler(job, task, job.fixed_taps());
  const int widest = where.tiling.vector_width, lines = where.tiling.tile;
  const std::int64_t wanted =
      where.variant % 2 == 0 ? where.profile().small_group : where.profile().large_group;
  const std::int64_t group_size = std::min(wanted, where.device.maximum_group_size);
  const std::int64_t floats = stage_floats(where, group_size, sampler.taps(axis::x) * tiles.pixel() * lines);
  const bool aligned = runs_are_aligned(task.input(), widest, {axis::x, axis::f}) &&
                       (tiles.channels() >= task.output().extents[1] ||
                        addressing(task.input())[axis::f].stride % widest == 0);
  const int width = aligned ? widest : std::max(4, widest / 2);
  if (!tiles.cut(sampler.table(axis::x), floats / lines, width))
    return decline("one window is wider than a tile");
  if (!where.forced && tiles.segment() < std::min(least_segment, x.output))
    return decline("windows fill most of a tile");
  const std::int64_t rows = std::min(floats / tiles.span() / lines * lines, round_up(y.output, lines));
  sampler.allow_subnormal_samples(where.device);
  sampler.allow_vendor_instructions(where);

  detail::plan steps;
  launch_builder launch(steps, where);
  const kernel::resample_antialias_arguments given{
      .input = input_buffer(),
      .output = output_buffer(),
      .input_view = kernel_view(task.input()),
      .output_view = kernel_view(task.output()),
      .input_size = buffer_size(task.input()),
      .grid = tiles.grid(rows),
      .shares = {.loads = tiles.span() / width,
                 .inner = channels_inside ? tiles.channels() : tiles.segment(),
                 .columns = tiles.channels() * tiles.segment()},
      .stage = local_bytes(stage_bytes(floats, lines)),
      .windows = sampler.add_to(launch, steps),
      .fill = job.fill};
  launch
      .constants(constants{.width = width,
                           .aligned = aligned,
                           .taps = job.fixed_taps(),
                           .group_size = group_size,
                           .channels_inside = channels_inside})
      .fuse(task)
      .groups(tiles.count(rows), group_size)
      .fixed_group_size()
      .finish(given);
  return steps;
}

}  // namespace tenslet::detail
