// Plans the kernels of kernels/draw/.
#pragma once

#include <algorithm>
#include <cmath>

#include <tenslet/kernels/draw/boxes_arguments.hpp>
#include <tenslet/kernels/draw/mask_arguments.hpp>
#include <tenslet/ops/camera/colours.hpp>
#include <tenslet/ops/camera/lists.hpp>
#include <tenslet/ops/draw/operator.hpp>
#include <tenslet/plan/views.hpp>

namespace tenslet {

TENSLET_INLINE colour_list distinct_colours() {
  return {{0, 230, 60},  {255, 56, 56}, {0, 150, 255}, {255, 215, 0},
          {230, 0, 230}, {0, 225, 225}, {255, 130, 0}, {150, 90, 255}};
}

}  // namespace tenslet

namespace tenslet::detail {
namespace for_drawing {

inline std::string describe(const colour_list& colours) {
  std::string line = " colours";
  for (const auto& [red, green, blue] : colours) append(line, ' ', red, ',', green, ',', blue);
  return line;
}

inline status check_colours(const colour_list& colours) {
  if (colours.empty()) return refuse("the list of colours is empty");
  for (const std::array<float, 3>& colour : colours) {
    for (const float value : colour) {
      if (!(value >= 0 && value <= 255)) return refuse("a colour is from 0 to 255, not ", value);
    }
  }
  return {};
}

inline kernel::palette add_palette(plan& steps, const colour_list& colours, const frame_planes& planes) {
  const auto factors = sample_factors_for(planes);
  std::vector<kernel::float4> converted;
  for (const auto& [red, green, blue] : colours) {
    kernel::float4& samples = converted.emplace_back();
    for (std::size_t each = 0; each < factors.size(); ++each) {
      const std::array<double, 4>& row = factors[each];
      samples[each] = static_cast<float>(row[0] * red + row[1] * green + row[2] * blue + row[3]);
    }
  }
  return {.colours = steps.add_table(converted), .count = std::ssize(colours)};
}

/// The rows of the matrix from the frame to the mask. Nothing if the mapping has no inverse.
inline std::optional<std::array<kernel::float4, 3>> inverse_of(const box_mapping& way) {
  const std::array<std::array<double, 3>, 3> rows{{{way.scale_x, way.shear_x, way.offset_x},
                                                   {way.shear_y, way.scale_y, way.offset_y},
                                                   {way.perspective_x, way.perspective_y, way.divisor}}};
  const auto cofactor = [&](std::size_t row, std::size_t column) {
    const auto at = [&](std::size_t down, std::size_t across) {
      return rows[(row + down) % 3][(column + across) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant =
      rows[0][0] * cofactor(0, 0) + rows[0][1] * cofactor(0, 1) + rows[0][2] * cofactor(0, 2);
  std::array<kernel::float4, 3> inverse{};
  for (std::size_t each = 0; each < 9; ++each) {
    const double entry = cofactor(each % 3, each / 3) / determinant;
    if (!(std::abs(entry) <= 0x1p100)) return std::nullopt;
    inverse[each / 3][each % 3] = static_cast<float>(entry);
  }
  return inverse;
}

inline box_mapping mapping_for(const draw_mask_definition& what, const shape& mask) {
  const auto ratio = [](std::int64_t to, std::int64_t from) {
    return static_cast<double>(to) / static_cast<double>(from);
  };
  return what.given().mapping.value_or(
      box_mapping{ratio(what.format().width, mask[3]), ratio(what.format().height, mask[2])});
}

}  // namespace for_drawing

TENSLET_INLINE std::string draw_boxes_definition::parameters() const {
  return text(describe(format()), " width ", format().width, " thickness ", given_.thickness,
              for_drawing::describe(given_.colours));
}

TENSLET_INLINE status draw_boxes_definition::check(const problem& task) const {
  if (status list = check_box_list(task.input(), format()); !list) return list;
  if (task.input().extents[2] > most_drawn_boxes)
    return refuse(task.input().extents[2], " boxes in a frame pass the limit of ", most_drawn_boxes);
  if (given_.thickness < 1 || given_.thickness > frame_limit)
    return refuse("the thickness ", given_.thickness, " is not between 1 and ", frame_limit);
  if (status colours = for_drawing::check_colours(given_.colours); !colours) return colours;
  return check_planes(format(), task.outputs);
}

TENSLET_INLINE operator_traits draw_mask_definition::traits() const {
  operator_traits own = frame_writer::traits();
  own.reads_outputs = true;
  return own;
}

TENSLET_INLINE std::string draw_mask_definition::parameters() const {
  std::string line = text(describe(format()), " width ", format().width, " opacity ", given_.opacity,
                          for_drawing::describe(given_.colours));
  if (const std::optional<box_mapping>& way = given_.mapping) {
    line += " mapping";
    for (const double entry : {way->scale_x, way->shear_x, way->offset_x, way->shear_y, way->scale_y,
                               way->offset_y, way->perspective_x, way->perspective_y, way->divisor})
      append(line, ' ', entry);
  }
  return line;
}

TENSLET_INLINE status draw_mask_definition::check(const problem& task) const {
  const shape& mask = task.input().extents;
  if ((mask[0] != 1 && mask[0] != format().count) || mask[1] != 1 || std::min(mask[2], mask[3]) < 1 ||
      std::max(mask[2], mask[3]) > frame_limit) {
    return refuse("the mask must be {", format().count, format().count == 1 ? "" : " or 1",
                  ", 1, height, width}, with sides from 1 to ", frame_limit, ", not ", mask);
  }
  if (!(given_.opacity >= 0 && given_.opacity <= 1))
    return refuse("the opacity is from 0 to 1, not ", given_.opacity);
  if (!for_drawing::inverse_of(for_drawing::mapping_for(*this, mask)))
    return refuse("the mapping is singular, or not finite");
  if (status colours = for_drawing::check_colours(given_.colours); !colours) return colours;
  return check_planes(format(), task.outputs);
}

TENSLET_INLINE planning draw_boxes_kernel::plan(const problem& task, const target& where) {
  const auto& what = task.as<draw_boxes_definition>();
  const frame_planes planes(what.format(), task, buffer_id::role::output);
  const addressing list(task.input());
  detail::plan steps;
  if (list[axis::y].extent == 0) return steps;
  launch_builder launch(steps, where);
  const kernel::draw_boxes_arguments given{
      .rows = input_buffer(),
      .offset = list.origin(),
      .frame_stride = list[axis::b].stride,
      .row_stride = list[axis::y].stride,
      .columns = list[axis::x].extent,
      .frames = what.format().count,
      .count = list[axis::y].extent,
      .target = planes.add_target(launch),
      .palette = for_drawing::add_palette(steps, what.given().colours, planes),
      .thickness = what.given().thickness};
  steps.wide_indices = what.format().width * what.format().height > narrow_index_limit;
  launch.items(given.frames * list[axis::y].extent * kernel::BOX_ITEMS).finish(given);
  return steps;
}

TENSLET_INLINE planning draw_mask_kernel::plan(const problem& task, const target& where) {
  using namespace for_drawing;
  const auto& what = task.as<draw_mask_definition>();
  const frame_planes planes(what.format(), task, buffer_id::role::output);
  const std::int64_t blocks = count_of(planes.grid());
  // A block has a sample for each of its pixels, and then two of chroma; or else those of one pixel.
  const frame_constants& format = planes.constants();
  const std::int64_t block_samples = planes.is_yuv() ? 2 * format.chroma_rows + 2 : format.frame_pixel;

  detail::plan steps;
  const kernel::draw_mask_arguments given{
      .mask = input_buffer(),
      .mask_view = kernel_view(task.input()),
      .to_mask =
          inverse_of(mapping_for(what, task.input().extents)).value_or(std::array<kernel::float4, 3>{}),
      .target = planes.target(),
      .blocks = planes.grid(),
      .palette = add_palette(steps, what.given().colours, planes),
      .opacity = static_cast<float>(what.given().opacity),
      .blended = planes.in_images()
                     ? std::optional(steps.add_scratch(blocks * block_samples * format.sample_bytes))
                     : std::nullopt};
  for (const bool writes : {false, true}) {
    if (!writes && !planes.in_images()) continue;
    launch_builder launch(steps, where);
    planes.add_target(launch, writes);
    launch.items(blocks, where.profile().large_group).finish(given);
  }
  return steps;
}

}  // namespace tenslet::detail
