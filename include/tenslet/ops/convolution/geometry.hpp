// The windows and groups that a convolution's parameters give a pair of shapes, and the rules for them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tenslet/core/descriptor.hpp>
#include <tenslet/ops/convolution/parameters.hpp>
#include <tenslet/ops/convolution/window.hpp>

namespace tenslet::detail {

struct convolution_geometry {
  /// It is a deconvolution.
  bool inverse = false;
  std::int64_t batch = 0;
  std::int64_t groups = 1;
  /// The features of one group.
  std::int64_t group_inputs = 0;
  std::int64_t group_outputs = 0;
  /// z, y, x.
  std::array<axis_window, 3> axes{};

  const axis_window& z() const { return axes[0]; }
  const axis_window& y() const { return axes[1]; }
  const axis_window& x() const { return axes[2]; }

  std::int64_t taps() const { return z().window * y().window * x().window; }
  std::int64_t output_pixels() const { return batch * z().output * y().output * x().output; }
  std::int64_t features() const { return groups * group_outputs; }

  shape output_extents(std::size_t rank) const {
    shape extents{batch, features()};
    for (std::size_t each = 5 - rank; each < axes.size(); ++each) extents.push_back(axes[each].output);
    return extents;
  }

  halo needed_halo(std::size_t rank) const {
    halo need{{0, 0}, {0, 0}};
    for (std::size_t each = 5 - rank; each < axes.size(); ++each) {
      const auto [begin, end] = inverse ? deconvolution_halo(axes[each]) : convolution_halo(axes[each]);
      need.begin.push_back(begin);
      need.end.push_back(end);
    }
    return need;
  }
};

/// Bounds every parameter, so that no product of two can overflow.
inline constexpr std::int64_t window_limit = std::int64_t{1} << 24;

inline void require_list(std::string_view what, const shape& values, std::size_t axes, std::int64_t least,
                         std::int64_t most = window_limit) {
  if (values.size() > axes) fail(what, ' ', values, " has more entries than the ", axes, " spatial axes");
  for (const std::int64_t value : values) {
    if (value < least || value > most) fail(what, ' ', values, " must lie between ", least, " and ", most);
  }
}

inline void require_window_lists(const convolution_parameters& given, std::size_t axes, bool inverse) {
  require_list("stride", given.stride, axes, 1);
  require_list("dilation", given.dilation, axes, 1);
  require_list("pad_begin", given.pad_begin, axes, -window_limit);
  require_list("pad_end", given.pad_end, axes, -window_limit);
  require_list("output_padding", given.output_padding, axes, 0);
  require_list("output_size", given.output_size, axes, 0, std::int64_t{1} << 36);
  if (!inverse && !given.output_padding.empty()) fail("only a deconvolution has output_padding");
  if (!is_known(given.auto_pad)) fail("unknown auto_pad");
  if (given.auto_pad != auto_pad::none && !(given.pad_begin.empty() && given.pad_end.empty())) {
    fail("give pads or auto_pad, not both");
  }
}

/// The windows along one axis. `depth` counts from the last: 0 is x, 1 is y and 2 is z.
inline axis_window axis_window_of(const convolution_parameters& given, bool inverse, const shape& input,
                                  const shape& weights, std::size_t depth) {
  const auto entry = [&](const shape& list, std::int64_t otherwise) {
    return depth < list.size() ? list[list.size() - 1 - depth] : otherwise;
  };
  axis_window axis{.input = entry(input, 1),
                   .output = 0,
                   .window = entry(weights, 1),
                   .stride = entry(given.stride, 1),
                   .dilation = entry(given.dilation, 1),
                   .pad_begin = entry(given.pad_begin, 0)};
  if (axis.window < 1 || axis.window > window_limit) {
    fail("the window of the weights ", weights, " must lie between 1 and ", window_limit);
  }
  if (axis.input < 0 || axis.input > std::int64_t{1} << 36)
    fail("the input's extents ", input, " are out of range");

  const std::int64_t further = entry(given.output_padding, 0), pad_end = entry(given.pad_end, 0);
  if (given.auto_pad == auto_pad::none) {
    const std::int64_t natural =
        inverse ? deconvolution_extent(axis, pad_end, further) : floor_extent(axis, pad_end);
    axis.output = entry(given.output_size, axis.input == 0 && (inverse || natural < 1) ? 0 : natural);
    if (axis.output < 1 && axis.input > 0 && depth >= given.output_size.size()) {
      fail("a window that spans ", axis.span(), " leaves no output on an axis of ", axis.input, " with pads ",
           axis.pad_begin, " and ", pad_end);
    }
    return axis;
  }
  axis.output =
      entry(given.output_size, inverse ? axis.input * axis.stride : ceil_divide(axis.input, axis.stride));
  const std::int64_t total = std::max<std::int64_t>(
      0, inverse ? deconvolution_extent(axis, 0, further) - axis.output : axis.overhang());
  axis.pad_begin = given.auto_pad == auto_pad::same_upper ? total / 2 : total - total / 2;
  return axis;
}

/// Throws if the shapes and parameters do not fit together.
inline convolution_geometry geometry_of(const convolution_parameters& given, bool inverse, const shape& input,
                                        const shape& weights) {
  if (input.size() != 4 && input.size() != 5) fail("the input ", input, " must have 4 or 5 axes");
  if (weights.size() != input.size())
    fail("the weights ", weights, " and the input ", input, " differ in rank");
  require_window_lists(given, input.size() - 2, inverse);
  if (given.groups < 1 || weights[0] % given.groups != 0) {
    fail("the weights ", weights, " do not divide into ", given.groups, " groups");
  }
  const std::int64_t share = weights[0] / given.groups;
  convolution_geometry geometry{.inverse = inverse,
                                .batch = input[0],
                                .groups = given.groups,
                                .group_inputs = inverse ? share : weights[1],
                                .group_outputs = inverse ? weights[1] : share};
  if (capped_product(given.groups, geometry.group_inputs) != input[1]) {
    fail("the weights ", weights, " with groups = ", given.groups, " read ",
         capped_product(given.groups, geometry.group_inputs), " features, but the input ", input, " has ",
         input[1]);
  }
  if (capped_product(given.groups, geometry.group_outputs) == size_limit)
    fail("the output has too many features");
  for (std::size_t depth = 0; depth + 2 < input.size(); ++depth) {
    geometry.axes[2 - depth] = axis_window_of(given, inverse, input, weights, depth);
  }
  return geometry;
}

}  // namespace tenslet::detail
