#include <tenslet/api/arrange.hpp>

#include "support/properties.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;

namespace {

shape small_extents(std::mt19937& random, const layout& order) {
  shape extents{draw(random, 1, 3), draw(random, 2, 19)};
  while (extents.size() < order.rank()) extents.push_back(draw(random, 2, 5));
  return extents;
}

template <class Rule>
host_tensor tabulated(const shape& extents, Rule rule) {
  host_tensor made(extents);
  reference::for_each_index(extents, [&](const shape& index) { made[index] = rule(index); });
  return made;
}

/// As `check_each`, for several inputs.
template <class Operation>
void check_joined(kernel_trials& trials, const Operation& what, const std::vector<descriptor>& from,
                  const std::vector<host_tensor>& values, const descriptor& to, const host_tensor& exact,
                  number error = 0) {
  std::vector<any_tensor> inputs;
  for (std::size_t each = 0; each < from.size(); ++each)
    inputs.push_back(guarded_tensor(from[each], values[each]).tensor());
  trials.for_each(what, from, {to}, [&](const prepared& call) {
    const guarded_tensor output(to);
    call(inputs, output.tensor());
    check_stored(output.download(), exact, to.type, error);
  });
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
      check_joined(trials, concat({.axis = static_cast<std::int64_t>(axis)}), from, values,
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

TEST_CASE("element-wise operations broadcast either side, and keep integers exact", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(4);
  kernel_trials trials;
  const shape whole{2, 5, 3, 4};
  const auto check_function = [&](binary function, data_type type, const shape& left, const shape& right,
                                  auto rule) {
    const host_tensor a = reference::random_tensor(random, type, left, 0x1p30L),
                      b = reference::random_tensor(random, type, right, 300);
    const host_tensor exact = tabulated(whole, [&](const shape& index) { return rule(a[index], b[index]); });
    check_joined(trials, elementwise(function), {{type, byxf{}, left}, {type, bfyx{}, right}}, {a, b},
                 {type, b_fs_yx_fsv4{}, whole}, exact);
  };
  check_function(binary::difference, f32{}, whole, {1, 5, 1, 4}, std::minus{});
  check_function(binary::maximum, f32{}, {2, 1, 3, 1}, whole,
                 [](number a, number b) { return std::max(a, b); });
  check_function(binary::product, i32{}, {2, 1, 3, 4}, {1, 5, 1, 1}, std::multiplies{});
  check_function(binary::quotient, i32{}, whole, whole,
                 [](number a, number b) { return b == 0 ? 0 : std::trunc(a / b); });
  trials.check_every_kernel_ran();
}

TEST_CASE("softmax takes large numbers", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(5);
  host_tensor values = reference::random_tensor(random, f32{}, {2, 11, 3, 2}, 4);
  for (number& value : values.values) value = reference::stored_as(f32{}, value + 1000);
  const host_tensor exact = tabulated(values.extents, [&](const shape& index) {
    number sum = 0;
    for (std::int64_t each = 0; each < 11; ++each)
      sum += std::exp(values[{index[0], each, index[2], index[3]}] - values[index]);
    return 1 / sum;
  });
  // 4 units in the last place for each of two exponentials, 11 for the sum and 3 for the quotient.
  kernel_trials().check_each(softmax(), {f32{}, bfyx{}, values.extents}, values,
                             {f32{}, bf8_xy16{}, values.extents}, exact, 22 * 0x1p-23L);
}

TEST_CASE("softmax keeps its digits on a long line", "[kernels]") {
  constexpr std::size_t zeros = 250'000;
  const descriptor line{f32{}, bfyx{}, {1, zeros + 1, 1, 1}};
  const number sum = std::exp(17.0L) + zeros;
  host_tensor values(line.extents), exact(line.extents, std::vector(zeros + 1, 1 / sum));
  values.values[0] = 17, exact.values[0] = std::exp(17.0L) / sum;
  kernel_trials().check_each(softmax(), line, values, line, exact, 1e-5L);
}

TEST_CASE("softmax takes infinities as PyTorch does", "[kernels][oclgrind]") {
  constexpr number most = reference::infinity, none = reference::not_a_number;
  const descriptor lines{f32{}, bfyx{}, {4, 2, 1, 1}};
  kernel_trials().check_each(softmax(), lines,
                             host_tensor(lines.extents, {-most, 3, most, 3, -most, -most, none, 3}), lines,
                             host_tensor(lines.extents, {0, 1, none, none, none, none, none, none}));
}

TEST_CASE("shapes that do not fit are refused with their values") {
  const descriptor a{f32{}, bfyx{}, {1, 2, 3, 4}}, b{f32{}, bfyx{}, {1, 2, 5, 4}};
  CHECK_THAT(validate(concat(), {a, b}, {a}).reason(), ContainsSubstring("differ in more than axis 1"));
  CHECK_THAT(validate(concat({.axis = 4}), {a, b}, {a}).reason(), ContainsSubstring("no axis 4"));
  CHECK_THAT(validate(elementwise(binary::sum), {a, b}, {a}).reason(), ContainsSubstring("do not broadcast"));
  CHECK_THAT(validate(elementwise(static_cast<binary>(7)), {a, a}, {a}).reason(),
             ContainsSubstring("unknown function"));
  CHECK_THAT(validate(crop({.begin = {0, 0, 3, 0}, .extents = a.extents}), b, a).reason(),
             ContainsSubstring("reaches outside"));
  CHECK_THAT(validate(pad({.begin = {0, 0, 1}}), a, b).reason(), ContainsSubstring("an entry for each axis"));
  CHECK_THAT(validate(reshape(b.extents), a, b).reason(), ContainsSubstring("24 elements"));
}
