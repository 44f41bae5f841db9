// Gives a kernel its windows: from tables, from formulas, or from a list of regions.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <tenslet/ops/resample/formula.hpp>
#include <tenslet/ops/resample/job.hpp>
#include <tenslet/plan/positional.hpp>
#include <tenslet/plan/read_ahead.hpp>

namespace tenslet::detail {

/// The host's side of a kernel's `sampler`. What it says of windows holds for the job's first item.
class job_sampler {
public:
  /// Windows get `taps` taps in y and x, or more where they need more.
  job_sampler(const resample_job& job, int taps) : job_(job), has_tables_(job.has_tables()) {
    if (job.regions) return;
    const std::array<std::int64_t, 3> least_taps{1, std::max(taps, 1), std::max(taps, 1)};
    for (const resample_job::item& each : job.items)
      has_tables_ ? add_tables(each, least_taps) : add_formulas(each, least_taps);
    geometry_.push_back(job.has_own_items ? std::ssize(words_) / std::ssize(job.items) : 0);
  }

  bool has_tables() const { return has_tables_; }
  /// Needs tables.
  const tap_table& table(axis which) const { return tables_[slot(which) - slot(axis::z)]; }

  /// Needs a job without regions, as does `columns_under`.
  std::int64_t taps(axis which) const {
    return has_tables_ ? table(which).taps() : formulas_[slot(which) - slot(axis::z)].taps();
  }

  /// At most this many input columns lie under the output columns from `begin` up to `end`.
  std::int64_t columns_under(std::int64_t begin, std::int64_t end) const {
    return taps(axis::x) + (has_tables_
                                ? std::abs(table(axis::x).first(end - 1) - table(axis::x).first(begin))
                                : formulas_.back().advance_over(end - 1 - begin));
  }

  /// For the GPU kernels. Comes before `source` and `pass`.
  void use_vendor_instructions(const problem& task, const target& where) {
    ptx_ = addressing(task.input())[axis::y].stride <= UINT32_MAX && where.takes(instruction_set::addresses);
  }

  /// The files that every resample kernel starts with.
  std::string source() const {
    return text(sources::common_sums, has_tables_ ? "" : sources::resample_weights,
                job_.regions ? sources::resample_framework_picks : "",
                has_tables_    ? sources::resample_table_taps
                : job_.regions ? sources::resample_region_taps
                               : sources::resample_formula_taps,
                sources::common_read_ahead, sources::resample_sampling);
  }

  /// Adds the arguments behind SAMPLER_PARAMETERS, and the constants of sampling.cl.
  void pass(positional_builder& launch, plan& steps, const problem& task, const target& where) const {
    const data_type type = task.input().type;
    const bool averages = job_.rule.filter != filter_kind::cubic && job_.rule.filter != filter_kind::lanczos;
    const bool bounded = averages && type == task.output().type && size_of(type) == 1 && task.fused.empty() &&
                         !job_.has_fill && !job_.frame;
    // CPUs take a hundred cycles over a subnormal.
    const bool is_small_unsigned = type == data_type::u8 || type == data_type::u16;
    launch.constants(sampling_constants{job_.has_fill, job_.has_own_items, bounded,
                                        is_small_unsigned && task.input().layout.rank() == 4 &&
                                            where.device.subnormals && where.device.kind == device_kind::gpu,
                                        ptx_, has_long_sums()});
    const sampling_rule& rule = job_.rule;
    if (job_.regions) {
      pass_regions(launch, steps, task, *job_.regions);
    } else {
      steps.wide_indices = std::ssize(words_) > INT32_MAX;
      launch.buffer("table", steps.add_table(words_)).numbers("sampler_geometry", "geometry", geometry_);
    }
    if (!has_tables_) {
      launch.constants(weight_constants{static_cast<int>(rule.filter), rule.antialias, rule.exclude_outside})
          .floats("float", "cubic_coefficient", std::array{static_cast<float>(rule.cubic_coefficient)});
    }
    launch.floats("float4", "fill", job_.fill);
  }

  /// Adds the `input_stream` argument, once the launch has its geometry. Without NVIDIA's instructions it is
  /// idle, and items prefetch for themselves.
  void pass_stream(positional_builder& launch, const problem& task, const target& where,
                   bool follows_input) const {
    launch.numbers("input_stream", "stream",
                   flattened(input_stream(task, where, launch.group_count())
                                 .argument(ptx_ && follows_input && reads_all_rows())));
  }

private:
  struct sampling_constants {
    TENSLET_CONSTANTS(has_fill, own_items, bounded, subnormal_samples, ptx, long_sums);
  };

  struct weight_constants {
    TENSLET_CONSTANTS(filter, antialias, exclude_outside);
  };

  struct region_constants {
    TENSLET_CONSTANTS(coordinates, neighbour, like);
  };

  void add_tables(const resample_job::item& item, const std::array<std::int64_t, 3>& least_taps) {
    words_.insert(words_.end(), {static_cast<std::int32_t>(item.frame), 0, 0, 0});
    for (std::size_t which = 0; which < item.axes.size(); ++which) {
      tap_table made(item.filter(job_.rule, which), item.axes[which], least_taps[which]);
      const std::int64_t start = std::ssize(words_), step = made.append_to(words_, which == 2);
      if (tables_.size() > which) continue;
      geometry_.insert(geometry_.end(), {start, step, made.taps()});
      tables_.push_back(std::move(made));
    }
  }

  /// An item's words are the kernel's `item_formulas`, then the corrections.
  void add_formulas(const resample_job::item& item, const std::array<std::int64_t, 3>& least_taps) {
    constexpr std::size_t terms = std::tuple_size_v<tap_formula::term_words>;
    const std::size_t start = words_.size();
    words_.resize(start + 2 + 3 * terms);
    words_[start] = static_cast<std::int32_t>(item.frame);
    for (std::size_t which = 0; which < item.axes.size(); ++which) {
      tap_formula made(item.filter(job_.rule, which), item.axes[which], least_taps[which]);
      made.write(words_, start, 2 + which * terms);
      if (formulas_.size() == which) formulas_.push_back(std::move(made));
    }
    words_.resize(words_.size() + words_.size() % 2);  // The next item has 64-bit terms too.
  }

  void pass_regions(positional_builder& launch, plan& steps, const problem& task,
                    const region_list& list) const {
    const axis_mapping &y = job_.along(axis::y), &x = job_.along(axis::x);
    launch
        .constants(region_constants{static_cast<int>(job_.rule.coordinates),
                                    static_cast<int>(job_.rule.neighbour), static_cast<int>(job_.rule.like)})
        .buffer("regions", list.buffer ? *list.buffer : steps.add_table(list.words))
        .numbers("sampler_geometry", "geometry",
                 {list.offset, list.row_stride, list.columns, static_cast<int>(list.fit),
                  task.input().extents[0], y.input, x.input, y.output, x.output});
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

  /// Whether plain sums could be off by 10^-5 of the range, which is 168 roundings. z and y may share a sum.
  bool has_long_sums() const {
    if (job_.regions) return job_.fixed_taps() == 0;
    const resample_job::item& item = job_.items.front();
    const auto terms = [&](std::size_t which) {
      return item.axes[which].length > 1 ? item.filter(job_.rule, which).breadth() : 1;
    };
    return !job_.picks() && terms(0) * terms(1) + terms(2) > 128;
  }

  const resample_job& job_;
  bool has_tables_, ptx_ = false;
  std::vector<tap_table> tables_;
  std::vector<tap_formula> formulas_;
  std::vector<std::int32_t> words_;
  indices geometry_;
};

}  // namespace tenslet::detail
