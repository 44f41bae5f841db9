// Resampling on CPUs, a row at a time through a line that stays in the cache. See kernels/resample/strips.cl.
#pragma once

#include <algorithm>

#include <tenslet/ops/resample/sampler.hpp>

namespace tenslet::detail {

struct strip_kernel : kernel_defaults {
  static constexpr suits devices = suits::cpus;
  /// The device's own width of vector, or the other; each with lines of two lengths.
  static constexpr int variants = 4;

  static constexpr std::string_view refusal(const signature& tags) {
    if (!has_plain_rows(tags.input.layout) || !has_plain_rows(tags.output.layout))
      return "a spatial axis is blocked";
    const bool picks = rule_of(static_cast<resample_mode>(tags.mode)).filter == filter_kind::nearest;
    return picks && tags.input.bytes() > 2 && !is_float(tags.input.type)
               ? "picks only elements that a float holds exactly"
               : "";
  }

  /// The widest vector.
  static constexpr tiling tiling_for(const signature& /*tags*/) { return {16, 1}; }

protected:
  static int lanes_for(const target& where) {
    return (where.device.float_lanes >= 16) == (where.variant % 2 == 0) ? 16 : 8;
  }

  /// The floats that an item's lines should stay within.
  static std::int64_t wanted_floats(const target& where) {
    return std::min<std::int64_t>(where.variant < 2 ? 8192 : 4096, where.device.local_memory_bytes / 8);
  }

  /// Segments of x. The last takes in what remains of the row, which is less than `multiple`.
  struct cut {
    std::int64_t segment = 1, count = 1;
    /// The most input columns under a segment.
    std::int64_t span = 0;
  };

  /// As few segments as keep the span within `most` columns, and themselves within `longest`. `x` is null if
  /// each item of the batch has windows of its own.
  static cut cut_row(const job_sampler* x, const axis_mapping& along, std::int64_t multiple,
                     std::int64_t most, std::int64_t longest) {
    const std::int64_t units = std::max<std::int64_t>(along.output / multiple, 1);
    for (std::int64_t count = ceil_divide(along.output, longest);; count += ceil_divide(count, 8)) {
      const std::int64_t length = ceil_divide(units, count);
      cut made{length * multiple, ceil_divide(units, length),
               x == nullptr ? std::max(along.input, multiple) : 0};
      for (std::int64_t each = 0; x != nullptr && each < made.count; ++each) {
        const std::int64_t end = each + 1 == made.count ? along.output : (each + 1) * made.segment;
        made.span = std::max(made.span, x->columns_under(each * made.segment, end));
      }
      if (made.span <= most || length == 1 || x == nullptr) return made;
    }
  }

  /// Adds the `strip_grid` argument and the geometry. Items are long enough to spread their set-up, while
  /// enough of them remain for every core.
  static void pass_grid(positional_builder& launch, const problem& task, const target& where, const cut& row,
                        std::int64_t channels, std::int64_t line_pitch, bool one_plane) {
    const addressing from(task.input()), to(task.output());
    const std::int64_t groups = ceil_divide(to[axis::f].stored(), channels), height = to[axis::y].extent;
    const std::int64_t planes = to[axis::z].extent * groups * to[axis::b].stored();
    const std::int64_t wanted =
        std::clamp<std::int64_t>(planes * height * row.count / (8 * where.device.compute_units), 8, 1024);
    const std::int64_t strips = ceil_divide(height, wanted), rows = ceil_divide(height, strips);
    const std::int64_t item_planes = one_plane ? 1 : std::max<std::int64_t>(wanted / height, 1);
    indices grid;
    for (const std::int64_t divisor : {row.count, ceil_divide(height, rows), to[axis::z].extent, groups})
      append_divider(grid, divisor);
    grid.insert(grid.end(),
                {row.segment, rows, item_planes, planes, channels, line_pitch, from[axis::y].extent});
    launch.numbers("strip_grid", "grid", grid)
        .groups(row.count * ceil_divide(height, rows) * ceil_divide(planes, item_planes), 1)
        .fixed_group_size();
  }
};

/// Vectors run along the features of a pixel.
struct resample_pixels : strip_kernel {
  static constexpr std::string_view name = "resample_pixels";

  struct constants {
    TENSLET_CONSTANTS(lanes, taps, same_type);
  };

  static constexpr std::string_view refusal(const signature& tags) {
    const level inner = tags.output.layout.innermost();
    return inner.along == axis::f && inner == tags.input.layout.innermost() &&
                   (inner.block == 1 || inner.block >= 8)
               ? strip_kernel::refusal(tags)
               : "needs f innermost on both sides, in equal blocks of at least 8";
  }

  static planning plan(const problem& task, const target& where) {
    const auto& resample = task.as<resampler>();
    if (!task.leading_integer_steps().fit_f32()) return decline("has only f32 for these integers");
    const resample_job job = resample.job(task);
    const addressing from(task.input()), to(task.output());
    const axis_addressing& features = to[axis::f];
    const std::int64_t channels = features.block > 1 ? features.block : features.extent;
    const std::int64_t pixel = from[axis::x].stride;
    if (features.extent <= 4 || channels < 8) return decline("needs more features");
    if (from[axis::f].pad_begin % features.block != 0 || features.pad_begin % features.block != 0 ||
        features.stored() % channels != 0) {
      return decline("needs whole blocks");
    }

    const int lanes = channels >= 16 ? lanes_for(where) : 8;
    const job_sampler sampler(job, job.fixed_taps());
    const axis_mapping& along = job.along(axis::x);
    const cut row = cut_row(&sampler, along, 1,
                            std::max(wanted_floats(where) / pixel, 8 * sampler.taps(axis::x)), along.output);
    const std::int64_t line_bytes = 4 * round_up(row.span * pixel, lanes);
    if (line_bytes > where.device.local_memory_bytes) return decline("its line passes local memory");

    detail::plan steps;
    positional_builder launch(
        steps, name,
        {sources::common_vectors, sampler.source(), sources::resample_strips, sources::resample_pixels});
    launch.constants(constants{lanes, job.fixed_taps(), task.input().type == task.output().type})
        .tensor("input", input_buffer(), task.input())
        .number("input_size", from.buffer_size())
        .tensor("output", output_buffer(), task.output());
    pass_grid(launch, task, where, row, channels, 0, false);
    launch.local_memory("local floats*", "line", line_bytes);
    sampler.pass(launch, steps, task, {device_info{.kind = device_kind::cpu}});
    launch.fuse(task).finish();
    return steps;
  }
};

/// Vectors run along x.
struct resample_lines : strip_kernel {
  static constexpr std::string_view name = "resample_lines";

  /// See kernels/resample/lines.cl.
  struct channel_constants {
    TENSLET_CONSTANTS(channels, input_pixel, features, output_pixel, from_frame);
  };

  struct constants {
    TENSLET_CONSTANTS(lanes, taps);
  };

  static planning plan(const problem& task, const target& where) {
    const auto& resample = task.as<resampler>();
    if (!task.leading_integer_steps().fit_f32()) return decline("has only f32 for these integers");
    const resample_job job = resample.job(task);
    const axis_mapping& along = job.along(axis::x);
    if (job.regions && std::min(along.input, job.along(axis::y).input) < job.fixed_taps())
      return decline("the frame is smaller than the filter");
    if (job.regions && job.fixed_taps() == 0) return decline("a region's windows have no bound");

    const channel_constants channels = channels_for(job, task);
    if (channels.features == 0) return decline("takes frames only into blocks of at most 4 features");

    const int lanes = lanes_for(where);
    const job_sampler sampler(job, job.fixed_taps());
    const job_sampler* x = job.regions || job.has_own_items ? nullptr : &sampler;
    const std::int64_t taps = x == nullptr ? job.fixed_taps() : x->taps(axis::x);
    // A permutation for each tap and piece, against about two for each lane of the dot products.
    const bool dots = job.fixed_taps() == 0 && static_cast<double>(taps) * along.ratio() > 2 * lanes;
    const std::int64_t entry = lanes * (3 + (dots ? round_up(taps, lanes) : taps));
    const std::int64_t floats = wanted_floats(where);
    const cut row = cut_row(x, along, lanes, std::max(floats / channels.channels, 8 * taps),
                            std::max<std::int64_t>(2 * floats / entry, 1) * lanes);
    // Room for a start on a chroma sample, and for the vectors that reach past the span.
    const std::int64_t pitch = row.span / lanes + 4;
    const std::int64_t line_bytes = 4 * lanes * pitch * channels.channels;
    const std::int64_t table_bytes = 4 * entry * (row.segment / lanes + 1);
    if (line_bytes + table_bytes > where.device.local_memory_bytes)
      return decline("its lines pass local memory");

    detail::plan steps;
    positional_builder launch(
        steps, name,
        {sources::common_vectors, sampler.source(), job.frame ? sources::resample_frame_source : "",
         sources::resample_strips, sources::resample_line_taps, sources::resample_lines});
    launch.constants(constants{lanes, job.fixed_taps()}).constants(channels);
    pass_input(launch, task, job);
    launch.tensor("output", output_buffer(), task.output());
    pass_grid(launch, task, where, row, channels.features, pitch, job.frame.has_value());
    launch.local_memory("local floats*", "lines", line_bytes)
        .local_memory("local vector_taps*", "entries", table_bytes)
        .number("dots", dots ? 1 : 0);
    sampler.pass(launch, steps, task, {device_info{.kind = device_kind::cpu}});
    launch.fuse(task).finish();
    return steps;
  }

private:
  /// The stride of x if all the features lie side by side in pixels of 2 to 4 elements; otherwise 0.
  static int small_pixel(const descriptor& tensor) {
    const addressing addresses(tensor);
    const axis_addressing& features = addresses[axis::f];
    const std::int64_t pixel = addresses[axis::x].stride;
    const bool is_one_run =
        features.block == 1 || (features.pad_begin == 0 && features.extent <= features.block);
    return tensor.layout.innermost().along == axis::f && is_one_run && pixel > 1 && pixel <= 4
               ? static_cast<int>(pixel)
               : 0;
  }

  /// No features for a frame whose output has long block tails.
  static channel_constants channels_for(const resample_job& job, const problem& task) {
    const addressing from(task.input()), to(task.output());
    const std::int64_t stored = to[axis::f].stored();
    const int input_pixel = small_pixel(task.input());
    const int output_pixel = small_pixel(task.output()) == stored ? static_cast<int>(stored) : 0;
    channel_constants made{1, from[axis::x].stride == 1 ? 1 : 0, 1, to[axis::x].stride == 1 ? 1 : 0,
                           job.frame.has_value()};
    if (job.frame) {
      made.channels = job.frame->subsampled || input_pixel != 0 ? 3 : 1;
      made.features = stored <= 4 && to[axis::b].block == 1 ? static_cast<int>(stored) : 0;
    } else if (input_pixel != 0 && stored <= 4) {
      made.channels = static_cast<int>(to[axis::f].extent);
      made.features = static_cast<int>(stored);
      made.input_pixel = input_pixel;
    } else if (output_pixel != 0) {
      made.channels = made.features = output_pixel;
    }
    if (output_pixel != 0) made.output_pixel = output_pixel;
    return made;
  }

  static void pass_input(positional_builder& launch, const problem& task, const resample_job& job) {
    if (!job.frame) {
      launch.tensor("input", input_buffer(), task.input()).number("input_size", buffer_size(task.input()));
      return;
    }
    pass_frame(launch, task, *job.frame);
    indices sizes;
    for (const channel_plane& plane : job.frame->planes)
      sizes.push_back(buffer_size(task.inputs[plane.buffer.number]));
    launch.numbers("channel_sizes", "sizes", sizes).constants(constants_of(*job.frame));
  }
};

}  // namespace tenslet::detail
