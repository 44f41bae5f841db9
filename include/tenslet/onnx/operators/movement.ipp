// The operators that move elements to places that are known before the model runs.
#pragma once

#include <cmath>

#include <tenslet/onnx/operators.hpp>

namespace tenslet::onnx_import {
namespace {

value translate_transpose(const node& each) {
  const value input = each.input(0);
  const dimensions all = axes_between(0, input.rank());
  const dimensions order = each.has("perm") ? each.integers("perm") : dimensions(all.rbegin(), all.rend());
  if (order.size() != all.size() || !std::ranges::is_permutation(order, all))
    fail(order, " is not a permutation of ", input.rank(), " axes");
  return transpose(input, order);
}

value translate_depth_and_space(const node& each) {
  const value input = each.input(0);
  const std::int64_t block = each.integer("blocksize");
  if (input.rank() != 4) fail("the input ", input.extents(), " does not have 4 axes");
  if (block < 1 || block > 1 << 15) fail("the block size ", block, " is out of range");
  const std::int64_t batch = input.extent(0), features = input.extent(1), height = input.extent(2),
                     width = input.extent(3);
  const std::int64_t area = block * block;
  const auto shuffle = [&](const dimensions& split, const dimensions& order, const dimensions& result) {
    if (count_of(split) != input.count()) fail(input.extents(), " does not divide into blocks of ", block);
    return reshape(transpose(reshape(input, split), order), result);
  };
  const bool depth_first = each.choice<bool>("mode", {{"DCR", true}, {"CRD", false}});
  if (each.type() == "SpaceToDepth") {
    return shuffle({batch, features, height / block, block, width / block, block},
                   depth_first ? dimensions{0, 3, 5, 1, 2, 4} : dimensions{0, 1, 3, 5, 2, 4},
                   {batch, features * area, height / block, width / block});
  }
  const dimensions result{batch, features / area, height * block, width * block};
  if (depth_first)
    return shuffle({batch, block, block, features / area, height, width}, {0, 3, 4, 1, 5, 2}, result);
  return shuffle({batch, features / area, block, block, height, width}, {0, 1, 4, 2, 5, 3}, result);
}

value translate_concat(const node& each) {
  std::vector<value> inputs{each.input(0)};
  while (inputs.size() < each.input_count()) inputs.push_back(each.input(inputs.size()));
  return concat(inputs, each.axis(1, inputs[0].rank()));
}

/// The positions of the node's axes, which by default are the first `count`.
std::vector<std::size_t> listed_axes(const node& each, std::size_t number, std::size_t count) {
  dimensions axes = each.integers("axes", number);
  if (axes.empty()) axes = axes_between(0, count);
  sorted_axes(axes, each.input(0).rank());
  std::vector<std::size_t> listed;
  for (const std::int64_t axis : axes) listed.push_back(axis_position(axis, each.input(0).rank()));
  return listed;
}

value translate_slice(const node& each) {
  const value input = each.input(0);
  const dimensions starts = each.integers("starts", 1), ends = each.integers("ends", 2);
  const dimensions steps =
      each.optional_input(4) ? each.constant(4).integers() : dimensions(starts.size(), 1);
  const std::vector<std::size_t> axes = listed_axes(each, 3, starts.size());
  if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size())
    fail("starts, ends, axes and steps differ in length");
  slicing cut(input.extents());
  for (std::size_t entry = 0; entry < axes.size(); ++entry) {
    const std::size_t axis = axes[entry];
    const std::int64_t extent = input.extents()[axis];
    if (steps[entry] == 0) fail("a step is 0");
    if (extent == 0) continue;
    const std::int64_t step = std::clamp(steps[entry], -extent, extent), backward = step < 0 ? 1 : 0;
    const auto resolved = [&](std::int64_t index, std::int64_t lowest) {
      return std::clamp(index < 0 ? index + extent : index, lowest, extent - backward);
    };
    const std::int64_t start = resolved(starts[entry], 0), end = resolved(ends[entry], -backward);
    cut.extents[axis] = std::max<std::int64_t>(0, (end - start + step + (step < 0 ? 1 : -1)) / step);
    cut.begin[axis] = start;
    cut.step[axis] = cut.extents[axis] > 1 ? step : 1;
  }
  return slice(input, cut);
}

results translate_split(const node& each) {
  const value input = each.input(0);
  const std::size_t axis = each.axis(0, input.rank());
  const std::int64_t length = input.extents()[axis], count = static_cast<std::int64_t>(each.output_count());
  dimensions sizes = each.integers("split", 1);
  if (sizes.empty()) {
    const std::int64_t share = (length + count - 1) / count;
    for (std::int64_t next = 0; next < count; ++next)
      sizes.push_back(std::clamp<std::int64_t>(length - next * share, 0, share));
  }
  const bool in_range =
      std::ranges::all_of(sizes, [&](std::int64_t size) { return size >= 0 && size <= length; });
  if (std::ssize(sizes) != count || !in_range || std::reduce(sizes.begin(), sizes.end()) != length)
    fail("the sizes ", sizes, " do not split an axis of ", length, " into ", count, " outputs");
  std::vector<value> parts;
  std::int64_t begin = 0;
  for (const std::int64_t size : sizes)
    parts.push_back(part(input, axis, std::exchange(begin, begin + size), size));
  return parts;
}

/// What is cropped is not repeated at the other end.
value pad_after_crop(value input, dimensions begin, dimensions end, pad_mode mode) {
  dimensions cut_begin = begin, cut_end = end;
  for (dimensions* list : {&cut_begin, &cut_end})
    std::ranges::replace_if(
        *list, [](std::int64_t entry) { return entry > 0; }, 0);
  for (dimensions* list : {&begin, &end})
    std::ranges::replace_if(
        *list, [](std::int64_t entry) { return entry < 0; }, 0);
  return pad(pad(input, cut_begin, cut_end, 0), begin, end, 0, mode);
}

value translate_pad(const node& each) {
  const value input = each.input(0);
  const dimensions pads = each.integers(each.opset() < 2 ? "paddings" : "pads", 1);
  const std::vector<std::size_t> axes = listed_axes(each, 3, input.rank());
  if (pads.size() != 2 * axes.size()) fail("the pads ", pads, " do not suit ", axes.size(), " axes");
  dimensions begin(input.rank()), end(input.rank());
  for (std::size_t entry = 0; entry < axes.size(); ++entry) {
    begin[axes[entry]] = pads[entry];
    end[axes[entry]] = pads[entry + axes.size()];
  }
  const auto mode = each.choice<pad_mode>("mode", {{"constant", pad_mode::constant},
                                                   {"reflect", pad_mode::reflect},
                                                   {"edge", pad_mode::edge},
                                                   {"wrap", pad_mode::wrap}});
  if (mode != pad_mode::constant) return pad_after_crop(input, begin, end, mode);
  const value fill =
      each.optional_input(2) ? reshape(each.input_like(2, input), {}) : literal(input, each.real("value", 0));
  if (fill.is_constant() && (is_floating(fill.type()) || std::abs(fill.values().scalar()) < 0x1p53))
    return pad(input, begin, end, fill.values().scalar());
  return where(pad(filled(input, element::boolean, input.extents(), 1), begin, end, 0),
               pad(input, begin, end, 0), fill);
}

value translate_centre_crop_or_pad(const node& each) {
  const value input = each.input(0);
  const dimensions sizes = each.constant(1).integers();
  const std::vector<std::size_t> axes = listed_axes(each, SIZE_MAX, input.rank());
  if (sizes.size() != axes.size()) fail("the shape ", sizes, " does not suit ", axes.size(), " axes");
  count_of(sizes);
  dimensions begin(input.rank()), end(input.rank());
  for (std::size_t entry = 0; entry < axes.size(); ++entry) {
    const std::int64_t growth = sizes[entry] - input.extents()[axes[entry]];
    begin[axes[entry]] = growth / 2;
    end[axes[entry]] = growth - growth / 2;
  }
  return pad(input, begin, end, 0);
}

value translate_tile(const node& each) {
  const value input = each.input(0);
  const dimensions repeats = each.constant(1).integers();
  if (repeats.size() != input.rank()) fail("the repeats ", repeats, " do not suit ", input.extents());
  count_of(repeats);
  value result = input;
  for (std::size_t axis = 0; axis < repeats.size(); ++axis) {
    const dimensions extents = result.extents();
    const value copies =
        expand(reshape(result, {count_of(before(extents, axis)), 1, count_of(from(extents, axis))}),
               {repeats[axis], 1});
    result = reshape(copies, replaced(extents, axis, {detail::capped_product(repeats[axis], extents[axis])}));
  }
  return result;
}

value translate_triangle(const node& each) {
  const value input = each.input(0);
  const value offsets = positions(input, input.extent(-1)) - positions(input, input.extent(-2), 1);
  const value diagonal = each.optional_input(1) ? reshape(each.input(1), {}) : literal(offsets, 0);
  return where(
      combine(each.flag("upper", true) ? binary::greater_equal : binary::less_equal, offsets, diagonal),
      input, literal(input, 0));
}

}  // namespace

operator_table movement_operators() {
  return {
      {"Transpose", {translate_transpose}},
      {"DepthToSpace", {translate_depth_and_space}},
      {"SpaceToDepth", {translate_depth_and_space}},
      {"Concat", {translate_concat}},
      {"Slice", {translate_slice, {1, 2, 3, 4}}},
      {"Split", {translate_split, {1}}},
      {"Pad", {translate_pad, {1, 3}}},
      {"CenterCropPad", {translate_centre_crop_or_pad, {1}}},
      {"Expand", {[](const node& each) { return expand(each.input(0), each.constant(1).integers()); }, {1}}},
      {"Tile", {translate_tile, {1}}},
      {"Trilu", {translate_triangle}},
  };
}

}  // namespace tenslet::onnx_import
