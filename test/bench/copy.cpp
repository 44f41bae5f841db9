// Convert, permute and reorder.
#include <tenslet/api/copy.hpp>

#include "workload.hpp"

namespace bench::copies {

template <class Operation>
problem planar(const Operation& what, data_type from, data_type to, const shape& extents) {
  const layout order = extents.size() == 4   ? layout(bfyx())
                       : extents.size() == 5 ? layout(bfzyx())
                                             : bfwzyx();
  return {what, {from, order, extents}, {to, order, output_shape(what, extents)}};
}

problem permutation(data_type type, const shape& extents, const shape& order) {
  return planar(permute(order), type, type, extents);
}

problem reordering(const shape& extents, data_type from, const layout& from_layout, data_type to,
                   const layout& to_layout) {
  return {reorder(), {from, from_layout, extents}, {to, to_layout, extents}};
}

/// The results are below 4, and two roundings may be fused into one.
problem normalization(const shape& extents, data_type to = f16(), const layout& order = bfyx()) {
  return {
      reorder({.mean = {{123.675F, 116.28F, 103.53F}}, .scale = {{1 / 58.395F, 1 / 57.12F, 1 / 57.375F}}}),
      {u8(), byxf(), extents},
      {to, order, extents},
      0x1p-21F};
}

data_type any_type(dice& random) {
  return random.pick<data_type>(
      {u8(), u8(), i8(), i16(), u16(), i32(), i64(), f16(), f16(), f16(), bf16(), f32(), f32(), f32()});
}

shape any_image(dice& random) {
  const std::int64_t features = random.features();
  const double largest = features < 16 ? 2000 : 300;
  return {1, features, random.extent(7, largest), random.extent(7, largest)};
}

/// One time in four, rows lie apart: a halo, or a crop of a wider tensor.
descriptor spaced(dice& random, descriptor tensor) {
  if (!random.one_in(4)) return tensor;
  tensor.spacing.pad_begin = {0, 0, random.between(0, 2), random.between(0, 3)};
  tensor.spacing.pad_end = {0, 0, random.between(0, 2), random.between(1, 3)};
  return tensor;
}

problem any_conversion(dice& random, harness& /*device*/) {
  const shape extents = any_image(random);
  const auto order = random.pick<layout>({bfyx(), bfyx(), byxf(), b_fs_yx_fsv16()});
  descriptor from = spaced(random, {any_type(random), order, extents}), to{any_type(random), order, extents};
  enlarge(random, from, to);
  return {convert<saturate>({.shift_right = random.pick({0, 0, 3})}), from, to};
}

problem any_permutation(dice& random, harness& /*device*/) {
  const data_type type = any_type(random);
  const auto rank = random.pick<std::size_t>({4, 4, 4, 5, 6});
  shape extents, order;
  double left = static_cast<double>(random.between(100, 200)) * 1e6 / size_of(type);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const double typical = std::pow(left, 1 / static_cast<double>(rank - axis));
    extents.push_back(axis + 1 == rank   ? std::llround(left)
                      : random.one_in(5) ? random.pick({2, 3, 19})
                                         : random.extent(typical / 3, typical * 3));
    left /= static_cast<double>(extents[axis]);
    order.push_back(static_cast<std::int64_t>(axis));
    const auto last = static_cast<std::int64_t>(axis);
    std::swap(order[axis], order[static_cast<std::size_t>(random.between(0, last))]);
    std::swap(extents[axis], extents[static_cast<std::size_t>(random.between(0, last))]);
  }
  return permutation(type, extents, order);
}

problem any_reordering(dice& random, harness& /*device*/) {
  const auto any_layout = [&] {
    return random.pick<layout>({bfyx(), bfyx(), bfyx(), bfyx(), byxf(), byxf(), byxf(), b_fs_yx_fsv16(),
                                b_fs_yx_fsv16(), b_fs_yx_fsv4(), b_fs_yx_fsv32(), bs_fs_yx_bsv16_fsv16(),
                                fs_b_yx_fsv32(), yxfb()});
  };
  const shape extents = any_image(random);
  descriptor from{any_type(random), any_layout(), extents};
  descriptor to = spaced(random, {random.one_in(2) ? from.type : any_type(random), any_layout(), extents});
  while (to.layout == from.layout) to.layout = any_layout();
  enlarge(random, from, to);
  if (!random.one_in(4)) return {reorder(), from, to};
  // Halving is exact, so every order of operations gives the same result.
  return {reorder({.mean = std::vector(static_cast<std::size_t>(extents[1]), 0.25F), .scale = 0.5F}), from,
          to};
}

const shape activations{64, 256, 56, 56};

const registration all(
    {.workloads = {row("convert-f32-f16", planar(convert<saturate>(), f32(), f16(), activations)),
                   row("convert-f16-f32", planar(convert<saturate>(), f16(), f32(), activations)),
                   row("convert-u8-i16-shift",
                       planar(convert<wrap>({.shift_left = 4}), u8(), i16(), {16, 3, 1080, 1920})),
                   row("convert-i32-u8-saturate",
                       planar(convert<saturate>({.shift_right = 3}), i32(), u8(), activations)),
                   row("permute-to-channels-last", permutation(f32(), activations, {0, 2, 3, 1})),
                   row("permute-to-channels-first", permutation(f16(), {128, 56, 56, 256}, {0, 3, 1, 2})),
                   row("permute-rgb-to-planes", permutation(u8(), {32, 1080, 1920, 3}, {0, 3, 1, 2})),
                   row("permute-heads", permutation(f16(), {16, 2048, 32, 128}, {0, 2, 1, 3})),
                   row("permute-odd-matrix", permutation(f32(), {1, 1, 8191, 8193}, {0, 1, 3, 2})),
                   row("permute-pixel-shuffle",
                       permutation(f16(), {16, 64, 2, 2, 128, 128}, {0, 1, 4, 2, 5, 3})),
                   row("permute-reverse-5d", permutation(i64(), {24, 30, 36, 28, 40}, {4, 3, 2, 1, 0})),
                   row("reorder-to-fsv16", reordering(activations, f32(), bfyx(), f16(), b_fs_yx_fsv16())),
                   row("reorder-from-fsv32",
                       reordering({256, 256, 56, 56}, i8(), b_fs_yx_fsv32(), i8(), bfyx())),
                   row("reorder-to-bsv16",
                       reordering({128, 256, 56, 56}, f16(), bfyx(), f16(), bs_fs_yx_bsv16_fsv16())),
                   row("reorder-normalize", normalization({16, 3, 1080, 1920}))},
     .sweeps = {{"convert", any_conversion}, {"permute", any_permutation}, {"reorder", any_reordering}},
     .frames = {row("frame-normalize", normalization({1, 3, 1080, 1920}))}});

}  // namespace bench::copies
