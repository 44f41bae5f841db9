// The 8-bit paths of the presets, and the shapes of image that the kernels for 8-bit images tell apart.
// tenslet-parity holds the same presets to the frameworks themselves.
#include <tenslet/api/preprocess.hpp>

#include "reference/camera.hpp"
#include "resample_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// A preset, as the plain mode with the same filter.
struct byte_path {
  resample_mode preset, filter;
  bool antialias = false, rounds_between = true;
};

constexpr byte_path opencv_linear_path{resample_mode::opencv_linear, resample_mode::linear, false, false},
    opencv_cubic_path{resample_mode::opencv_cubic, resample_mode::cubic, false, false},
    torch_bicubic_path{resample_mode::torch_bicubic, resample_mode::cubic},
    pillow_bilinear_path{resample_mode::pillow_bilinear, resample_mode::linear, true},
    pillow_bicubic_path{resample_mode::pillow_bicubic, resample_mode::cubic, true},
    pillow_lanczos_path{resample_mode::pillow_lanczos, resample_mode::lanczos, true},
    pillow13_bicubic_path{resample_mode::pillow13_bicubic, resample_mode::cubic, true};

/// Overshoots as far as an image can.
host_tensor black_and_white(std::mt19937& random, const shape& extents) {
  host_tensor made(extents);
  for (number& value : made.values) value = 255 * static_cast<number>(draw(random, 0, 1));
  return made;
}

/// Clipped where the framework clips, but never rounded. Its rounding between the passes moves a result by
/// less than 0.8, and its last by 0.5.
host_tensor unrounded(const byte_path& path, host_tensor image, const shape& to, bool y_first) {
  const resample_parameters given{.antialias = path.antialias,
                                  .exclude_outside = path.antialias,
                                  .cubic_coefficient = path.antialias ? -0.5 : -0.75};
  shape between = image.extents;
  between[y_first ? 2 : 3] = to[y_first ? 2 : 3];
  for (const shape& extents : {between, to}) {
    image = reference::resample(path.filter, given, image, extents).exact;
    if (!path.rounds_between && extents != to) continue;
    for (number& value : image.values) value = std::clamp<number>(value, 0, 255);
  }
  return image;
}

void check_bytes(const host_tensor& found, const host_tensor& wanted, const byte_path& path) {
  CHECK(std::ranges::all_of(
      found.values, [](number value) { return value == std::round(value) && value >= 0 && value <= 255; }));
  // Fixed-point weights account for 0.05.
  check_stored(found, wanted, f32(), path.rounds_between ? 1.35L : 0.55L);
}

}  // namespace

TEST_CASE("a preset gives whole levels, clipped as its framework clips", "[kernels][oclgrind][long]") {
  struct example {
    byte_path path;
    descriptor from, to;
    bool y_first = false;
  };
  std::mt19937 random = seeded(20);
  kernel_trials trials;
  for (const auto& [path, from, to, y_first] : std::vector<example>{
           {opencv_linear_path,
            {u8(), byxf(), {2, 4, 15, 100}},
            {u8(), byxf(), {2, 4, 10, 67}, {.offset = 3}}},
           {opencv_linear_path,
            {u8(), byxf(), {1, 3, 4, 8}, {.pitches = {0, 0, 0, 4}}},
            {u8(), byxf(), {1, 3, 3, 5}}},
           {opencv_cubic_path,
            {u8(), bfyx(), {1, 2, 7, 75}, {.offset = 5}},
            {f32(), bfyx(), {1, 2, 16, 150}}},
           {torch_bicubic_path, {u8(), byxf(), {1, 3, 9, 48}}, {f16(), bfyx(), {1, 3, 14, 70}}},
           {pillow_bicubic_path, {u8(), byxf(), {2, 3, 31, 101}}, {u8(), byxf(), {2, 3, 20, 69}}},
           {pillow_lanczos_path, {u8(), byxf(), {1, 2, 5, 470}}, {u8(), byxf(), {1, 2, 9, 37}}},
           {pillow_bilinear_path, {u8(), bfyx(), {1, 1, 90, 300}}, {u8(), bfyx(), {1, 1, 7, 35}}},
           {pillow_bicubic_path,
            {u8(), b_fs_yx_fsv16(), {1, 19, 6, 9}},
            {f32(), b_fs_yx_fsv16(), {1, 19, 9, 7}}},
           {pillow_bilinear_path, {u8(), byxf(), {2, 3, 20, 50}}, {f16(), b_fs_yx_fsv4(), {2, 3, 9, 21}}},
           {pillow13_bicubic_path, {u8(), byxf(), {1, 3, 40, 24}}, {f32(), bfyx(), {1, 3, 17, 19}}, true},
           {pillow_bicubic_path, {u8(), bfyx(), {1, 1, 310, 3}}, {u8(), bfyx(), {1, 1, 200, 5}}, true},
       }) {
    const host_tensor image = black_and_white(random, from.extents),
                      wanted = unrounded(path, image, to.extents, y_first);
    const guarded_tensor input(from, image);
    trials.next_turn().for_each(resample(path.preset), {from}, {to},
                                [&, &to = to, &path = path](const prepared& call) {
                                  const guarded_tensor output(to);
                                  call(input.tensor(), output.tensor());
                                  check_bytes(output.download(), wanted, path);
                                });
  }
}

TEST_CASE("each region gets the order of passes that Pillow would choose", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(21);
  const host_tensor pixels = black_and_white(random, {1, 1, 30, 30});
  const frame source(test_context(), {pixel_format::grey, 30, 30});
  source.write(std::vector<std::uint8_t>(pixels.values.begin(), pixels.values.end()));
  // The second is tall, and the third has the fill value to its left.
  const std::vector<rectangle> regions{{2, 3, 25, 14}, {9, 0, 12, 29}, {-4, 5, 16, 13}};
  const descriptor to{f32(), bfyx(), {3, 1, 10, 9}};

  host_tensor wanted(to.extents);
  wanted.values.clear();
  for (const rectangle& area : regions) {
    host_tensor cut({1, 1, area.height, area.width});
    reference::for_each_index(cut.extents, [&](const shape& index) {
      cut[index] = area.x + index[3] < 0 ? 255 : pixels[{0, 0, area.y + index[2], area.x + index[3]}];
    });
    const host_tensor item = unrounded(pillow13_bicubic_path, cut, {1, 1, 10, 9}, area.height == 29);
    wanted.values.insert(wanted.values.end(), item.values.begin(), item.values.end());
  }
  kernel_trials().for_each(preprocess<like::pillow13_bicubic>(source.format(), {.fill = 255}, {}, regions),
                           detail::tensor_list(source.planes()).descriptors(), {to},
                           [&](const prepared& call) {
                             const guarded_tensor output(to);
                             call(source.planes(), output.tensor());
                             check_bytes(output.download(), wanted, pillow13_bicubic_path);
                           });
}

TEST_CASE("a grey frame blends with each feature's own fill value", "[long]") {
  const frame source(test_context(), {pixel_format::grey, 20, 60});
  const tensor<f32, bfyx> output(test_context(), {1, 3, 10, 16});
  source.write(std::vector<std::uint8_t>(1200, 100));
  preprocess<like::pillow13_bilinear>(source, output,
                                      {.crop = rectangle{0, -9, 20, 69}, .fill = {0, 100, 250}});
  const std::vector<float> found = output.read();
  // The first row is 98% fill value.
  CHECK(std::vector{found[0], found[160], found[320]} == std::vector<float>{2, 100, 247});
}

TEST_CASE("a preset rounds halves up before the epilogue, and a plain mode rounds at the store") {
  const tensor<u8, bfyx> input(test_context(), {1, 4});
  const tensor<f32, bfyx> output(test_context(), {1, 2});
  input.write({0, 1, 2, 3});
  resample<like::opencv_linear>(input, output, scale(2));
  CHECK(output.read() == std::vector<float>{2, 6});
  resample<linear>(input, output, scale(2));
  CHECK(output.read() == std::vector<float>{1, 5});
}

TEST_CASE("OpenCV's area keeps a flat image flat, however far it shrinks", "[long]") {
  for (const std::int64_t width : {1000, 39'800}) {
    const tensor<u8, bfyx> input(test_context(), {2, width}), output(test_context(), {1, 1});
    input.write(std::vector<std::uint8_t>(static_cast<std::size_t>(2 * width), 254));
    resample<like::opencv_area>(input, output);
    CHECK(output.read()[0] == 254);
  }
}

TEST_CASE("a letterbox rounds its free side half to even") {
  CHECK(place(fit::letterbox, {853, 1280}, {640, 640}) == placement{{107, 0}, {426, 640}});
  CHECK(place(fit::letterbox, {1280, 855}, {640, 640}) == placement{{0, 106}, {640, 428}});
  // A list of regions is placed on the device: 5 rows become 2, not 3.
  const frame white(test_context(), {pixel_format::grey, 8, 5});
  const tensor<u8, bfyx> output(test_context(), {1, 1, 4, 4});
  white.write(std::vector<std::uint8_t>(40, 255));
  preprocess<nearest>(white, std::vector<rectangle>{{0, 0, 8, 5}}, output, {.fit = fit::letterbox});
  CHECK(std::ranges::count(output.read(), 255) == 8);
}

TEST_CASE("8-bit images of any size and alignment, with any parameters", "[kernels][long]") {
  std::mt19937 random = seeded(22);
  kernel_trials trials;
  for (int round = 0; round < 16; ++round) {
    const resample_mode mode = pick(random, own_modes);
    const shape from{draw(random, 1, 2), draw(random, 1, 4), draw(random, 1, 70),
                     draw(random, 1, round % 2 == 0 ? 700 : 60)};
    shape to{from[0], from[1], draw(random, 1, 70), draw(random, 1, round % 3 == 0 ? 60 : 700)};
    const resample_parameters given = random_parameters(random, mode, from, to, round % 4 == 0);
    const layout order = round % 3 == 1 ? bfyx::value : byxf::value;
    const data_type type = round % 5 == 0 ? data_type::i8 : data_type::u8;
    const host_tensor values = reference::random_tensor(random, type, from, 255);
    const auto [exact, error] = reference::resample(mode, given, values, to);
    const descriptor output = round % 4 == 1 ? descriptor{f32(), bfyx(), to} : descriptor{type, order, to};
    trials.next_turn().check_each(resample(mode, given), with_random_spacing(random, {type, order, from}),
                                  values, with_random_spacing(random, output), exact, error, round % 7 == 3);
  }
}
