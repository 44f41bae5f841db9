#include <tenslet/api/arrange.hpp>

#include "support/properties.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;
using reference::tabulated;

namespace {

shape small_extents(std::mt19937& random, const layout& order) {
  shape extents{draw(random, 1, 3), draw(random, 2, 19)};
  while (extents.size() < order.rank()) extents.push_back(draw(random, 2, 5));
  return extents;
}

}  // namespace

TEST_CASE("crop and pad move every i64 exactly, and touch nothing else", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(1);
  kernel_trials trials;
  for (const layout& order : {b_fs_yx_fsv16::value, bf8_xy16::value}) {
    for (int round = 0; round < 6; ++round) {
      const shape extents = small_extents(random, order);
      const host_tensor values = reference::random_tensor(random, i64{}, extents, reference::infinity);
      const descriptor from = with_random_spacing(random, {i64{}, order, extents});
      crop_parameters box;
      pad_parameters frame{.value = -0x1.8p40};
      for (const std::int64_t extent : extents) {
        box.begin.push_back(draw(random, 0, extent - 1));
        box.step.push_back(round % 2 == 0 ? 1 : pick(random, std::array{-2, -1, 1, 3}));
        frame.begin.push_back(draw(random, round % 2 == 0 ? 0 : -1, 2));
        frame.end.push_back(draw(random, round % 2, 2));
      }
      const auto check_move = [&](const auto& what, auto source_of) {
        const descriptor to = with_random_spacing(random, {i64{}, order, output_shape(what, extents)});
        const host_tensor exact = tabulated(to.extents, [&](shape index) -> number {
          for (std::size_t axis = 0; axis < index.size(); ++axis) {
            index[axis] = source_of(axis, index[axis]);
            if (index[axis] < 0 || index[axis] >= extents[axis]) return frame.value;
          }
          return values[index];
        });
        trials.check_each(what, from, values, to, exact);
      };
      check_move(crop(box),
                 [&](std::size_t axis, std::int64_t at) { return box.begin[axis] + at * box.step[axis]; });
      check_move(pad(frame), [&](std::size_t axis, std::int64_t at) { return at - frame.begin[axis]; });
    }
  }
  const host_tensor line({1, 1, 1, 2}, {0x1p62L + 1, -1}),
      longer({1, 1, 1, 3}, {0x1p62L + 1, -1, 0x1p62L + 1});
  trials.check_each(pad({.end = {0, 0, 0, 1}, .mode = pad_mode::wrap}), {i64{}, bfyx{}, line.extents}, line,
                    {i64{}, bfyx{}, longer.extents}, longer);
  trials.check_every_kernel_ran();
}

TEST_CASE("concat joins along every axis, across block edges", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(2);
  kernel_trials trials;
  for (const layout& order : {b_fs_yx_fsv16::value, bf8_xy16::value}) {
    for (std::size_t axis = 0; axis < 4; ++axis) {
      shape extents = small_extents(random, order), whole = extents;
      whole[axis] = 0;
      std::vector<descriptor> from;
      std::vector<host_tensor> values;
      for (const std::int64_t length : {3, 0, 17, 2}) {
        whole[axis] += extents[axis] = length;
        from.push_back(with_random_spacing(random, {i64{}, order, extents}));
        values.push_back(reference::random_tensor(random, i64{}, extents, reference::infinity));
      }
      const host_tensor exact = tabulated(whole, [&](shape index) {
        auto part = values.begin();
        for (; index[axis] >= part->extents[axis]; ++part) index[axis] -= part->extents[axis];
        return (*part)[index];
      });
      trials.check_each(concat({.axis = static_cast<std::int64_t>(axis)}), from, values,
                        with_random_spacing(random, {i64{}, order, whole}), exact);
    }
  }
  trials.check_every_kernel_ran();
}

TEST_CASE("reshape keeps the logical order", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(3);
  kernel_trials trials;
  const descriptor blocked{f16{}, b_fs_yx_fsv4{}, {2, 6, 5, 3}},
      flat{f16{}, bfzyx{}, {3, 2, 1, 15, 2}, {.offset = 3}};
  const host_tensor values = reference::random_tensor(random, f16{}, blocked.extents),
                    reshaped(flat.extents, values.values);
  trials.check_each(reshape({3, -1, 1, 15, 2}), blocked, values, flat, reshaped);
  trials.check_each(reshape(blocked.extents), flat, reshaped, blocked, values);
  trials.check_every_kernel_ran();
}

TEST_CASE("shapes that do not fit are refused with their values") {
  const descriptor a{f32{}, bfyx{}, {1, 2, 3, 4}}, b{f32{}, bfyx{}, {1, 2, 5, 4}};
  CHECK_THAT(validate(concat(), {a, b}, {a}).reason(), ContainsSubstring("differ in more than axis 1"));
  CHECK_THAT(validate(concat({.axis = 4}), {a, b}, {a}).reason(), ContainsSubstring("no axis 4"));
  CHECK_THAT(validate(crop({.begin = {0, 0, 3, 0}, .extents = a.extents}), b, a).reason(),
             ContainsSubstring("reaches outside"));
  CHECK_THAT(validate(pad({.begin = {0, 0, 1}}), a, b).reason(), ContainsSubstring("an entry for each axis"));
  CHECK_THAT(validate(reshape(b.extents), a, b).reason(), ContainsSubstring("24 elements"));
}
