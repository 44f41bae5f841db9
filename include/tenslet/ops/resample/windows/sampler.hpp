// Gives a kernel its windows: in tables, as formulas, or as a list of regions. See
// kernels/resample/windows/sampler.cl.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <tenslet/kernels/resample/windows/sampler.hpp>
#include <tenslet/ops/resample/job.hpp>
#include <tenslet/ops/resample/windows/formula.hpp>
#include <tenslet/plan/launch_builder.hpp>
#include <tenslet/plan/read_ahead.hpp>

namespace tenslet::detail {

/// See kernels/resample/bytes.cl.
struct byte_constants {
  TENSLET_CONSTANTS(mixes_colours, byte_results, byte_passes, overshoots, pass_order);
};

inline byte_constants byte_constants_of(const resample_job& job) {
  return {.mixes_colours = job.mixes_colours(),
          .byte_results = job.has_byte_results(),
          .byte_passes = job.has_byte_passes(),
          .overshoots = job.has_byte_passes() && job.rule.overshoots(),
          .pass_order = static_cast<int>(job.order())};
}

/// Makes the windows of a job. What it tells a planner about them holds for the job's first item.
class job_sampler {
public:
  /// Windows get `taps` taps in y and x, or more where they need more.
  job_sampler(const resample_job& job, const problem& task, int taps)
      : job_(job), task_(task), has_tables_(job.has_tables()) {
    if (job.regions) return;
    const std::array<std::int64_t, 3> least_taps{1, std::max(taps, 1), std::max(taps, 1)};
    for (const resample_job::item& each : job.items)
      has_tables_ ? add_tables(each, least_taps) : add_formulas(each, least_taps);
  }

  bool has_tables() const { return has_tables_; }
  /// Needs tables.
  const window_table& table(axis which) const { return tables_[slot(which) - slot(axis::z)]; }

  /// Needs a job without regions.
  std::int64_t taps(axis which) const {
    return has_tables_ ? table(which).taps() : formulas_[slot(which) - slot(axis::z)].taps();
  }

  /// The most input columns under the output columns from `begin` up to `end`. Needs a job without regions.
  std::int64_t columns_under(std::int64_t begin, std::int64_t end) const {
    return taps(axis::x) + (has_tables_
                                ? std::abs(table(axis::x).first(end - 1) - table(axis::x).first(begin))
                                : formulas_.back().advance_over(end - 1 - begin));
  }

  /// See SHARES_CHROMA in kernels/resample/frame_taps.cl. It holds when YUV is halved.
  bool windows_share_chroma() const {
    if (!job_.frame || !job_.frame->planes.is_yuv() || !has_tables_ || job_.has_own_items) return false;
    // A side that is even keeps the parity of a window when it is reversed.
    return std::ranges::all_of(std::array{axis::y, axis::x}, [&](axis which) {
      return taps(which) == 2 && job_.along(which).input % 2 == 0 && table(which).starts_are_even();
    });
  }

  /// Whether plain sums could be off by 10^-5 of the range, which takes 168 roundings. The terms of z and y
  /// multiply, since some kernels add them up in one sum.
  bool has_long_sums() const {
    if (job_.regions) return job_.rule.widens();
    const resample_job::item& item = job_.items.front();
    const auto terms = [&](std::size_t which) {
      return item.axes[which].length > 1 ? item.filter(job_.rule, which).breadth() : 1;
    };
    return !job_.rule.picks() && terms(0) * terms(1) + terms(2) > 128;
  }

  /// For kernels that can do so, turns SUBNORMAL_SAMPLES on where it pays. A CPU takes a hundred cycles to
  /// multiply a subnormal.
  void allow_subnormal_samples(const device_info& device) {
    const descriptor& input = task_.input();
    subnormal_samples_ = (input.type == data_type::u8 || input.type == data_type::u16) &&
                         input.layout.rank() == 4 && device.subnormals && device.kind == device_kind::gpu;
  }

  /// Likewise for PTX.
  void allow_vendor_instructions(const target& where, instruction_set needed = instruction_set::addresses) {
    const auto has_short_rows = [](const descriptor& input) {
      return addressing(input)[axis::y].stride <= UINT32_MAX;
    };
    ptx_ = std::ranges::all_of(task_.inputs, has_short_rows) && where.takes(needed);
  }

  /// Those of kernels/resample/samples.cl.
  void add_options(launch_builder& launch) const {
    launch.constants(sampling_constants{.has_tables = has_tables_,
                                        .has_regions = job_.regions.has_value(),
                                        .has_fill = job_.has_fill,
                                        .own_items = job_.has_own_items,
                                        .bounded = is_bounded(),
                                        .subnormal_samples = subnormal_samples_,
                                        .ptx = ptx_,
                                        .long_sums = has_long_sums()});
    launch.constants(byte_constants_of(job_));
  }

  /// Adds those options and the sampler's, and returns the argument.
  kernel::resample_windows add_to(launch_builder& launch, plan& steps) const {
    const sampling_rule& rule = job_.rule;
    add_options(launch);
    if (!has_tables_) {
      launch.constants(weight_constants{.filter = static_cast<int>(rule.filter),
                                        .widens = rule.widens(),
                                        .exclude_outside = rule.exclude_outside});
    }
    if (job_.regions) return {.regions = add_regions(launch, steps)};

    steps.wide_indices = std::ssize(words_) > INT32_MAX;
    const buffer_id words = steps.add_table(words_);
    const std::int64_t item_stride = job_.has_own_items ? std::ssize(words_) / std::ssize(job_.items) : 0;
    if (has_tables_) {
      return {
          .tables = kernel::window_tables{
              .words = words, .z = places_[0], .y = places_[1], .x = places_[2], .item_stride = item_stride}};
    }
    return {.formulas =
                kernel::window_formulas{.words = words,
                                        .item_stride = item_stride,
                                        .cubic_coefficient = static_cast<float>(rule.cubic_coefficient)}};
  }

  /// What each of `groups` groups reads ahead. That is nothing without NVIDIA's instructions, or unless the
  /// groups go through the whole input in order. Items then prefetch for themselves.
  kernel::input_stream stream(const target& where, std::int64_t groups, bool follows_input) const {
    return input_stream(task_, where, groups).argument(ptx_ && follows_input && reads_all_rows());
  }

private:
  struct sampling_constants {
    TENSLET_CONSTANTS(has_tables, has_regions, has_fill, own_items, bounded, subnormal_samples, ptx,
                      long_sums);
  };

  struct weight_constants {
    TENSLET_CONSTANTS(filter, widens, exclude_outside);
  };

  struct region_constants {
    TENSLET_CONSTANTS(boxes, coordinates, neighbour, like);
  };

  template <class Struct>
  void append_words(const Struct& value) {
    const auto words = std::bit_cast<std::array<std::int32_t, sizeof(Struct) / 4>>(value);
    words_.insert(words_.end(), words.begin(), words.end());
  }

  void add_tables(const resample_job::item& item, const std::array<std::int64_t, 3>& least_taps) {
    append_words(kernel::table_heading{.frame = static_cast<int>(item.frame), .unused = {}});
    for (std::size_t which = 0; which < item.axes.size(); ++which) {
      window_table made(item.filter(job_.rule, which), item.axes[which], least_taps[which]);
      const kernel::axis_table place = made.append_to(words_, which == 2);
      if (tables_.size() > which) continue;
      places_[which] = place;
      tables_.push_back(std::move(made));
    }
  }

  void add_formulas(const resample_job::item& item, const std::array<std::int64_t, 3>& least_taps) {
    std::vector<std::uint32_t> corrections;
    const auto terms = [&](std::size_t which) {
      window_formula made(item.filter(job_.rule, which), item.axes[which], least_taps[which]);
      const kernel::axis_formula found = made.terms(sizeof(kernel::item_formulas) / 4 + corrections.size());
      corrections.insert(corrections.end(), made.corrections().begin(), made.corrections().end());
      if (formulas_.size() == which) formulas_.push_back(std::move(made));
      return found;
    };
    append_words(kernel::item_formulas{
        .frame = static_cast<int>(item.frame), .unused = 0, .z = terms(0), .y = terms(1), .x = terms(2)});
    words_.insert(words_.end(), corrections.begin(), corrections.end());
    words_.resize(words_.size() + words_.size() % 2);  // Aligns the next item's 64-bit terms.
  }

  kernel::window_regions add_regions(launch_builder& launch, plan& steps) const {
    const sampling_rule& rule = job_.rule;
    launch.constants(region_constants{.boxes = job_.has_boxes,
                                      .coordinates = static_cast<int>(rule.coordinates),
                                      .neighbour = static_cast<int>(rule.neighbour),
                                      .like = static_cast<int>(rule.like)});
    kernel::region_list list = *job_.regions;
    if (!job_.regions_to_upload.empty()) list.words = steps.add_table(job_.regions_to_upload);
    return {.list = list,
            .if_any_grows = widths_of(settled_rule(rule, true)),
            .if_none_grows = widths_of(settled_rule(rule, false)),
            .cubic_coefficient = static_cast<float>(rule.cubic_coefficient)};
  }

  bool is_bounded() const {
    const data_type type = task_.input().type;
    return !job_.rule.overshoots() && type == task_.output().type && size_of(type) == 1 &&
           type != data_type::boolean && task_.fused.empty() && !job_.has_fill && !job_.frame &&
           !job_.rule.on_bytes;
  }

  bool reads_all_rows() const {
    bool reads_all =
        !job_.regions && !job_.has_own_items && job_.rule.coordinates != coordinates::tf_crop_and_resize;
    for (const axis which : {axis::z, axis::y, axis::x}) {
      const axis_mapping& each = job_.along(which);
      reads_all = reads_all && each.length >= each.input && each.placed_begin >= 0 &&
                  each.placed_begin + each.resized <= each.output &&
                  each.ratio() <= static_cast<double>(taps(which));
    }
    return reads_all;
  }

  const resample_job& job_;
  const problem& task_;
  bool has_tables_, subnormal_samples_ = false, ptx_ = false;
  /// What is uploaded: the tables or formulas of all the items.
  std::vector<std::int32_t> words_;
  /// z, y and x of the first item.
  std::vector<window_table> tables_;
  std::array<kernel::axis_table, 3> places_{};
  std::vector<window_formula> formulas_;
};

}  // namespace tenslet::detail
