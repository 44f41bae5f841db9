// Resampling by items that each walk down a few columns of the output. See kernels/resample/cells.cl.
#pragma once

#include <algorithm>

#include <tenslet/ops/resample/cells.hpp>

namespace tenslet::detail {

struct cell_kernel : kernel_defaults {
  static constexpr int variants = cell_layout::variants;

  static constexpr bool picks(const signature& tags) {
    return rule_of(static_cast<resample_mode>(tags.mode)).filter == filter_kind::nearest;
  }

  static constexpr std::string_view row_refusal(const signature& tags) {
    return has_plain_rows(tags.input.layout) && has_plain_rows(tags.output.layout)
               ? ""
               : "a spatial axis is blocked";
  }
};

/// Nearest neighbour: elements move as they are. On feature-blocked layouts a whole run moves at once.
struct resample_picks : cell_kernel {
  static constexpr std::string_view name = "resample_picks";

  static constexpr std::string_view refusal(const signature& tags) {
    return picks(tags) ? row_refusal(tags) : "is for nearest only";
  }

  /// The tile is the number of runs that an item takes where they are single elements.
  static constexpr tiling tiling_for(const signature& tags) {
    return {16 / std::max(tags.input.bytes(), tags.output.bytes()), 4};
  }

  static planning plan(const problem& task, const target& where) {
    const auto& resample = task.as<resampler>();
    const resample_job job = resample.job(task);
    job_sampler sampler(job, 1);
    sampler.use_vendor_instructions(task, where);
    detail::plan steps;
    positional_builder launch(
        steps, name,
        {sources::common_transfer, sampler.source(), sources::resample_stage, sources::resample_cells,
         sources::resample_picked_fill, sources::resample_picks});
    launch.constants(saturating_transfer(task.input().type, task.output().type))
        .tensor("input", input_buffer(), task.input())
        .tensor("output", output_buffer(), task.output());
    const cell_layout cells(job, task, where, {});
    if (cells.is_too_large()) return decline("would need 2^31 items");
    cells.pass(launch);
    sampler.pass(launch, steps, task, where);
    pass_integer_fill(launch, task, job);
    sampler.pass_stream(launch, task, where, cells.follows_input());
    launch.fuse(task, cells.has_aligned_operands(task.fused)).finish();
    return steps;
  }
};

/// Filters along x first, and keeps the filtered rows of the current window in registers.
template <bool FromFrames>
struct resample_columns : cell_kernel {
  static constexpr std::string_view name = "resample_columns";

  struct constants {
    TENSLET_CONSTANTS(pace, cuts_words, prefetches);
  };

  static constexpr std::string_view refusal(const signature& tags) {
    return picks(tags) && !FromFrames ? "is for filters only" : row_refusal(tags);
  }

  /// Each element of a run holds a window of weights and one of rows in registers, so long filters get short
  /// runs.
  static constexpr tiling tiling_for(const signature& tags) {
    const int taps = axis_filter::natural_taps(rule_of(static_cast<resample_mode>(tags.mode)).filter);
    return {std::min(taps > 2 ? 4 : 8, 16 / tags.output.bytes()), taps > 2 ? 2 : 4};
  }

  static planning plan(const problem& task, const target& where) {
    const auto& resample = task.as<resampler>();
    const resample_job job = resample.job(task);
    const int natural = axis_filter::natural_taps(job.rule.filter);
    job_sampler sampler(job, job.along(axis::x).input >= natural ? natural : 0);
    const bool is_natural =
        job.along(axis::x).input >= natural &&
        (!sampler.has_tables() ? job.fixed_taps() != 0
                               : sampler.taps(axis::x) == natural && sampler.taps(axis::y) == natural);
    sampler.use_vendor_instructions(task, where);
    detail::plan steps;
    positional_builder launch(steps, name,
                              {sampler.source(), sources::resample_stage, sources::resample_cells,
                               job.frame ? sources::resample_frame_source : sources::resample_tensor_source,
                               sources::resample_columns});
    if (job.frame) {
      pass_frame(launch, task, *job.frame);
      launch.constants(constants_of(*job.frame));
    } else {
      launch.tensor("input", input_buffer(), task.input());
    }
    launch.tensor("output", output_buffer(), task.output());
    const int pace = is_natural && sampler.has_tables() ? sampler.table(axis::x).pace() : 0;
    const int taps = is_natural ? natural : 0;
    const cell_layout cells(job, task, where,
                            where.forced ? cell_forms{taps} : few_forms(job, task, taps, pace));
    if (cells.is_too_large()) return decline("would need 2^31 items");
    cells.pass(launch);
    const bool cuts =
        is_natural && job.fixed_taps() > 1 && cells.has_whole_pixels() && can_cut_words(job, task, where);
    // Instructions, not memory, bound an item that works out its own taps, or cuts words for one pixel.
    const bool prefetches = is_natural && sampler.has_tables() && !(cuts && cells.width() == 1);
    const int most_pace = job.fixed_taps() == 0 || has_free_pixels(task.input()) ? 1 : 2;  // See `few_forms`.
    launch.constants(constants{cells.has_runs_along_x() ? std::min(pace, most_pace) : 0, cuts, prefetches});
    sampler.pass(launch, steps, task, where);
    sampler.pass_stream(launch, task, where, cells.follows_input());
    launch.fuse(task, cells.has_aligned_operands(task.fused)).finish();
    return steps;
  }

private:
  /// Whether a pixel's length is an extent, so that sizes decide among more forms.
  static bool has_free_pixels(const descriptor& tensor) {
    return tensor.layout.innermost() == level(axis::f);
  }

  /// Sizes alone may call for seven programs, and NVIDIA's trial is the eighth. Free pixels take four for
  /// their features, and a filter that widens takes two of resample_rows; so these give up the forms that
  /// gain least.
  static cell_forms few_forms(const resample_job& job, const problem& task, int taps, int pace) {
    const bool widens = job.fixed_taps() == 0;
    const level to = task.output().layout.innermost();
    const bool spares_runs =
        has_free_pixels(task.input()) && (to.along == axis::x ? pace == 0 : widens && to.block == 1);
    return {.taps = taps,
            .whole_pixels = taps != 0,
            .channel_runs = taps != 0 || widens,
            .short_channel_runs = !widens,
            .other_runs = job.has_tables() && !spares_runs};
  }

  /// Pairs and quadruples of bytes must be aligned. Triples are cut out of the words around them, which must
  /// lie in the buffer, and alike in every row; that pays when shrinking, where the loads of neighbouring
  /// items lie far apart.
  static bool can_cut_words(const resample_job& job, const problem& task, const target& where) {
    const descriptor& plane = task.inputs[job.frame && job.frame->subsampled ? 1 : 0];
    const std::int64_t pixel = addressing(plane)[axis::x].stride;
    if (size_of(plane.type) != 1 || (where.device.kind == device_kind::cpu && !where.forced)) return false;
    const bool has_word_rows = addressing(plane)[axis::y].stride % 4 == 0 && buffer_size(plane) % 4 == 0;
    if (pixel == 3) return has_word_rows && job.along(axis::x).ratio() > 1;
    return job.frame && pixel > 1 && runs_are_aligned(plane, pixel);
  }
};

}  // namespace tenslet::detail
