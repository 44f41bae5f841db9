// Resampling by tiles: filter along y into local memory, then along x out of it. See
// kernels/resample/tiles.cl.
#pragma once

#include <algorithm>

#include <tenslet/ops/resample/sampler.hpp>

namespace tenslet::detail {

/// A tile is some rows of a segment of x, for the channels that the input interleaves with x.
class tile_layout {
public:
  tile_layout(const resample_job& job, const problem& task) : from_(task.input()), to_(task.output()) {
    const level inner = task.input().layout.innermost();
    const axis_addressing& features = from_[axis::f];
    pixel_ = from_[axis::x].stride;
    channels_ = inner.along == axis::x ? 1 : inner.block > 1 ? inner.block : to_[axis::f].stored();
    groups_ = ceil_divide(to_[axis::f].stored(), channels_);
    if (job.frame && job.frame->interleaved) order_ = *job.frame->interleaved;
    interleaved_ = inner.along == axis::f
                       ? std::max<std::int64_t>(inner.block > 1 ? inner.block : features.extent, 1)
                       : 1;

    if (!job.has_tables()) refusal_ = "needs tables, which would be too large";
    if (job.regions || job.has_own_items) refusal_ = "each item of the batch has a region of its own";
    if (job.frame && !job.frame->interleaved) refusal_ = "the frame is not interleaved";
    if (pixel_ > 2 * interleaved_ || features.pad_begin % features.block != 0)
      refusal_ = "the input's rows have gaps";
  }

  static constexpr std::string_view refusal(const signature& tags) {
    if (!has_plain_rows(tags.input.layout) || !has_plain_rows(tags.output.layout))
      return "a spatial axis is blocked";
    return tags.input.innermost() == axis::x || tags.input.innermost() == axis::f
               ? ""
               : "needs x or f innermost in the input";
  }

  std::string_view refusal() const { return refusal_; }
  std::int64_t pixel() const { return pixel_; }
  std::int64_t channels() const { return channels_; }
  std::int64_t segment() const { return segment_; }
  /// The most input elements in a row of a tile, from a multiple of the alignment on.
  std::int64_t span() const { return span_; }

  /// Cuts x into equal segments, as few as keep the span within `most`. False if one pixel needs more.
  bool cut(const tap_table& x, std::int64_t most, std::int64_t alignment) {
    const std::int64_t width = to_[axis::x].extent;
    const std::int64_t whole = (std::abs(x.first(width - 1) - x.first(0)) + 1) * pixel_;
    for (std::int64_t count = ceil_divide(whole, most);; count += ceil_divide(count, 16)) {
      segment_ = ceil_divide(width, count);
      span_ = 0;
      for (std::int64_t begin = 0; begin < width; begin += segment_) {
        const auto [left, right] =
            std::minmax({x.first(begin), x.first(std::min(begin + segment_, width) - 1)});
        span_ = std::max(
            span_, round_up((right + x.taps()) * pixel_, alignment) - left * pixel_ / alignment * alignment);
      }
      if (span_ <= most || segment_ == 1) return span_ <= most;
    }
  }

  /// Adds the `tile_grid` argument, and returns the number of tiles.
  std::int64_t pass(positional_builder& launch, std::int64_t rows) const {
    const std::int64_t segments = ceil_divide(to_[axis::x].extent, segment_),
                       strips = ceil_divide(to_[axis::y].extent, rows);
    indices grid;
    for (const std::int64_t divisor : {segments, strips, to_[axis::z].extent, groups_})
      append_divider(grid, divisor);
    grid.insert(grid.end(),
                {segment_, rows, channels_, pixel_, order_.first, order_.step, from_.buffer_size()});
    launch.numbers("tile_grid", "grid", grid);
    return segments * strips * to_[axis::z].extent * groups_ * to_[axis::b].stored();
  }

private:
  addressing from_, to_;
  frame_source::channel_order order_{};
  std::string_view refusal_;
  std::int64_t pixel_ = 1, interleaved_ = 1, channels_ = 1, groups_ = 1, segment_ = 1, span_ = 0;
};

/// For shrinking, where reading is most of the work: every load is wide, whatever the ratio and the
/// alignment.
struct resample_rows : kernel_defaults {
  static constexpr std::string_view name = "resample_rows";
  static constexpr suits devices = suits::gpus;
  static constexpr int variants = 6;

  struct constants {
    TENSLET_CONSTANTS(width, aligned, taps, group_size, channels_inside);
  };

  static constexpr std::string_view refusal(const signature& tags) {
    if (rule_of(static_cast<resample_mode>(tags.mode)).filter == filter_kind::nearest)
      return "is for filters only";
    return tags.input.bytes() > 4 ? "is for elements of up to 4 bytes" : tile_layout::refusal(tags);
  }

  /// A load's elements, and the rows that share each weight along x.
  static constexpr tiling tiling_for(const signature& tags) { return {16 / tags.input.bytes(), 4}; }

  static planning plan(const problem& task, const target& where) {
    const auto& resample = task.as<resampler>();
    const resample_job job = resample.job(task);
    tile_layout tiles(job, task);
    if (!tiles.refusal().empty()) return decline(tiles.refusal());
    const axis_mapping &y = job.along(axis::y), &x = job.along(axis::x);
    if (x.input < job.fixed_taps()) return decline("the input is narrower than the filter");
    const bool channels_inside = task.output().layout.innermost().along == axis::f;
    if (!where.forced) {
      if (std::max(x.ratio(), y.ratio()) <= 1) return decline("is for shrinking");
      if (channels_inside && tiles.channels() == 1 && task.output().extents[1] > 1)
        return decline("would scatter its stores");
      if (job.fixed_taps() != 0) return decline("gains only on widened filters");
    }

    const int widest = where.tiling.vector_width;
    const std::int64_t group_size =
        std::min<std::int64_t>(where.variant % 2 == 0 ? 128 : 256, where.device.maximum_group_size);
    job_sampler sampler(job, job.fixed_taps());
    // Small tiles let more groups overlap their two passes, but a tile should span several windows,
    // and give each item two loads.
    const std::int64_t window = sampler.taps(axis::x) * tiles.pixel() * where.tiling.tile;
    const std::int64_t usual =
        group_size *
        std::array{16, 32, 48}[static_cast<std::size_t>((where.variant / 2 + (widest == 16 ? 1 : 0)) % 3)];
    const std::int64_t floats = std::min(4 * window <= usual ? usual : 96 * group_size,
                                         where.device.local_memory_bytes / 5 / 128 * 128);
    const bool aligned = runs_are_aligned(task.input(), widest, {axis::x, axis::f}) &&
                         (tiles.channels() >= task.output().extents[1] ||
                          addressing(task.input())[axis::f].stride % widest == 0);
    const int width = aligned ? widest : std::max(4, widest / 2);
    if (!tiles.cut(sampler.table(axis::x), floats / where.tiling.tile, width))
      return decline("one window is wider than a tile");
    if (!where.forced && tiles.segment() < std::min<std::int64_t>(4, x.output))
      return decline("windows fill most of a tile");
    const std::int64_t rows = std::min(floats / tiles.span() / where.tiling.tile * where.tiling.tile,
                                       round_up(y.output, where.tiling.tile));
    // Each 32 floats of all the lines have four of padding; see `line_place` in the kernel.
    const std::int64_t round = 32 * where.tiling.tile, line_floats = ceil_divide(floats, round) * (round + 4);

    sampler.use_vendor_instructions(task, where);
    detail::plan steps;
    positional_builder launch(steps, name,
                              {sampler.source(), sources::resample_tiles, sources::resample_rows});
    launch
        .constants(constants{width, aligned, job.fixed_taps(), static_cast<int>(group_size), channels_inside})
        .tensor("input", input_buffer(), task.input())
        .tensor("output", output_buffer(), task.output());
    launch.groups(tiles.pass(launch, rows), group_size)
        .fixed_group_size()
        .dividers("tile_shares", "shares",
                  {tiles.span() / width, channels_inside ? tiles.channels() : tiles.segment(),
                   tiles.channels() * tiles.segment()})
        .local_memory("local float4*", "lines", 4 * line_floats);
    sampler.pass(launch, steps, task, where);
    launch.fuse(task).finish();
    return steps;
  }
};

}  // namespace tenslet::detail
