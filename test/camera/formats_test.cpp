// Frames as they come: every pixel format, in buffers and in images.
#include "checks.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;

namespace {

/// Each round is another kind of call.
void check_format(kernel_trials& trials, std::mt19937& random, frame_kind kind, std::size_t round,
                  std::int64_t size) {
  const test_frames frames = any_frames(random, kind, 2 * size, size, round % 10 == 4);
  preprocess_parameters given{.fit = round % 5 == 0 ? fit::letterbox : static_cast<fit>(draw(random, 0, 2)),
                              .order = static_cast<channel_order>(draw(random, 0, 1)),
                              .fill = 114};
  if (round % 5 == 0) given.mean = {120, 110, 100}, given.standard_deviation = {2, 4, 8};
  if (round % 5 == 1) given.fit = fit::center_crop, given.crop = rectangle{1, 1, 3, 3};
  if (round % 5 == 2 || round % 5 == 3) given.crop = rectangle{-2, 1, 9, 30};
  given.antialias = round % 5 == 2;
  using enum resample_mode;
  const bool keeps_size = round % 5 == 4;
  check_preprocess(
      trials, frames, std::array{linear, nearest, linear, cubic, linear}[round % 5], given,
      picture_form(round, frames.format.count, keeps_size ? frames.format.height : draw(random, 5, size / 2),
                   keeps_size ? frames.format.width : 2 * draw(random, 4, size / 2)));
}

}  // namespace

TEST_CASE("preprocess takes every pixel format, memory, colour standard and fit",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(5);
  kernel_trials trials;
  for (std::size_t round = 0; const frame_kind kind : frame_kinds())
    check_format(trials.next_turn(), random, kind, round++, is_simulated() ? 12 : 24);
  // One kernel takes only lists of regions, and another only RGB within its frame.
  check_preprocess(trials.next_turn(), test_frames(random, {pixel_format::yuyv, 21, 9}),
                   resample_mode::linear, {}, regions_in::host, {{0, 0, 21, 9}, {3, 2, 8, 5}},
                   picture_form(0, 2, 12, 16));
  check_preprocess(trials.next_turn(), test_frames(random, {pixel_format::bgr, 41, 19}),
                   resample_mode::linear, {.antialias = true}, picture_form(1, 1, 7, 9));
  trials.check_every_kernel_ran();
}

TEST_CASE("packed chroma and 16-bit RGB become colours or luma in every kernel", "[kernels][long]") {
  std::mt19937 random = seeded(12);
  kernel_trials trials;
  for (const pixel_format pixels : {pixel_format::yuyv, pixel_format::uyvy, pixel_format::rgb48}) {
    const test_frames frames(random, {pixels, 46, 11, 2});
    check_preprocess(trials, frames, resample_mode::linear, {.order = channel_order::bgr},
                     picture_form(1, 2, 11, 46));
    check_preprocess(trials, frames, resample_mode::nearest, {}, picture_form(3, 2, 20, 9));
  }
}

TEST_CASE("every kind of frame meets every kind of call", "[.][kernels][thorough]") {
  std::mt19937 random = seeded(9);
  kernel_trials trials;
  for (const frame_kind kind : frame_kinds()) {
    for (std::size_t round = 0; round < 5; ++round) check_format(trials, random, kind, round + 5, 100);
  }
}

TEST_CASE("a frame over the application's planes is written and read row by row") {
  const tensor<u8, bfyx> memory(test_context(), {20});
  const frame source(test_context(), {pixel_format::i420, 2, 2},
                     {{memory.buffer(), 1, 5}, {memory.buffer(), 12}, {memory.buffer(), 16}});
  const std::vector<std::uint8_t> bytes{1, 2, 3, 4, 5, 6};
  source.write(bytes);
  CHECK(memory.read() ==
        std::vector<std::uint8_t>{0, 1, 2, 0, 0, 0, 3, 4, 0, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0});
  CHECK(source.read() == bytes);
}

TEST_CASE("a frame in images is written and read") {
  std::mt19937 random = seeded(10);
  const test_frames frames(random, {pixel_format::i420, 3, 1}, 1, memory_kind::fraction_images);
  const std::vector<std::uint8_t> bytes{1, 2, 3, 4, 5, 6, 7};
  frames.frame->write(bytes);
  CHECK(frames.download(2).values == std::vector<number>{6, 7});
  CHECK(frames.frame->read() == bytes);
}

TEST_CASE("Android's planes may share a buffer that ends with their last sample", "[oclgrind][long]") {
  // Luma of 4 by 2, and then V and U in turn.
  const std::vector<std::uint8_t> bytes{60, 90, 120, 150, 70, 100, 130, 160, 200, 90, 70, 180};
  const frame packed(test_context(), {pixel_format::nv21, 4, 2});
  packed.write(bytes);
  cl_mem memory = packed.planes().front().buffer();
  const frame android(test_context(), {pixel_format::i420, 4, 2},
                      {{memory, 0, 4, 0, 1}, {memory, 9, 4, 0, 2}, {memory, 8, 4, 0, 2}});
  const tensor<u8, byxf> wanted(test_context(), {1, 3, 2, 4}), found(test_context(), {1, 3, 2, 4});
  preprocess<nearest>(packed, wanted);
  preprocess<nearest>(android, found);
  CHECK(found.read() == wanted.read());
}

TEST_CASE("a frame names what is wrong with its planes") {
  const context& owner = test_context();
  const tensor<u8, bfyx> bytes(owner, {4096});
  cl_mem memory = bytes.buffer();
  const guarded_image image(host_tensor({1, 1, 2, 5}), data_type::u8, true);
  const auto refusal = [&](const frame_format& format, const std::vector<frame_plane>& planes) {
    try {
      return std::to_string(frame(owner, format, planes).planes().size());
    } catch (const invalid_request& refused) {
      return std::string(refused.what());
    }
  };
  using enum pixel_format;
  CHECK_THAT(refusal({nv12, 4, 4}, {{memory}, {memory, 4090}}),
             ContainsSubstring("plane 1: ") && ContainsSubstring("needs 4098 bytes"));
  CHECK_THAT(refusal({p010, 4, 4}, {{memory, 1}, {memory, 64}}), ContainsSubstring("must be even"));
  CHECK_THAT(refusal({nv12, 4, 4}, {{memory, 0, 0, 0, 2}, {memory, 64}}),
             ContainsSubstring("pixel stride of 2"));
  CHECK_THAT(refusal({i420, 4, 4}, {{memory}, {memory, 64, 0, 0, 2}, {memory, 96}}),
             ContainsSubstring("both have a stride"));
  CHECK_THAT(refusal({i420, 4, 4}, {{image.get()}, {memory}, {memory, 96}}),
             ContainsSubstring("all be images"));
  CHECK_THAT(refusal({grey, 9, 4}, {{image.get()}}), ContainsSubstring("image of 9x4, but it has 8x4"));
  CHECK_THAT(refusal({grey, 4, 4, 2}, {{image.get()}}), ContainsSubstring("one frame, not 2"));
  CHECK_THAT(refusal({grey, 4, 4}, {{image.get(), 0, 8}}), ContainsSubstring("no offset, pitch"));
  CHECK_THAT(refusal({rgba, 4, 4}, {{image.get()}}), ContainsSubstring("CL_RGBA or CL_BGRA"));
  CHECK_THAT(refusal({rgb, 4, 4}, {{image.get()}}), ContainsSubstring("no images of three samples"));

  const any_tensor plane = frame(owner, {grey, 4, 4}, image.get()).planes().front();
  const tensor<u8, byxf> same(owner, {1, 1, 4, 4});
  CHECK_THROWS_WITH(run(reorder(), plane, same), ContainsSubstring("lies in an image"));
  CHECK_THROWS_WITH(read_bytes(plane), ContainsSubstring("lies in an image"));
  CHECK_THROWS_WITH(run(reorder({}, add(plane)), same, tensor<u8, byxf>(owner, {1, 1, 4, 4})),
                    ContainsSubstring("lies in an image"));
  CHECK_THROWS_WITH(preprocess<linear>(frame(owner, {nv12, 8, 8}), plane),
                    ContainsSubstring("lies in an image"));
}
