// The operators that sample an image at places that the model computes.
#pragma once

#include <limits>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/products.hpp>
#include <tenslet/ops/grid_sample/operator.hpp>

namespace tenslet::onnx_import {
namespace {

value translate_grid_sample(const node& each) {
  using enum resample_mode;
  const auto mode = each.choice<resample_mode>(
      "mode",
      {{"linear", linear}, {"bilinear", linear}, {"nearest", nearest}, {"cubic", cubic}, {"bicubic", cubic}});
  const auto padding = each.choice<grid_padding>("padding_mode", {{"zeros", grid_padding::zeros},
                                                                  {"border", grid_padding::border},
                                                                  {"reflection", grid_padding::reflection}});
  const value input = each.input(0), grid = each.float_input(1);
  if (input.rank() < 4 || input.rank() > 5 || grid.rank() != input.rank())
    fail("tenslet samples 2 or 3 spatial axes, not ", input.extents(), " at ", grid.extents());
  // ONNX truncates what it interpolates between integers.
  const element type = is_floating(input.type()) || mode == nearest ? input.type() : element::f32;
  return cast(
      each.model().add(grid_sample(mode, {padding, each.flag("align_corners")}), {input, grid}, {type}),
      input.type());
}

value translate_affine_grid(const node& each) {
  const value matrices = each.float_input(0);
  const dimensions sizes = from(each.constant(1).integers(), 2);
  const auto axes = std::ssize(sizes);
  if (matrices.rank() != 3 || from(matrices.extents(), 1) != dimensions{axes, axes + 1})
    fail("the matrices ", matrices.extents(), " do not suit ", axes, " spatial axes");
  // Each point is (x, y, 1) or (x, y, z, 1). An axis of extent 1 lies at 0, as in PyTorch.
  std::vector<value> columns;
  for (std::size_t axis = sizes.size(); axis-- > 0;) {
    const auto size = static_cast<double>(sizes[axis]);
    const value doubled = cast(positions(matrices, sizes[axis], sizes.size() - axis), element::f64) * 2;
    const value places =
        (doubled - (size - 1)) / (each.flag("align_corners") ? std::max(size - 1, 1.0) : size);
    columns.push_back(expand(cast(places, element::f32), joined(sizes, {1})));
  }
  columns.push_back(filled(matrices, element::f32, joined(sizes, {1}), 1));
  const value points = reshape(concat(columns, sizes.size()), {count_of(sizes), axes + 1});
  return cast(reshape(matrix_product(points, cast(matrices, element::f32), true),
                      joined({matrices.extent(0)}, sizes, {axes})),
              matrices.type());
}

/// {regions, bins, pixels}: how much each pixel of one axis counts in the mean of each bin's samples.
value bin_weights(const node& each, value corners, std::int64_t axis, std::int64_t bins,
                  std::int64_t pixels) {
  const bool centred = each.choice<bool>("coordinate_transformation_mode",
                                         {{"half_pixel", each.opset() >= 16}, {"output_half_pixel", false}});
  const auto corner = [&](std::int64_t column) {
    return reshape(part(corners, 1, column, 1), {corners.extent(0), 1, 1, 1}) *
               each.real("spatial_scale", 1) -
           (centred ? 0.5 : 0);
  };
  const auto counting = [&](std::int64_t count, std::size_t later_axes) {
    return cast(positions(corners, count, later_axes), element::f32);
  };
  const value begin = corner(axis), length = corner(axis + 2) - begin;
  const value bin = (centred ? length : combine(binary::maximum, length, 1)) / static_cast<double>(bins);
  const value start = begin + counting(bins, 2) * bin;

  const std::int64_t ratio = each.integer("sampling_ratio", 0);
  const value samples = ratio > 0 ? literal(bin, static_cast<double>(ratio)) : apply(tenslet::ceil(), bin);
  const value divisor = combine(binary::maximum, samples, 1), gap = bin / divisor;
  // If the bin's size decides, samples lie more than half a pixel apart, which bounds those that can fall in
  // the image.
  value numbers = counting(ratio > 0 ? ratio : 2 * pixels + 6, 1);
  if (ratio <= 0)
    numbers = numbers + combine(binary::maximum,
                                round_down(negated(start + 1) / combine(binary::maximum, gap, 0.5)) - 1, 0) *
                            cast(combine(binary::greater, samples, 1), element::f32);
  const value places = start + (numbers + 0.5) * bin / divisor;

  const value is_inside = combine(binary::logical_and, combine(binary::greater_equal, places, -1),
                                  combine(binary::less_equal, places, static_cast<double>(pixels)));
  const value counts = combine(binary::logical_and, is_inside, combine(binary::less, numbers, samples));
  const value tent = apply(tenslet::abs() | subtract_from(1) | relu(),
                           apply(clamp(0, pixels - 1), places) - counting(pixels, 0));
  return reshape(reduce(reduction::sum, where(counts, tent, literal(tent, 0)), {2}) / divisor,
                 {corners.extent(0), bins, pixels});
}

/// The mean over a grid of bilinear samples is separable, so it is two matrix products.
value translate_roi_align(const node& each) {
  if (each.choice<bool>("mode", {{"avg", false}, {"max", true}}))
    fail("tenslet lacks the mode 'max', on whose meaning ONNX's specification and ONNX Runtime disagree");
  const value input = each.float_input(0),
              corners = each.model().stored(cast(each.float_input(1), element::f32), storage::wide);
  if (input.rank() != 4 || corners.rank() != 2 || corners.extent(1) != 4)
    fail("the regions ", corners.extents(), " do not suit the input ", input.extents());
  const std::int64_t images = input.extent(0), features = input.extent(1), height = input.extent(2),
                     width = input.extent(3);
  const std::int64_t regions = corners.extent(0), rows = each.integer("output_height", 1),
                     columns = each.integer("output_width", 1);

  const value is_own_image =
      combine(binary::equal, reshape(each.input(2), {regions, 1, 1, 1}), positions(input, images, 1));
  const value down =
      where(is_own_image, unsqueeze(bin_weights(each, corners, 1, rows, height), 2), literal(corners, 0));
  const value across = bin_weights(each, corners, 0, columns, width);
  const auto means = [&](value planes) {
    const value lines =
        matrix_product(reshape(down, {regions * rows, images * height}), cast(planes, element::f32));
    return matrix_product(reshape(lines, {features, regions, rows, width}), across, true);
  };

  // A weight of 0 would carry an infinity or a NaN to every region. So those are counted apart. NaN counts as
  // both infinities.
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const value pixels =
      reshape(transpose(cast(input, element::f32), {1, 0, 2, 3}), {features, images * height, width});
  value result = means(where(combine(binary::less, absolute(pixels), infinity), pixels, literal(pixels, 0)));
  for (const auto& [inside, limit] : {std::pair(binary::less, infinity), {binary::greater, -infinity}}) {
    const value share = means(where(combine(inside, pixels, limit), literal(pixels, 0), literal(pixels, 1)));
    result = result + where(combine(binary::greater, share, 0), literal(result, limit), literal(result, 0));
  }
  return cast(transpose(result, {1, 0, 2, 3}), input.type());
}

}  // namespace

operator_table sampling_operators() {
  return {
      {"GridSample", {translate_grid_sample}},
      {"AffineGrid", {translate_affine_grid, {1}}},
      {"RoiAlign", {translate_roi_align}},
  };
}

}  // namespace tenslet::onnx_import
