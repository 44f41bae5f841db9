// What the resample kernels plan from. Both `resample` and `preprocess` reduce their problem to this.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tenslet/ops/resample/placement.hpp>
#include <tenslet/ops/resample/taps.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/candidate.hpp>
#include <tenslet/plan/positional.hpp>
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

    axis_filter filter(const sampling_rule& how, std::size_t which) const {
      return {how,
              axes[which],
              {axes[0].ratio() < 1 || axes[1].ratio() < 1 || axes[2].ratio() < 1,
               axes[1].resized + axes[2].resized <= 128, std::min(axes[1].length, axes[2].length)}};
    }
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
  /// The same exactly, for nearest between integers.
  std::array<std::int64_t, 4> integer_fill{};
  /// Some outputs may be the fill value or, with nearest, a zero of the operator's pads.
  bool has_fill = false;
  /// Larger tables give way to formulas.
  std::int64_t most_table_bytes = 0;

  const axis_mapping& along(axis which) const { return items.front().axes[slot(which) - slot(axis::z)]; }
  bool picks() const { return rule.filter == filter_kind::nearest; }

  /// The taps in y and x, if the filter is never widened.
  int fixed_taps() const { return rule.antialias && !picks() ? 0 : axis_filter::natural_taps(rule.filter); }

  /// Whether kernels look their windows up. Otherwise they work them out, which is slower.
  bool has_tables() const {
    if (regions) return false;
    std::int64_t bytes = 0;
    for (const item& each : items) {
      bytes += 16;
      for (std::size_t which = 0; which < each.axes.size(); ++which) {
        const std::int64_t taps = std::max<std::int64_t>(each.filter(rule, which).most_taps(),
                                                         axis_filter::natural_taps(rule.filter));
        bytes += 4 * tap_table::entry_words(taps) * each.axes[which].output;
      }
    }
    return bytes < most_table_bytes;
  }
};

/// Tables stay smaller than the tensors, or else than a mebibyte.
inline std::int64_t table_limit(const problem& task) {
  std::int64_t bytes = element_count(task.output().extents) * size_of(task.output().type);
  for (const descriptor& input : task.inputs) bytes += element_count(input.extents) * size_of(input.type);
  return std::max<std::int64_t>(bytes, 1 << 20);
}

class resampler : public definition {
public:
  virtual resample_job job(const problem& task) const = 0;
};

/// Adds the arguments behind SOURCE_PARAMETERS of frame_source.cl.
inline void pass_frame(positional_builder& launch, const problem& task, const frame_source& frame) {
  launch.declare("input", {task.input().type, task.input().layout});
  indices words;
  for (const channel_plane& plane : frame.planes) {
    launch.buffer("channel", plane.buffer);
    words.insert(words.end(), {plane.offset, plane.frame_stride, plane.row_stride, plane.pixel_stride});
  }
  words.insert(words.end(), {frame.subsampled ? 1 : 0, task.input().extents[2] - 1});
  launch.numbers("frame_planes", "planes", words).floats("colour_matrix", "colours", frame.colour_matrix);
}

struct picking_constants {
  TENSLET_CONSTANTS(exact_fill);
};

/// Adds the options and the `integer_fill` argument of picked_fill.cl.
inline void pass_integer_fill(positional_builder& launch, const problem& task, const resample_job& job) {
  indices halves;
  for (const std::int64_t value : job.integer_fill)
    halves.insert(halves.end(), {value >> 32, static_cast<std::int32_t>(value)});
  launch.constants(picking_constants{job.has_fill && !task.leading_integer_steps().fit_f32()})
      .numbers("integer_fill", "exact_fill", halves);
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
