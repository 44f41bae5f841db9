// Answers that are known from elsewhere, and inputs that other libraries got wrong.
#include <numeric>

#include <tenslet/api/resample.hpp>

#include "reference/resample.hpp"
#include "support/properties.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;

namespace {

using floats = std::vector<float>;

floats ramp(std::size_t length) {
  floats values(length);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

template <class Mode>
floats resized_row(const floats& row, const resample_parameters& given) {
  const tensor<f32, bfyx> input(test_context(), {std::ssize(row)});
  input.write(row);
  return evaluate(resample<Mode>(given), input).read();
}

/// For values that are written with four decimals.
auto about(const floats& values) { return Catch::Matchers::Approx(values).epsilon(0).margin(1e-4F); }

}  // namespace

TEST_CASE("each mode gives the known answers") {
  const floats row{10, 20, 40, 80, 160};
  const resample_parameters asymmetric{
      .sizes = {8}, .coordinates = coordinates::asymmetric, .nearest_rule = nearest_rule::floor};
  const floats enlarged{10, 14.375F, 21.25F, 33.75F, 52.5F, 77.5F, 125, 160};
  CHECK(resized_row<nearest>(row, {.sizes = {8}}) == floats{10, 10, 20, 40, 40, 80, 160, 160});
  CHECK(resized_row<nearest>(row, {.sizes = {3}}) == floats{10, 40, 160});
  CHECK(resized_row<nearest>(row, asymmetric) == floats{10, 10, 20, 20, 40, 80, 80, 160});
  CHECK(resized_row<linear>(row, {.sizes = {8}}) == enlarged);
  CHECK_THAT(resized_row<linear>(row, {.sizes = {3}}), about({13.3333F, 40, 133.3333F}));
  CHECK(resized_row<linear>(row, asymmetric) == floats{10, 16.25F, 25, 37.5F, 60, 90, 140, 160});
  CHECK_THAT(resized_row<bilinear_interp>(row, {.sizes = {8}}),
             about({10, 15.7143F, 22.8571F, 34.2857F, 51.4286F, 74.2857F, 114.2857F, 160}));
  CHECK_THAT(resized_row<linear>(row, {.sizes = {3}, .antialias = true}), about({13.75F, 44.4444F, 130}));
  CHECK_THAT(resized_row<caffe_bilinear>(row, {.sizes = {3}, .antialias = true}),
             about({14.2857F, 44.4444F, 125.7143F}));
  CHECK_THAT(resized_row<cubic>(row, {.sizes = {8}}),
             about({9.0717F, 12.6831F, 21.2958F, 30.2252F, 49.8816F, 74.7717F, 128.8452F, 167.4268F}));
  CHECK_THAT(resized_row<cubic>(row, {.sizes = {3}}), about({12.037F, 40, 137.037F}));
  CHECK_THAT(resized_row<area>(row, {.sizes = {3}}), about({14, 44, 128}));
  // Antialias never narrows a filter.
  CHECK(resized_row<caffe_bilinear>(row, {.sizes = {8}, .antialias = true}) == enlarged);
}

TEST_CASE("nearest settles ties exactly, and a preset as its framework does") {
  CHECK(resized_row<nearest>(ramp(20), {.sizes = {6}}) == floats{1, 4, 8, 11, 14, 18});
  CHECK(resized_row<nearest>(ramp(20), {.sizes = {6}, .nearest_rule = nearest_rule::round_prefer_ceil}) ==
        floats{1, 5, 8, 11, 15, 18});
  CHECK(resized_row<nearest>(ramp(26), {.sizes = {22},
                                        .coordinates = coordinates::asymmetric,
                                        .nearest_rule = nearest_rule::floor})[11] == 13);
  CHECK(resized_row<like::torch_nearest>(ramp(26), {.sizes = {22}})[11] == 12);
  CHECK(resized_row<like::torch_nearest_exact>(ramp(2), {.sizes = {97}})[48] == 0);
}

TEST_CASE("nearest does not drift over a great enlargement") {
  const tensor<u8, bfyx> small(test_context(), {10, 10}), pixel(test_context(), {1});
  std::vector<std::uint8_t> values(100), wanted;
  std::iota(values.begin(), values.end(), std::uint8_t{0});
  small.write(values);
  for (std::size_t each = 0; each < std::size_t{1920} * 1920; ++each)
    wanted.push_back(values[each / 1920 / 192 * 10 + each % 1920 / 192]);
  CHECK((evaluate(resample<nearest>({.sizes = {1920, 1920}}), small).read() == wanted));
  pixel.write({200});
  CHECK((evaluate(resample<nearest>({.sizes = {1, 200000}}), pixel).read() ==
         std::vector<std::uint8_t>(200000, 200)));
}

TEST_CASE("a scale is not the ratio of the sizes, and one output is a case of its own") {
  const floats by_scale = resized_row<linear>(ramp(7), {.scales = {1.5}}),
               by_size = resized_row<linear>(ramp(7), {.sizes = {10}});
  CHECK_THAT(floats(by_scale.begin(), by_scale.begin() + 3), about({0, 0.5F, 1.1667F}));
  CHECK_THAT(floats(by_size.begin(), by_size.begin() + 3), about({0, 0.55F, 1.25F}));
  CHECK(output_shape(resample<linear>({.scales = {0.7}}), {1, 1, 1, 5}) == shape{1, 1, 1, 3});
  CHECK(output_shape(resample<like::opencv_linear>({.scales = {0.7}}), {1, 1, 1, 5}) == shape{1, 1, 1, 4});
  CHECK(resized_row<linear>(ramp(10), {.sizes = {1}}) == floats{4.5F});
  CHECK(resized_row<like::torch_bilinear>(ramp(10), {.sizes = {1}}) == floats{4.5F});
  CHECK(resized_row<linear>(ramp(10), {.sizes = {1}, .coordinates = coordinates::pytorch_half_pixel}) ==
        floats{0});
}

TEST_CASE("aligned corners are those of the output, with scales too") {
  // ONNX Runtime's answers.
  CHECK_THAT(resized_row<linear>(ramp(5), {.scales = {1.5}, .coordinates = coordinates::align_corners}),
             about({0, 0.6667F, 1.3333F, 2, 2.6667F, 3.3333F, 4}));
  CHECK(resized_row<linear>({1, 2, 3, 4}, {.scales = {0.6}, .coordinates = coordinates::align_corners}) ==
        floats{1, 4});
  CHECK(resized_row<linear>(ramp(5), {.scales = {1.5},
                                      .coordinates = coordinates::tf_crop_and_resize,
                                      .region_begin = {0.25}}) == floats{1, 1.5F, 2, 2.5F, 3, 3.5F, 4});
}

TEST_CASE("cubic overshoots, and an integer output saturates") {
  const tensor<f32, bfyx> square(test_context(), {4, 4});
  square.write(ramp(16));
  CHECK(evaluate(resample<cubic>({.sizes = {2, 2}}), square).read() ==
        floats{2.03125F, 4.21875F, 10.78125F, 12.96875F});
  const tensor<u8, bfyx> edge(test_context(), {4});
  edge.write({0, 0, 255, 255});
  CHECK(evaluate(resample<cubic>({.sizes = {8}}), edge).read() ==
        std::vector<std::uint8_t>{0, 0, 0, 58, 197, 255, 255, 255});
}

TEST_CASE("a constant stays constant", "[long]") {
  const auto constant = [](const shape& extents, number value) {
    return host_tensor(extents, std::vector(static_cast<std::size_t>(element_count(extents)), value));
  };
  kernel_trials().check_each(resample<linear>(), {u16(), bfyx(), {1, 1, 13, 13}, {.pitches = {0, 0, 15, 0}}},
                             constant({1, 1, 13, 13}, 65535),
                             {u16(), bfyx(), {1, 1, 20, 20}, {.pitches = {0, 0, 21, 0}}},
                             constant({1, 1, 20, 20}, 65535));
  for (const layout& order : layouts_of_rank(4)) {
    const guarded_tensor input({f32(), order, {1, 1, 2, 2}}, constant({1, 1, 2, 2}, 1)),
        output({f32(), order, {1, 1, 4, 4}});
    resample<linear>(input.tensor(), output.tensor(), {.coordinates = coordinates::asymmetric});
    check_stored(output.download(), constant({1, 1, 4, 4}, 1), f32());
  }
}

TEST_CASE("operator pads are zeros, and nothing outside the input is read") {
  const resample_parameters padded{.sizes = {5}, .pad_begin = {1}, .pad_end = {2}};
  CHECK(resized_row<bilinear_interp>({4, 8}, padded) == floats{0, 4, 8, 0, 0});
  CHECK(resized_row<nearest>({INFINITY, 8}, padded) == floats{0, INFINITY, 8, 0, 0});
}

TEST_CASE("no batch item or feature is shifted, skipped or mixed up", "[oclgrind][long]") {
  std::mt19937 random = seeded(9);
  const shape from{3, 37, 2, 3}, to{3, 37, 4, 5};
  const host_tensor values = reference::random_tensor(random, u8(), from);
  const resample_parameters upward{.coordinates = coordinates::tf_half_pixel_for_nn,
                                   .nearest_rule = nearest_rule::ceil};
  for (const resample_mode mode : {resample_mode::nearest, resample_mode::caffe_bilinear}) {
    const auto [exact, error] = reference::resample(mode, upward, values, to);
    kernel_trials().check_each(resample(mode, upward), {u8(), b_fs_yx_fsv16(), from}, values,
                               {u8(), b_fs_yx_fsv16(), to}, exact, error);
  }
}

TEST_CASE("resample names what is wrong") {
  const auto reason = [](resample_mode mode, const resample_parameters& given,
                         const shape& to = {1, 3, 4, 4}) {
    return validate(resample(mode, given), {f32(), bfyx(), {1, 3, 8, 8}}, descriptor{f32(), bfyx(), to})
        .reason();
  };
  using enum resample_mode;
  CHECK(reason(linear, {}, {1, 3, 0, 4}).empty());
  CHECK_THAT(reason(linear, {}, {1, 2, 4, 4}), ContainsSubstring("features must not change"));
  CHECK_THAT(reason(linear, {.sizes = {4, 5}}), ContainsSubstring("the sizes are {4, 5}"));
  CHECK_THAT(reason(linear, {.scales = {2, 2}}), ContainsSubstring("does not take an extent of 8 to 4"));
  CHECK_THAT(reason(linear, {.scales = {NAN}}), ContainsSubstring("not between 2^-25 and 2^25"));
  CHECK_THAT(reason(linear, {.pad_begin = {1, 1, 1}}), ContainsSubstring("2 spatial axes"));
  CHECK_THAT(validate(resample(linear, {.pad_begin = {1, 0, 0}}), {f32(), bfyx(), {1, 1, 4, 4}},
                      descriptor{f32(), bfzyx(), {1, 1, 2, 4, 4}})
                 .reason(),
             ContainsSubstring("more spatial axes than the input"));
  CHECK_THAT(reason(linear, {.region_end = {0.5}}),
             ContainsSubstring("needs the coordinates tf_crop_and_resize"));
  CHECK_THAT(reason(linear, {.fill = {1, 2}}), ContainsSubstring("2 values for 3"));
  CHECK_THAT(reason(linear, {}, {1, 3, 1, (1 << 25) + 1}), ContainsSubstring("limit of 2^25"));
  CHECK_THAT(reason(opencv_linear, {.antialias = true}),
             ContainsSubstring("opencv-linear takes no antialias"));
  CHECK_THROWS_WITH(resample_mode_named("bicubic"), ContainsSubstring("the names are nearest linear"));
}
