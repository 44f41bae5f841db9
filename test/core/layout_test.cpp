#include <set>

#include <tenslet/api/copy.hpp>

#include "support/properties.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;

namespace {

/// Layouts of a user's own: one line each.
struct bzyxf {
  static constexpr layout value{"bzyxf", {axis::b, axis::z, axis::y, axis::x, axis::f}};
};
struct b_fs_yx_fsv3 {
  static constexpr layout value{"b_fs_yx_fsv3", {axis::b, axis::f, axis::y, axis::x, {axis::f, 3}}};
};

static_assert(layout_tag<bzyxf> && !layout_tag<f32> && type_tag<f32> && !type_tag<bfyx>);
static_assert(all_layouts.size() == 17 && all_data_types.size() == 11);
static_assert(bs_fs_zyx_bsv16_fsv16::value.rank() == 5 && bs_fs_zyx_bsv16_fsv16::value.block(axis::b) == 16);
static_assert(b_fs_yx_fsv16::value.innermost() == level{axis::f, 16} && !byxf::value.is_blocked());

shape for_rank(std::size_t rank, const shape& all) {
  shape some{all[0], all[1]};
  for (std::size_t axis = 8 - rank; axis < 6; ++axis) some.push_back(all[axis]);
  return some;
}

}  // namespace

TEST_CASE("every layout gives the known offsets and sizes") {
  struct known {
    layout order;
    std::int64_t offset, size, padded_offset, padded_size;
  };
  for (const known& each : std::vector<known>{
           {bfyx(), 12337, 12600, 24676, 25200},
           {byxf(), 12516, 12600, 25081, 25200},
           {yxfb(), 11105, 12600, 23075, 25200},
           {fyxb(), 7883, 12600, 15785, 25200},
           {bfzyx(), 36997, 37800, 73996, 75600},
           {bfwzyx(), 74017, 75600, 148036, 151200},
           {b_fs_yx_fsv4(), 12709, 12960, 25425, 25920},
           {b_fs_yx_fsv16(), 16917, 17280, 33861, 34560},
           {b_fs_yx_fsv32(), 22325, 23040, 44693, 46080},
           {b_fs_zyx_fsv16(), 50517, 51840, 101061, 103680},
           {b_fs_zyx_fsv32(), 66485, 69120, 133013, 138240},
           {bs_fs_yx_bsv16_fsv16(), 24853, 30720, 50197, 61440},
           {bs_fs_zyx_bsv16_fsv16(), 70933, 92160, 142357, 184320},
           {fs_b_yx_fsv32(), 11445, 23040, 22933, 46080},
           {fs_bs_yx_bsv4_fsv32(), 12469, 25600, 25141, 51200},
           {byxf_af32(), 22869, 23040, 45845, 46080},
           // Padded, p = 4 * 8 + 4 of 40: (((17 * 5 + 2) * 3 + 2) * 8 + 5) * 16 + 4.
           {bf8_xy16(), 22481, 23040, 33748, 34560},
       }) {
    INFO(each.order.name());
    const std::size_t rank = each.order.rank();
    descriptor tensor{f32(), each.order, for_rank(rank, {18, 35, 2, 3, 4, 5})};
    const shape index = for_rank(rank, {17, 21, 1, 1, 3, 2});
    CHECK(offset_of(tensor, index) == each.offset);
    CHECK(buffer_size(tensor) == each.size);
    tensor.spacing = {for_rank(rank, {0, 0, 0, 0, 1, 2}), for_rank(rank, {0, 0, 0, 0, 0, 1})};
    CHECK(offset_of(tensor, index) == each.padded_offset);
    CHECK(buffer_size(tensor) == each.padded_size);
  }
}

TEST_CASE("padding comes first and blocking second") {
  const descriptor across{f32(), b_fs_yx_fsv16(), {2, 20, 2, 3}, {{0, 3, 0, 0}, {0, 10, 0, 0}}};
  CHECK(offset_of(across, {1, 14, 1, 2}) == 465);
  CHECK(buffer_size(across) == 576);
  // The pitch of a pixel and the allocation agree: 3 + 30 + 2 features take two blocks.
  const descriptor aligned{i8(), byxf_af32(), {1, 30, 1, 2}, {{0, 3, 0, 0}, {0, 2, 0, 0}}};
  CHECK(offset_of(aligned, {0, 0, 0, 1}) == 67);
  CHECK(buffer_size(aligned) == 128);
}

TEST_CASE("every element has a place of its own, where the digits say") {
  std::mt19937 random = seeded(11);
  std::vector<layout> layouts(all_layouts.begin(), all_layouts.end());
  layouts.insert(layouts.end(), {bzyxf::value, b_fs_yx_fsv3::value});
  for (const layout& order : layouts) {
    for (int round = 0; round < 8; ++round) {
      shape extents{draw(random, 1, 5), draw(random, 1, 35)};
      while (extents.size() < order.rank()) extents.push_back(draw(random, 1, 3));
      const descriptor tensor = with_random_spacing(random, {u8(), order, extents});
      const reference::memory_map digits(tensor);
      std::set<std::int64_t> places;
      std::int64_t misplaced = 0;
      reference::for_each_index(extents, [&](const shape& index) {
        places.insert(offset_of(tensor, index));
        misplaced += offset_of(tensor, index) == digits.offset(index) ? 0 : 1;
      });
      INFO(to_string(tensor));
      CHECK(misplaced == 0);
      CHECK(std::ssize(places) == element_count(extents));
      CHECK(*places.rbegin() < buffer_size(tensor));
    }
  }
}

TEST_CASE("a view's elements are its parent's") {
  const descriptor whole{f16(), b_fs_yx_fsv16(), {3, 40, 6, 7}, {.pad_begin = {0, 0, 1, 1}, .offset = 5}};
  const descriptor part = view_of(whole, {1, 13, 2, 3}, {2, 20, 3, 4});
  CHECK(offset_of(part, {1, 19, 2, 0}) == offset_of(whole, {2, 32, 4, 3}));
  CHECK(buffer_size(part) == buffer_size(whole));
  CHECK_THROWS_WITH(view_of(whole, {0, 0, 4, 0}, {1, 1, 3, 1}), ContainsSubstring("reaches outside"));
}

TEST_CASE("kernels take a user's layout") {
  std::mt19937 random = seeded(12);
  kernel_trials trials;
  const host_tensor flat = reference::random_tensor(random, f32(), {2, 7, 3, 5});
  trials.check_each(reorder(), {f32(), bfyx(), flat.extents}, flat,
                    {f32(), b_fs_yx_fsv3::value, flat.extents}, flat);
  const tensor<i16, bzyxf> deep(test_context(), {1, 2, 2, 1, 1});
  deep.write<bfzyx>({1, 2, 3, 4});
  CHECK(deep.read() == std::vector<std::int16_t>{1, 3, 2, 4});
}

TEST_CASE("a malformed layout or descriptor is refused with its cause") {
  CHECK_THROWS_WITH(layout("twice", {axis::b, axis::f, axis::y, axis::y}), ContainsSubstring("once each"));
  CHECK_THROWS_WITH(layout_named("nchw"), ContainsSubstring("the layouts are bfyx byxf"));
  CHECK_THROWS_WITH(data_type_named("f64"), ContainsSubstring("the types are u8 i8"));
  const auto reason = [](const shape& extents, const spacing& gaps = {}) {
    return validate(descriptor{f32(), bfyx(), extents, gaps}).reason();
  };
  CHECK(reason({0, 3, 4, 5}).empty());
  CHECK_THAT(reason({1, 2, 3, 4, 5}), ContainsSubstring("has 5 entries, but bfyx has 4 axes"));
  CHECK_THAT(reason({1, -2, 3, 4}), ContainsSubstring("negative"));
  CHECK_THAT(reason({1 << 20, 1 << 20, 1 << 20, 1 << 20}), ContainsSubstring("limit of 2^56"));
  CHECK_THAT(reason({1, 1, 3, 4}, {.pitches = {0, 0, 3, 0}}), ContainsSubstring("pitch of y is 3"));
  CHECK_THAT(reason({1, 1, 3, 4}, {.pitches = {0, 0, 0, 2}}), ContainsSubstring("innermost axis"));
  CHECK_THAT(reason({1, 1, 3, 4}, {.offset = -1}), ContainsSubstring("offset -1"));
}
