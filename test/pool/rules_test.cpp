// Output shapes and refusals. No device is needed.
#include <tenslet/api/pool.hpp>

#include "support/catch.hpp"

using namespace tenslet;
using Catch::Matchers::ContainsSubstring;

namespace {

template <class Mode, class Type, class From, class To = From>
using pool_dispatch = detail::dispatch<detail::pool_operator, static_cast<int>(Mode::value),
                                       tensor<Type, From>, tensor<Type, To>>;

using planar_halves = pool_dispatch<maximum, f16, bfyx>;
static_assert(planar_halves::declined.size() == 1 &&
              planar_halves::declined.front().name == "pool_many_features");
static_assert(planar_halves::candidates.front().name == "pool_disjoint");
static_assert(planar_halves::candidates.front().tiling.vector_width == 8);
static_assert(planar_halves::candidates.back().name == "pool_reference");

// A load takes 16 bytes of features, or one block.
static_assert(pool_dispatch<maximum, f32, byxf>::candidates[0].name == "pool_small_windows");
static_assert(pool_dispatch<maximum, f32, byxf>::candidates[0].tiling.vector_width == 4);
static_assert(pool_dispatch<maximum, i8, b_fs_yx_fsv16>::candidates[0].tiling.vector_width == 16);
static_assert(pool_dispatch<maximum, i8, b_fs_yx_fsv4>::candidates[0].tiling.vector_width == 4);
static_assert(pool_dispatch<maximum, i8, byxf, bfyx>::candidates[0].tiling.vector_width == 1);

// The mode and the layouts rule kernels out.
static_assert(pool_dispatch<maximum, i64, bfyx>::declined.size() == 3);
static_assert(pool_dispatch<average, i64, bfyx>::declined.back().name == "pool_sliding");
static_assert(pool_dispatch<average, f32, bf8_xy16>::candidates.size() == 1);

}  // namespace

TEST_CASE("the output's shape follows from the parameters") {
  const auto shape_for = [](const pool_parameters& given) {
    return output_shape(pool<maximum>(given), {2, 3, 9, 10, 11});
  };
  CHECK(shape_for({.window = {2}}) == shape{2, 3, 9, 10, 5});
  CHECK(shape_for({.window = {2, 3, 4}}) == shape{2, 3, 4, 3, 2});
  CHECK(shape_for({.window = {2, 3, 4}, .ceil_mode = true}) == shape{2, 3, 5, 4, 3});
  CHECK(shape_for({.window = {2}, .pad_begin = {1}, .pad_end = {1}, .ceil_mode = true}) ==
        shape{2, 3, 9, 10, 6});
  CHECK(shape_for({.window = {3, 3}, .stride = {1, 1}, .dilation = {2, 4}}) == shape{2, 3, 9, 6, 3});
  CHECK(shape_for({.window = {5, 5}, .stride = {3, 3}, .auto_pad = auto_pad::same_lower}) ==
        shape{2, 3, 9, 4, 4});
  CHECK(shape_for({.window = {2, 2}, .output_size = {1, 20}}) == shape{2, 3, 9, 1, 20});
  CHECK(shape_for({.global = true}) == shape{2, 3, 1, 1, 1});
  CHECK(shape_for({.output_size = {7, 7}, .adaptive = true}) == shape{2, 3, 9, 7, 7});
  CHECK_THROWS_WITH(shape_for({.adaptive = true}), ContainsSubstring("needs an output_size"));
}

TEST_CASE("a GPU stages planes whose rows are not aligned, and small adaptive windows") {
  const auto kernel_for = [](const pool_parameters& given, const shape& extents) {
    const auto what = pool<average>(given);
    const detail::problem task =
        what.request().on({{f16(), bfyx(), extents}}, {{f16(), bfyx(), output_shape(what, extents)}});
    return choose(task, what.request().candidates(task.tags()), {}).kernel;
  };
  const pool_parameters same{{3, 3}, {1, 1}, {1, 1}, {1, 1}},
      adaptive{.output_size = {7, 7}, .adaptive = true};
  CHECK(kernel_for(same, {8, 64, 45, 51}) == "pool_unaligned");
  CHECK(kernel_for(same, {8, 64, 45, 64}) == "pool_small_windows");
  CHECK(kernel_for(same, {80, 64, 45, 64}) == "pool_planes");
  CHECK(kernel_for(adaptive, {8, 64, 45, 51}) == "pool_adaptive");
  CHECK(kernel_for(adaptive, {8, 64, 450, 510}) == "pool_large_windows");
}

TEST_CASE("validate names the rule that a pooling breaks") {
  const descriptor from{f32(), bfyx(), {1, 2, 8, 8}}, to{f32(), bfyx(), {1, 2, 4, 4}};
  const auto reason = [&](const pool_parameters& given) {
    return validate(pool<average>(given), from, to).reason();
  };
  CHECK(reason({.window = {2, 2}}).empty());
  CHECK_THAT(validate(pool(static_cast<pooling>(7), {{2, 2}}), from, to).reason(),
             ContainsSubstring("unknown mode"));
  CHECK_THAT(reason({.window = {2, 2}, .auto_pad = static_cast<auto_pad>(7)}),
             ContainsSubstring("unknown auto_pad"));
  CHECK_THAT(reason({}), ContainsSubstring("give a window"));
  CHECK_THAT(reason({.window = {3, 3}}),
             ContainsSubstring("gives the shape {1, 2, 2, 2}, but the output's is {1, 2, 4, 4}"));
  CHECK_THAT(reason({.window = {2, 0}}), ContainsSubstring("window {2, 0} has an entry outside 1 to"));
  CHECK_THAT(reason({.window = {2, 2}, .stride = {0, 1}}), ContainsSubstring("stride {0, 1}"));
  CHECK_THAT(reason({.window = {2, 2}, .pad_end = {-1, 0}}), ContainsSubstring("pad_end {-1, 0}"));
  CHECK_THAT(reason({.window = {2, 2}, .dilation = {2}}), ContainsSubstring("not as long as the window"));
  CHECK_THAT(reason({.window = {2, 2, 2}}), ContainsSubstring("has 2 spatial ones"));
  CHECK_THAT(reason({.window = {2, 9}}), ContainsSubstring("spans 9 does not fit an extent of 8"));
  CHECK_THAT(reason({.window = {2, 2}, .global = true}), ContainsSubstring("global takes no other"));
  CHECK_THAT(reason({.window = {2, 2}, .adaptive = true}), ContainsSubstring("adaptive takes no parameter"));
  CHECK_THAT(reason({.window = {2, 2}, .pad_end = {1, 1}, .auto_pad = auto_pad::same_upper}),
             ContainsSubstring("auto_pad decides"));
  CHECK_THAT(reason({.window = {2, 2}, .ceil_mode = true, .output_size = {4, 4}}),
             ContainsSubstring("give only one"));
  CHECK_THAT(reason({.window = {1 << 16, 1 << 16}, .output_size = {4, 4}}),
             ContainsSubstring("a window has at most"));

  const descriptor six{f32(), bfwzyx(), {1, 1, 1, 1, 2, 2}};
  CHECK_THAT(validate(pool(pooling::maximum, {.window = {1}}), six, six).reason(),
             ContainsSubstring("at most 5 dimensions"));
}

TEST_CASE("the argmax must be able to hold its numbers") {
  const auto reason = [](std::int64_t batch, data_type type, std::int64_t width) {
    return validate(pool_with_argmax({.window = {2, 2}}), {{u8(), bfyx(), {batch, 1, 2, 2}}},
                    {{u8(), bfyx(), {batch, 1, 1, 1}}, {type, byxf(), {batch, 1, 1, width}}})
        .reason();
  };
  CHECK(reason(1 << 29, i32(), 1).empty());
  CHECK(reason(1 << 30, i64(), 1).empty());
  CHECK_THAT(reason(1 << 30, i32(), 1), ContainsSubstring("make argmax i64"));
  CHECK_THAT(reason(1, f32(), 1), ContainsSubstring("argmax is i32 or i64, not f32"));
  CHECK_THAT(reason(1, i64(), 2), ContainsSubstring("argmax has the shape"));
}
