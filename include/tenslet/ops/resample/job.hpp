// What the resample kernels plan from. Both `resample` and `preprocess` reduce their problem to this.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tenslet/kernels/resample.hpp>
#include <tenslet/ops/resample/placement.hpp>
#include <tenslet/ops/resample/taps.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/candidate.hpp>
#include <tenslet/plan/read_ahead.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

/// Where one 8-bit channel of a frame lies. See kernels/resample/frame_source.cl.
struct channel_plane {
  buffer_id buffer{};
  std::int64_t offset = 0, frame_stride = 0, row_stride = 0, pixel_stride = 1;
};

/// Three channels that are filtered apart, and then mixed into the output's features.
struct frame_source {
  std::array<channel_plane, 3> planes{};
  /// The second and third channel have half the width and height.
  bool subsampled = false;
  /// A row for each feature: three factors and an offset.
  std::array<float, 12> colour_matrix{};
  /// Where the features are just channels of one interleaved input: feature f is channel `first + f * step`.
  struct channel_order {
    std::int64_t first = 0, step = 1;
  };
  std::optional<channel_order> interleaved{};

  /// Reorders channels that share a plane as they lie in its pixels. The colours stay the same.
  void order_by_address() {
    const std::size_t first = subsampled ? 1 : 0;
    if (planes[first].buffer.number != planes[2].buffer.number || planes[first].offset <= planes[2].offset)
      return;
    std::swap(planes[first], planes[2]);
    for (std::size_t row = 0; row < colour_matrix.size(); row += 4)
      std::swap(colour_matrix[row + first], colour_matrix[row + 2]);
  }
};

/// Rows of x, y, width, height and perhaps a frame. See kernels/resample/region_taps.cl.
struct region_list {
  /// Where the list is, if it is not `words`.
  std::optional<buffer_id> buffer{};
  std::vector<std::int32_t> words{};
  std::int64_t offset = 0, row_stride = 5, columns = 5;
  tenslet::fit fit = fit::stretch;
};

struct resample_job {
  /// z, y and x of one item of the batch.
  struct item {
    std::array<axis_mapping, 3> axes{};
    std::int64_t frame = 0;
  };

  sampling_rule rule{};
  /// One for the whole batch, unless `has_own_items`.
  std::vector<item> items{};
  bool has_own_items = false;
  /// If set, kernels work out the taps from it, and `items` only gives the extents.
  std::optional<region_list> regions{};
  std::optional<frame_source> frame{};
  /// For the first four features; the last serves the rest.
  std::array<float, 4> fill{};
  /// Some outputs may be the fill value or, with nearest, a zero of the operator's pads.
  bool has_fill = false;

  const axis_mapping& along(axis which) const { return items.front().axes[slot(which) - slot(axis::z)]; }
  bool picks() const { return rule.filter == filter_kind::nearest; }

  /// The taps in y and x, if the filter is never widened.
  int fixed_taps() const { return rule.antialias && !picks() ? 0 : axis_filter::natural_taps(rule.filter); }
};

class resampler : public definition {
public:
  virtual resample_job job(const problem& task) const = 0;
};

/// The tables of a job, and the start of a launch that uses them.
class job_tables {
public:
  /// Tables get `taps` taps in y and x, or more where they need more.
  job_tables(const resample_job& job, int taps) : job_(job) {
    for (std::size_t each = 0; each < job.items.size() && !job.regions; ++each) {
      const auto& [axes, frame] = job.items[each];
      const image_facts image{axes[0].ratio() < 1 || axes[1].ratio() < 1 || axes[2].ratio() < 1,
                              axes[1].resized + axes[2].resized <= 128,
                              std::min(axes[1].length, axes[2].length)};
      words_.insert(words_.end(), {static_cast<std::int32_t>(frame), 0, 0, 0});
      std::vector<tap_table> tables;
      for (std::size_t which = 0; which < axes.size(); ++which)
        tables.emplace_back(job.rule, axes[which], image, which == 0 ? 1 : std::max(taps, 1));
      clamped_ = !job.has_own_items && std::any_of(tables.begin(), tables.end(), has_long_margins);
      for (const tap_table& table : tables) {
        const std::int64_t start = std::ssize(words_), step = add(table, &table == &tables.back());
        if (each != 0) continue;
        geometry_.insert(geometry_.end(), {start, step, table.taps()});
        if (clamped_) geometry_.insert(geometry_.end(), {table.lowest(), table.highest()});
      }
      if (each == 0) tables_ = std::move(tables);
    }
    geometry_.push_back(job.has_own_items ? std::ssize(words_) / std::ssize(job.items) : 0);
  }

  /// Needs a job without regions.
  const tap_table& along(axis which) const { return tables_[slot(which) - slot(axis::z)]; }

  /// For the GPU kernels. Comes before `source` and `pass`.
  void use_vendor_instructions(const problem& task, const target& where) {
    ptx_ = addressing(task.input())[axis::y].stride <= UINT32_MAX && where.takes_ptx(sources::resample_ptx);
  }

  /// The files that every resample kernel starts with.
  std::string source() const {
    return text(ptx_ ? sources::resample_ptx : "",
                job_.regions ? sources::resample_region_taps : sources::resample_table_taps,
                sources::common_read_ahead, sources::resample_sampling);
  }

  /// Adds the arguments behind SAMPLER_PARAMETERS, and the constants of sampling.cl.
  void pass(launch_builder& launch, plan& steps, const problem& task, const target& where) const {
    const data_type type = task.input().type;
    const bool averages = job_.rule.filter != filter_kind::cubic && job_.rule.filter != filter_kind::lanczos;
    const bool bounded = averages && type == task.output().type && size_of(type) == 1 && task.fused.empty() &&
                         !job_.has_fill && !job_.frame && has_short_sums();
    // CPUs take a hundred cycles over a subnormal.
    const bool is_small_unsigned = type == data_type::u8 || type == data_type::u16;
    launch.constants(sampling_constants{job_.has_fill, job_.has_own_items, clamped_, bounded,
                                        is_small_unsigned && task.input().layout.rank() == 4 &&
                                            where.device.subnormals && where.device.kind == device_kind::gpu,
                                        ptx_});
    if (job_.regions) {
      pass_regions(launch, steps, task, *job_.regions);
    } else {
      steps.wide_indices = std::ssize(words_) > INT32_MAX;
      launch.buffer("table", steps.add_table(words_)).numbers("geometry", geometry_);
    }
    launch.floats("fill", job_.fill);
  }

  /// Adds the `input_stream` argument, once the launch has its geometry. Without NVIDIA's instructions it is
  /// idle, and items prefetch for themselves.
  void pass_stream(launch_builder& launch, const problem& task, const target& where,
                   bool follows_input) const {
    launch.numbers(
        "stream",
        input_stream(task, where, launch.group_count()).words(ptx_ && follows_input && reads_all_rows()));
  }

private:
  struct sampling_constants {
    TENSLET_CONSTANTS(has_fill, own_tables, clamped_tables, bounded, subnormal_samples, ptx);
  };

  struct region_constants {
    TENSLET_CONSTANTS(filter, coordinates, neighbour, antialias, exclude_outside);
  };

  bool reads_all_rows() const {
    bool reads_all =
        !job_.regions && !job_.has_own_items && job_.rule.coordinates != coordinates::tf_crop_and_resize;
    for (const axis which : {axis::z, axis::y, axis::x}) {
      const axis_mapping& each = job_.along(which);
      reads_all = reads_all && each.length >= each.input && each.placed_begin >= 0 &&
                  each.placed_begin + each.resized <= each.output &&
                  each.ratio() <= static_cast<double>(along(which).taps());
    }
    return reads_all;
  }

  /// Whether the roundings of an f32 sum of bytes add up to less than half a level.
  bool has_short_sums() const {
    return std::int64_t{along(axis::z).taps()} * along(axis::y).taps() + along(axis::x).taps() <= 8192;
  }

  /// Kernels save a clamp if every position has an entry. That is worth a megabyte, but no more.
  static bool has_long_margins(const tap_table& table) {
    return (table.positions() - 1 - table.highest() + table.lowest()) * table.entry_words() > 1 << 18;
  }

  /// Returns the table's step; see table_taps.cl.
  std::int64_t add(const tap_table& table, bool transposed) {
    const std::int64_t lowest = clamped_ ? table.lowest() : 0, entry = table.entry_words();
    const std::int64_t positions = clamped_ ? table.highest() + 1 - lowest : table.positions();
    const auto added = words_.insert(words_.end(), static_cast<std::size_t>(positions * entry), 0);
    for (std::int64_t each = 0; each < positions; ++each) {
      const std::int32_t* words = table.entry(lowest + each);
      for (std::int64_t word = 0; word < entry; ++word)
        added[transposed ? word * positions + each : each * entry + word] = words[word];
    }
    return transposed ? positions : entry;
  }

  void pass_regions(launch_builder& launch, plan& steps, const problem& task, const region_list& list) const {
    const sampling_rule& rule = job_.rule;
    const axis_mapping &y = job_.along(axis::y), &x = job_.along(axis::x);
    launch
        .constants(region_constants{static_cast<int>(rule.filter), static_cast<int>(rule.coordinates),
                                    static_cast<int>(rule.neighbour), rule.antialias, rule.exclude_outside})
        .buffer("regions", list.buffer ? *list.buffer : steps.add_table(list.words))
        .numbers("geometry", {list.offset, list.row_stride, list.columns, static_cast<int>(list.fit),
                              task.input().extents[0], y.input, x.input, y.output, x.output})
        .floats("cubic_coefficient", std::array{static_cast<float>(rule.cubic_coefficient)});
  }

  const resample_job& job_;
  std::vector<tap_table> tables_;
  std::vector<std::int32_t> words_;
  indices geometry_;
  bool clamped_ = false, ptx_ = false;
};

/// Adds the arguments behind SOURCE_PARAMETERS of frame_source.cl.
inline void pass_frame(launch_builder& launch, const problem& task, const frame_source& frame) {
  launch.declare("input", {task.input().type, task.input().layout});
  indices words;
  for (const channel_plane& plane : frame.planes) {
    launch.buffer("channel", plane.buffer);
    words.insert(words.end(), {plane.offset, plane.frame_stride, plane.row_stride, plane.pixel_stride});
  }
  words.insert(words.end(), {frame.subsampled ? 1 : 0, task.input().extents[2] - 1});
  launch.numbers("planes", words).floats("colours", frame.colour_matrix);
}

struct frame_constants {
  TENSLET_CONSTANTS(frame_pixel, chroma_pixel);
};

inline frame_constants constants_of(const frame_source& frame) {
  return {static_cast<int>(frame.planes[0].pixel_stride),
          frame.subsampled ? static_cast<int>(frame.planes[1].pixel_stride) : 0};
}

/// Whether b is outermost, and f either next or innermost: the order in which the tuned kernels take planes.
constexpr bool has_outer_batch(const layout& order) {
  return order.levels()[0] == level(axis::b) && order.block(axis::b) == 1 &&
         (order.levels()[1] == level(axis::f) || order.innermost() == level(axis::f));
}

/// The tuned kernels step through y and x by a stride.
constexpr bool has_plain_rows(const layout& order) {
  return order.has(axis::x) && order.block(axis::x) * order.block(axis::y) * order.block(axis::z) == 1;
}

}  // namespace tenslet::detail
