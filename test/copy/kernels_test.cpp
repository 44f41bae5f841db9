// Every copy kernel against the host, on seeded random problems.
#include "copy_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// Extents of about `elements` in all. One axis in three is a multiple of 16, as wide accesses need.
shape random_extents(std::mt19937& random, std::size_t rank, std::int64_t elements) {
  shape extents = shape::filled(rank, 1);
  for (const std::int64_t axis : random_order(random, rank)) {
    const std::int64_t left = elements / element_count(extents);
    extents[static_cast<std::size_t>(axis)] =
        left >= 16 && draw(random, 0, 2) == 0
            ? 16
            : draw(random, 1, std::clamp<std::int64_t>(left, 1, draw(random, 0, 1) == 0 ? 4 : 37));
  }
  return extents;
}

}  // namespace

TEST_CASE("reorder takes every layout to another, with any spacing", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(1);
  kernel_trials trials;
  for (const layout& from_layout : all_layouts) {
    const layout to_layout = pick(random, layouts_of_rank(from_layout.rank()));
    const data_type from = pick(random, reference::number_types), to = pick(random, reference::number_types);
    const bool wide_indices = draw(random, 0, 3) == 0;
    trials.next_turn();
    for (int round = 0; round < 3; ++round) {
      const shape extents = random_extents(random, from_layout.rank(), 500);
      const host_tensor values = reference::random_tensor(random, from, extents, reference::infinity);
      trials.check_each(reorder(), with_random_spacing(random, {from, from_layout, extents}), values,
                        with_random_spacing(random, {to, to_layout, extents}), values, 0, wide_indices);
    }
  }
}

TEST_CASE("permute is right for blocked layouts too, at every rank", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(2);
  kernel_trials trials;
  for (std::size_t turn = 0; turn < reference::number_types.size(); ++turn) {
    const data_type type = reference::number_types[turn];
    const std::size_t rank = 4 + turn % 3;
    const layout from = pick(random, layouts_of_rank(rank)), to = pick(random, layouts_of_rank(rank));
    const shape order = random_order(random, rank);
    trials.next_turn();
    for (int round = 0; round < 2; ++round) {
      const host_tensor values =
          reference::random_tensor(random, type, random_extents(random, rank, 600), reference::infinity);
      const host_tensor exact = permuted(values, order);
      trials.check_each(permute(order), with_random_spacing(random, {type, from, values.extents}), values,
                        with_random_spacing(random, {type, to, exact.extents}), exact);
    }
  }
}

TEST_CASE("each form of each copy kernel takes an epilogue, and zeroes tails", "[kernels][oclgrind][long]") {
  struct form {
    descriptor from;
    data_type type;
    layout order;
    bool fused;
  };
  const std::vector<form> forms{
      {{u8(), byxf(), {2, 3, 4, 20}}, f16(), bfyx(), true},                   // Pixels to planes.
      {{f32(), bfyx(), {2, 3, 4, 20}}, u8(), byxf(), false},                  // Planes to pixels.
      {{f32(), bfyx(), {2, 19, 3, 12}}, f16(), b_fs_yx_fsv16(), true},        // A tail along the rows.
      {{f16(), bfyx(), {1, 19, 5, 7}}, f16(), b_fs_yx_fsv16(), false},        // Unaligned loads.
      {{i8(), b_fs_yx_fsv32(), {2, 35, 4, 8}}, i8(), bfyx(), false},          // A tail in the input.
      {{f16(), yxfb(), {24, 9, 1, 2}}, f16(), bs_fs_yx_bsv16_fsv16(), true},  // Tails along both axes.
      {{u8(), byxf(), {1, 3, 5, 9}}, i8(), b_fs_yx_fsv4(), false},            // Runs that start anywhere.
      {{u16(), b_fs_yx_fsv4(), {1, 3, 2, 5}}, f16(), b_fs_yx_fsv32(), true},  // Runs wider than a block.
      {{i16(), bfyx(), {1, 3, 3, 8}}, i8(), b_fs_yx_fsv32(), true},  // Rows that are nearly all tail.
      {{i16(), b_fs_yx_fsv16(), {2, 19, 3, 5}}, f32(), b_fs_yx_fsv32(), true},  // Partial runs.
      {{bf16(), b_fs_yx_fsv16(), {2, 32, 3, 5}},
       f32(),
       b_fs_yx_fsv16(),
       false},                                                      // Blocks that do not matter.
      {{u8(), b_fs_yx_fsv4(), {2, 7, 4, 8}}, f16(), bfyx(), true},  // Blocks of four to planes.
      {{f16(), bfyx(), {1, 7, 5, 8}}, i8(), b_fs_yx_fsv4(), true},  // Planes to blocks of four.
      {{u8(), byxf(), {2, 12, 3, 12}}, u8(), bfyx(), false},        // Shortened loads and stores.
      {{i64(), bfyx(), {1, 11, 1, 21}}, i16(), byxf(), false},      // Squares that overlap.
      {{i32(), bfyx(), {1, 70, 1, 131}}, i64(), byxf(), true}};     // Several tiles each way.
  std::mt19937 random = seeded(3);
  kernel_trials trials;
  for (const auto& [from, type, order, fused] : forms) {
    // Small integers keep the arithmetic exact.
    const host_tensor values = reference::random_tensor(random, u8(), from.extents, 100);
    const shape plane{1, 1, from.extents[2], from.extents[3]};
    const host_tensor addends = reference::random_tensor(random, i8(), plane, 20);
    const guarded_tensor operand({f16(), bfyx(), plane}, addends);
    std::vector<float> means;
    while (std::ssize(means) < from.extents[1]) means.push_back(static_cast<float>(means.size()));
    host_tensor exact = values;
    reference::for_each_index(exact.extents, [&, fused = fused](const shape& at) {
      if (fused) exact[at] += addends[at] - static_cast<number>(at[1]);
    });
    const epilogue chain = fused ? subtract(means) | add(operand.tensor()) : epilogue();
    trials.next_turn().check_each(reorder({}, chain), from, values, {type, order, from.extents}, exact);
  }
  trials.check_every_kernel_ran();
}
