// Plans the kernels of kernels/postprocess/.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <tenslet/kernels/postprocess/gpu/tiles_arguments.hpp>
#include <tenslet/kernels/postprocess/reference_arguments.hpp>
#include <tenslet/ops/camera/colours.hpp>
#include <tenslet/ops/postprocess/operator.hpp>
#include <tenslet/ops/resample/rules.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/row_stage.hpp>
#include <tenslet/plan/views.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string postprocess_definition::parameters() const {
  std::string line = text(describe(format()), " order ", static_cast<int>(given_.order), " mean");
  for (const float value : given_.mean.values()) append(line, ' ', value);
  line += " deviation";
  for (const float value : given_.standard_deviation.values()) append(line, ' ', value);
  return line;
}

TENSLET_INLINE status postprocess_definition::check(const problem& task) const {
  const shape& from = task.input().extents;
  const frame_format& to = format();
  if (from != shape{to.count, from[1] == 1 ? 1 : 3, to.height, to.width}) {
    return refuse("the tensor must be {", to.count, ", 3 or 1, ", to.height, ", ", to.width,
                  "} for these frames, not ", from, "; resample it, or pass a view");
  }
  for (const auto& [role, colour] :
       {std::pair{"mean", &given_.mean}, std::pair{"standard deviation", &given_.standard_deviation}}) {
    const std::vector<float>& values = colour->values();
    if ((values.size() != 1 && std::ssize(values) != from[1]) ||
        !std::ranges::all_of(values, [](float value) { return __builtin_isfinite(value); }))
      return refuse("the ", role, " must be one finite number, or one for each of the ", from[1],
                    " features");
  }
  return check_planes(to, task.outputs);
}

namespace for_postprocess {

struct picture_constants {
  TENSLET_CONSTANTS(features, mixes, reversed);
};

struct tile_constants {
  TENSLET_CONSTANTS(run_blocks, tile_lanes, tile_strips, tile_steps, batch, ptx);
};

inline frame_planes planes_of(const problem& task) {
  return {task.as<frame_writer>().format(), task, buffer_id::role::output};
}

/// Whether every four pixels of a row are one aligned run, or one in each plane.
inline bool has_aligned_runs(const descriptor& picture) {
  const bool is_packed = picture.layout.innermost().along == axis::f;
  return picture.extents[3] % 4 == 0 &&
         addressing(picture)[axis::x].stride == (is_packed ? picture.extents[1] : 1) &&
         runs_are_aligned(picture, 4, {axis::x});
}

inline kernel::picture add_picture(launch_builder& launch, const problem& task, const frame_planes& planes) {
  const postprocess_parameters& given = task.as<postprocess_definition>().given();
  const bool mixes = planes.is_yuv() || planes.format().pixels == pixel_format::grey,
             is_bgr = given.order == channel_order::bgr;
  launch.constants(picture_constants{.features = task.input().extents[1],
                                     .mixes = mixes,
                                     .reversed = mixes ? is_bgr : is_bgr != planes.is_swapped()});
  const double scale = mixes ? 1.0 / 255 : planes.constants().sample_bytes == 2 ? 257 : 1;
  kernel::picture made{.elements = input_buffer(),
                       .view = kernel_view(task.input()),
                       .deviation = for_four_features(given.standard_deviation.values()),
                       .mean = for_four_features(given.mean.values()),
                       .channels = {}};
  const auto factors = sample_factors_for(planes);
  for (std::size_t each = 0; each < 4; ++each) {
    made.deviation[each] = static_cast<float>(made.deviation[each] * scale);
    made.mean[each] = static_cast<float>(made.mean[each] * scale);
    for (std::size_t channel = 0; channel < 3; ++channel)
      made.channels[channel][each] = static_cast<float>(factors[channel][each] * (each < 3 ? 255 : 1));
  }
  return made;
}

}  // namespace for_postprocess

TENSLET_INLINE planning postprocess_tiles::plan(const problem& task, const target& where) {
  const frame_planes planes = for_postprocess::planes_of(task);
  if (planes.has_spread_chroma()) return decline("needs rows without gaps");
  const frame_constants& format = planes.constants();
  const std::int64_t block_pixels = (planes.is_yuv() ? 2 : 1) * format.chroma_rows;
  const std::int64_t row_bytes = addressing(task.input())[axis::y].stride * size_of(task.input().type);
  if (row_bytes > UINT32_MAX) return decline("the tensor's rows lie too far apart");
  const auto most_items = std::min(where.profile().small_group, where.device.maximum_group_size);
  const auto items = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most_items)));
  const std::int64_t run_blocks =
      for_postprocess::has_aligned_runs(task.input()) ? (planes.is_yuv() ? 2 : 4) : 1;
  const std::int64_t run_pixels = run_blocks * block_pixels,
                     lanes = std::min<std::int64_t>(items, (run_blocks > 1 ? 32 : 64) << where.variant % 2),
                     strips = items / lanes;
  // A stage of wider pixels would crowd the cache.
  const std::int64_t item_pixels =
      (format.frame_pixel * format.sample_bytes > 1 ? 16 : 32) >> where.variant / 2;
  const std::int64_t steps = item_pixels / run_pixels,
                     batch = std::clamp<std::int64_t>(
                         16 / size_of(task.input().type) / run_pixels * (run_blocks > 1 ? 2 : 1), 1, steps);

  const std::int64_t chunk = chunk_bytes / format.sample_bytes;
  std::array<kernel::row_stage, 3> stages{{{0, 0, 0, 1, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 1, 0}}};
  std::int64_t chunks = 0;
  for (std::size_t plane = 0; plane < task.outputs.size(); ++plane) {
    const std::int64_t rows = strips * steps * (plane == 0 ? format.chroma_rows : 1);
    const std::int64_t length =
        lanes * run_blocks *
        (plane != 0 ? format.chroma_pixel : format.frame_pixel * (planes.is_yuv() ? 2 : 1));
    const std::int64_t pitch = pitch_like(planes.channels()[plane].row_stride, length, chunk);
    stages[plane] = staged_rows{chunks, rows, pitch, chunk}.moved_by(items, rows, ceil_divide(length, chunk));
    chunks += stages[plane].plane_size;
  }

  detail::plan made;
  launch_builder launch(made, where);
  const kernel::postprocess_tiles_arguments given{.input = for_postprocess::add_picture(launch, task, planes),
                                                  .target = planes.add_target(launch),
                                                  .tiles = planes.grid(lanes * run_blocks, strips * steps),
                                                  .stages = stages,
                                                  .memory = local_bytes(chunks * chunk_bytes)};
  launch
      .constants(for_postprocess::tile_constants{.run_blocks = run_blocks,
                                                 .tile_lanes = lanes,
                                                 .tile_strips = strips,
                                                 .tile_steps = steps,
                                                 .batch = batch,
                                                 .ptx = where.takes(instruction_set::maxima)})
      .groups(count_of(given.tiles), items)
      .fixed_group_size()
      .finish(given);
  return made;
}

TENSLET_INLINE planning postprocess_reference::plan(const problem& task, const target& where) {
  const frame_planes planes = for_postprocess::planes_of(task);
  detail::plan steps;
  launch_builder launch(steps, where);
  const kernel::postprocess_reference_arguments given{
      .input = for_postprocess::add_picture(launch, task, planes),
      .target = planes.add_target(launch),
      .blocks = planes.grid()};
  launch.items(count_of(given.blocks), where.profile().large_group).finish(given);
  return steps;
}

}  // namespace tenslet::detail
