// Turns, boxes with float corners, and warps; and the way back through each.
#include <numeric>

#include <tenslet/api/warp.hpp>

#include "checks.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::array plain_modes{resample_mode::nearest, resample_mode::linear, resample_mode::cubic};

/// The three bits of `round` choose one of the eight orientations.
preprocess_parameters turned_by(std::size_t round) {
  return {.rotate = static_cast<int>(round % 4) * 90 - (round % 16 < 8 ? 0 : 360),
          .mirror = round % 8 >= 4,
          .fill = 114};
}

void check_turn(kernel_trials& trials, std::mt19937& random, frame_kind kind, std::size_t round,
                std::int64_t size) {
  const test_frames frames = any_frames(random, kind, size, size);
  preprocess_parameters given = turned_by(round);
  const bool transposes = round % 2 != 0;
  const std::int64_t count = frames.format.count, height = draw(random, size / 4, size),
                     width = draw(random, size / 4, size);
  const std::size_t form = round + round / 8;
  switch (round % 5) {
    case 0:
      return check_preprocess(
          trials, frames, resample_mode::linear, given,
          picture_form(form + 1, count, transposes ? frames.format.width : frames.format.height,
                       transposes ? frames.format.height : frames.format.width));
    case 1:
      given.fit = fit::letterbox, given.mean = 100;
      return check_preprocess(trials, frames, resample_mode::linear, given,
                              picture_form(form, count, height, width));
    case 2:
      given.crop = rectangle{-2, 3, 11, 40};
      return check_preprocess(trials, frames, round % 2 == 0 ? resample_mode::cubic : resample_mode::nearest,
                              given, picture_form(form, count, height, width));
    case 3:
      given.antialias = true, given.fit = fit::center_crop;
      return check_preprocess(trials, frames, resample_mode::linear, given,
                              picture_form(form, count, height / 2, width / 3));
    default:
      given.fit = fit::letterbox;
      check_preprocess(trials, frames, resample_mode::linear, given, regions_in::device,
                       {{1, 2, 7, 4}, {-3, 5, 9, 50}, {0, 0, 0, 0}}, picture_form(form, 3, height, width));
  }
}

/// The output's rows are long enough for several tiles. Unless the frames are regular, they start anywhere.
void check_same_size(kernel_trials& trials, std::mt19937& random, frame_kind kind, std::size_t round,
                     std::int64_t size) {
  const preprocess_parameters given = turned_by(round * 3 + 1);
  const bool transposes = given.rotate % 180 != 0, is_regular = round % 5 == 0;
  const test_frames frames = any_frames(random, kind, transposes ? size / 2 : 6 * size,
                                        transposes ? 3 * size : size / 4, is_regular);
  descriptor to = picture_form(std::array<std::size_t, 3>{1, 0, 3}[round % 3], frames.format.count,
                               transposes ? frames.format.width : frames.format.height,
                               transposes ? frames.format.height : frames.format.width);
  to.spacing.offset = is_regular ? 4 : draw(random, 0, 3);
  check_preprocess(trials, frames, resample_mode::linear, given, to);
}

/// The taps of a window share their chroma, unless a crop moves them by a pixel.
void check_halving(kernel_trials& trials, std::mt19937& random, frame_kind kind, std::size_t round,
                   std::int64_t size) {
  const test_frames frames = any_frames(random, kind, size, size, true);
  preprocess_parameters given = turned_by(round * 5);
  const auto width = static_cast<std::int32_t>(frames.format.width),
             height = static_cast<std::int32_t>(frames.format.height);
  const std::int32_t margin = round % 3 == 2 ? 2 : 0;
  if (margin != 0)
    given.crop = rectangle{static_cast<std::int32_t>(round % 2), 2, width - margin, height - margin};
  given.fit = fit::letterbox;
  const std::int64_t side = (std::max(width, height) - margin) / 2;
  check_preprocess(trials, frames, resample_mode::linear, given,
                   picture_form(round / 2, frames.format.count, side, side));
}

/// Each item of the output, at the positions to which its mapping takes the middles of its pixels.
/// `shows(item, index)` is false where the output is the fill value anyway.
template <class Shows>
reference::resampled through(const test_frames& frames, const preprocess_parameters& given,
                             resample_mode mode, const std::vector<box_mapping>& mappings,
                             const shape& extents, Shows shows) {
  const reference::coloured_frames colours{frames.format, frames.samples, given, extents[1]};
  const int taps = 1 << static_cast<int>(mode);
  double furthest = 0;
  host_tensor exact = reference::tabulated(extents, [&](const shape& index) {
    const image_point at = mappings[static_cast<std::size_t>(index[0])].point_in_frame(
        {static_cast<double>(index[3]) + 0.5, static_cast<double>(index[2]) + 0.5});
    furthest = std::max({furthest, std::abs(at.x), std::abs(at.y)});
    const number value = shows(index)
                             ? reference::interpolated(colours, index[0] * frames.format.count / extents[0],
                                                       index[1], taps, at.y - 0.5L, at.x - 0.5L)
                             : reference::entry_of(given.fill, index[1]);
    return colours.normalised(value, index[1]);
  });
  // A position is rounded eight times, on each of two axes. A value changes by up to 2 * 255 across a pixel.
  const number position_error =
      taps == 1 ? 0 : 8 * 0x1p-24L * (furthest + static_cast<number>(extents[2] + extents[3]));
  return {exact, 2 * reference::colour_error + 2 * 2 * 255 * position_error};
}

void check_warp(kernel_trials& trials, std::mt19937& random, frame_kind kind, std::size_t round,
                std::int64_t size) {
  const test_frames frames = any_frames(random, kind, size, size);
  const resample_mode mode = plain_modes[(round + 1) % 3];
  // Sixteenths keep every position exact, and have many ties.
  const auto entry = [&](int least, int most) {
    return static_cast<double>(draw(random, 16 * least, 16 * most)) / 16;
  };
  const bool has_perspective = mode != resample_mode::nearest && round % 2 == 0;
  std::vector<number> entries;
  std::vector<box_mapping> mappings;
  for (std::int64_t each = 0; each < 2 * frames.format.count; ++each) {
    warp_matrix matrix{{entry(-1, 1), 0.25 + entry(0, 1), entry(-3, 3)},
                       {-0.25 - entry(0, 1), 0, entry(0, 12)}};
    matrix.y[1] = matrix.x[0];
    if (has_perspective) matrix.divisor = {entry(0, 1) / 256, entry(0, 1) / 256, 1};
    for (const auto& row : {matrix.x, matrix.y}) entries.insert(entries.end(), row.begin(), row.end());
    if (has_perspective) entries.insert(entries.end(), matrix.divisor.begin(), matrix.divisor.end());
    mappings.push_back(mapping_of(matrix));
  }
  const descriptor to =
      picture_form(round, std::ssize(mappings), draw(random, size / 2, size), draw(random, size / 2, size));
  const preprocess_parameters given{.order = static_cast<channel_order>(round % 2),
                                    .mean = round % 4 == 0 ? operand(90) : operand{},
                                    .fill = 77};
  check_from_frames(
      trials, warp(mode, frames.format, {.order = given.order, .mean = given.mean, .fill = given.fill}),
      frames.frame->planes_and(list_of({frames.format.count, 2, has_perspective ? 3 : 2, 3}, entries)), to,
      through(frames, given, mode, mappings, to.extents, [](const shape&) { return true; }));
}

void check_boxes(kernel_trials& trials, std::mt19937& random, frame_kind kind, std::size_t round,
                 std::int64_t size) {
  const test_frames frames = any_frames(random, kind, size, size);
  preprocess_parameters given = round % 2 == 0 ? preprocess_parameters{.fill = 30} : turned_by(round / 2 + 1);
  given.fit = static_cast<fit>(round % 3);
  const resample_mode mode = plain_modes[round % 4 == 3 ? 2 : round % 8 == 2 ? 0 : 1];
  const descriptor to =
      picture_form(round / 2, 3 * frames.format.count, draw(random, 5, size), 2 * draw(random, 3, size / 2));
  // The last bit of the first edge keeps positions off ties.
  const auto edge = [&](std::int64_t least, std::int64_t most) {
    return static_cast<double>(draw(random, 64 * least, 64 * most)) / 64;
  };
  std::vector<number> rows;
  std::vector<box_mapping> mappings;
  std::vector<placement> placed;
  for (std::int64_t each = 0; each < to.extents[0]; ++each) {
    const double left = edge(-4, size / 2) + 0x1p-16, top = edge(-4, size / 2) + 0x1p-16;
    const box area{left, top, left + edge(1, size), top + edge(1, size)};
    rows.insert(rows.end(), {area.left, area.top, area.right, area.bottom, 0.9, 5, 77});
    mappings.push_back(mapping_of(area, given.fit, to.extents, given.rotate, given.mirror));
    const double height = area.bottom - top, width = area.right - left;
    const bool transposes = given.rotate % 180 != 0;
    placed.push_back(reference::fitted(given.fit, transposes ? width : height, transposes ? height : width,
                                       to.extents[2], to.extents[3]));
  }
  const auto is_placed = [&](const shape& index) {
    const auto& [begin, extents] = placed[static_cast<std::size_t>(index[0])];
    return index[2] >= begin[0] && index[2] < begin[0] + extents[0] && index[3] >= begin[1] &&
           index[3] < begin[1] + extents[1];
  };
  check_from_frames(trials, preprocess(mode, frames.format, given, {}, regions_on_device{}),
                    frames.frame->planes_and(list_of({frames.format.count, 1, 3, 7}, rows)), to,
                    through(frames, given, mode, mappings, to.extents, is_placed));
}

void check_kinds(decltype(check_turn) check, const std::vector<frame_kind>& kinds, std::size_t rounds,
                 std::int64_t size) {
  std::mt19937 random = seeded(11);
  kernel_trials trials;
  // Each pass starts one kind later, so that a kind meets both odd and even rounds.
  for (std::size_t round = 0; round < rounds; ++round)
    check(trials.next_turn(), random, kinds[(round + round / kinds.size()) % kinds.size()], round, size);
}

std::vector<frame_kind> yuv_kinds() {
  std::vector<frame_kind> kinds = frame_kinds();
  std::erase_if(kinds, [](const frame_kind& each) { return !detail::facts_of(each.pixels).is_yuv(); });
  return kinds;
}

std::vector<double> edges_of(const box& area) { return {area.left, area.top, area.right, area.bottom}; }

}  // namespace

TEST_CASE("a frame is turned and mirrored before it is fitted", "[kernels][oclgrind][long]") {
  check_kinds(check_turn, some_kinds(0, 3), 8, is_simulated() ? 16 : 150);
}

TEST_CASE("a frame that keeps its size is converted and turned", "[kernels][oclgrind][long]") {
  check_kinds(check_same_size, some_kinds(1, 3), 8, is_simulated() ? 16 : 140);
}

TEST_CASE("a frame may have one row or one column", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(16);
  kernel_trials trials;
  check_preprocess(trials, test_frames(random, {pixel_format::bgr, 5, 1}), resample_mode::nearest, {},
                   picture_form(1, 1, 1, 5));
  check_preprocess(trials.next_turn(), test_frames(random, {pixel_format::bgr, 1, 6}), resample_mode::nearest,
                   {.rotate = 90}, picture_form(1, 1, 1, 6));
}

TEST_CASE("turned YUV has the bytes of OpenCV's integer formula", "[kernels][long]") {
  constexpr std::int64_t side = 256;
  std::mt19937 random = seeded(17);
  const test_frames frames(random, {pixel_format::nv12, side, side});
  const descriptor to = picture_form(1, 1, side, side);
  const host_tensor wanted = reference::tabulated(to.extents, [&](const shape& at) {
    constexpr std::array<std::array<number, 2>, 3> tints{{{0, 1673527}, {-409993, -852492}, {2116026, 0}}};
    const auto [of_u, of_v] = tints[static_cast<std::size_t>(at[1])];
    const std::int64_t y = side - 1 - at[2], x = side - 1 - at[3];
    const number sum = 1220542 * std::max<number>(frames.samples[0][{0, 0, y, x}] - 16, 0) +
                       of_u * (frames.samples[1][{0, 0, y / 2, x / 2}] - 128) +
                       of_v * (frames.samples[1][{0, 1, y / 2, x / 2}] - 128);
    return std::clamp<number>(std::floor(sum / 0x1p20L + 0.5L), 0, 255);
  });
  const auto turning = preprocess<like::opencv_nearest>(frames.format, {.rotate = 180});
  kernel_trials().for_each(turning, frames.descriptors(), {to}, [&](const prepared& call) {
    const guarded_tensor output(to);
    call(frames.planes, output.tensor());
    const host_tensor found = output.download();
    check_stored(found, wanted, to.type, 1);
    // A float has too few digits to tell a few sums in 100,000 from a half. Decimal factors miss one in
    // 1,000.
    const auto unequal = std::transform_reduce(found.values.begin(), found.values.end(),
                                               wanted.values.begin(), 0, std::plus(), std::not_equal_to());
    CHECK(unequal <= 20);
  });
}

TEST_CASE("YUV is halved", "[kernels][oclgrind][long]") {
  check_kinds(check_halving, yuv_kinds(), is_simulated() ? 10 : 6, is_simulated() ? 16 : 150);
}

TEST_CASE("an epilogue's tensor is read only where a converted frame has pixels",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(15);
  const test_frames frames(random, {pixel_format::nv12, 7, 5});
  const descriptor to = picture_form(4, 1, 5, 7);
  const host_tensor added = reference::random_tensor(random, to.type, to.extents, 1);
  reference::resampled wanted = reference::preprocess(resample_mode::linear, frames.format, frames.samples,
                                                      {}, {{0, 0, 7, 5}}, to.extents);
  for (std::size_t each = 0; each < added.values.size(); ++each)
    wanted.exact.values[each] += added.values[each];
  kernel_trials trials;
  check_from_frames(trials, preprocess<linear>(frames.format, {}, add(guarded_tensor(to, added).tensor())),
                    frames.planes, to, wanted);
}

TEST_CASE("a box with float corners gives what its mapping's warp gives", "[kernels][oclgrind][long]") {
  check_kinds(check_boxes, some_kinds(0, 4), 4, is_simulated() ? 12 : 80);
}

TEST_CASE("Pillow's nearest settles the ties in a box by its running sum", "[long]") {
  constexpr std::int64_t side = 56;
  std::vector<std::uint8_t> ramp(256), wanted;
  std::iota(ramp.begin(), ramp.end(), std::uint8_t{0});
  const frame source(test_context(), {pixel_format::grey, 256, 1});
  source.write(ramp);
  std::vector<box> boxes;
  for (const double left : {0.0, 0.5, 3.0, 100.25}) {
    for (int width = 1; width < 150; ++width) {
      boxes.push_back({left, 0, left + width, 1});
      const double ratio = static_cast<double>(width) / side;
      double sum = left + ratio / 2;
      for (int each = 0; each < side; ++each, sum += ratio) wanted.push_back(static_cast<std::uint8_t>(sum));
    }
  }
  const tensor<u8, bfyx> output(test_context(), {std::ssize(boxes), 1, 1, side});
  preprocess<like::pillow_nearest>(source, boxes, output);
  CHECK(output.read() == wanted);
}

TEST_CASE("a warp takes affine and perspective matrices", "[kernels][oclgrind][long]") {
  check_kinds(check_warp, some_kinds(3, 3), 6, is_simulated() ? 12 : 80);
}

TEST_CASE("every kind of frame meets turns, boxes and warps", "[.][kernels][thorough]") {
  for (const auto check : {check_turn, check_same_size, check_halving, check_boxes, check_warp})
    check_kinds(check, frame_kinds(), 45, 150);
}

TEST_CASE("every kernel mirrors by its windows", "[.][kernels][thorough]") {
  std::mt19937 random = seeded(14);
  kernel_trials trials;
  for (const pixel_format pixels : {pixel_format::nv12, pixel_format::bgr, pixel_format::yuyv}) {
    const test_frames frames(random, {pixels, 180, 44}, 4);
    const preprocess_parameters plain{.mirror = true, .fit = fit::letterbox};
    check_preprocess(trials, frames, resample_mode::nearest, plain, picture_form(1, 1, 50, 131));
    check_preprocess(trials, frames, resample_mode::linear, plain, picture_form(0, 1, 60, 260));
    check_preprocess(trials, frames, resample_mode::linear, {.mirror = true, .antialias = true},
                     picture_form(1, 1, 17, 37));
  }
}

TEST_CASE("the mapping goes back through a turn") {
  const frame source(test_context(), {pixel_format::grey, 3, 2});
  source.write(std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6});
  const tensor<u8, bfyx> output(test_context(), {1, 1, 3, 4});
  const box_mapping back = preprocess<nearest>(source, output, {.rotate = 90, .fit = fit::letterbox});
  CHECK(output.read() == std::vector<std::uint8_t>{0, 4, 1, 0, 0, 5, 2, 0, 0, 6, 3, 0});
  CHECK(edges_of(back.to_frame({1, 2, 2, 3})) == std::vector<double>{2, 1, 3, 2});
  CHECK(edges_of(back.to_frame({1, 0, 3, 3})) == std::vector<double>{0, 0, 3, 2});
}

TEST_CASE("lists on the host give what they give on the device", "[long]") {
  const frame source(test_context(), {pixel_format::grey, 4, 1, 2});
  source.write(std::vector<std::uint8_t>{0, 10, 20, 30, 100, 110, 120, 130});
  const tensor<f32, bfyx> output(test_context(), {2, 1, 1, 2});
  const std::vector<float> wanted{5, 15, 112.5, 122.5};
  const auto from_boxes =
      preprocess<linear>(source, std::vector<box>{{0.5, 0, 2.5, 1}, {1.25, 0, 3.25, 1}}, output);
  CHECK(output.read() == wanted);
  output.write({0, 0, 0, 0});
  const auto from_matrices =
      warp<linear>(source, {{{1, 0, 0.5}, {0, 1, 0}}, {{2, 0, 2.5}, {0, 2, 0}, {0, 0, 2}}}, output);
  CHECK(output.read() == wanted);
  for (const auto& mappings : {from_boxes, from_matrices})
    CHECK(edges_of(mappings[1].to_frame({0, 0, 2, 1})) == std::vector<double>{1.25, 0, 3.25, 1});
}

TEST_CASE("boxes and matrices on the device that make no sense give the fill value",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(12);
  const test_frames frames(random, {pixel_format::nv12, 6, 5});
  constexpr number nan = reference::not_a_number, huge = 3e38L, endless = reference::infinity;
  const descriptor to{f32{}, bfyx{}, {8, 3, 3, 4}};
  const reference::resampled filled{reference::tabulated(to.extents, [](const shape&) { return 9; }), 0};
  const any_tensor boxes =
      list_of({1, 1, 8, 4}, {0,        0, 0,       0, 3, 0, 1,    4, nan, 0, 4,         4, 0, 0, 4, nan,
                             -endless, 0, endless, 4, 0, 0, huge, 4, 1,   1, 1 + 1e-6L, 4, 0, 0, 4, 65537});
  const any_tensor matrices = list_of(
      {1, 8, 3, 3},
      {0,    0,    0,       0,    0,    0, 0, 0, 0,  // Zeros.
       0,    0,    1,       0,    0,    1, 0, 0, 1,  // One pixel of the frame.
       0.3L, 0.7L, 1,       0.9L, 2.1L, 0, 0, 0, 1,  // A line, as far as floats can tell.
       1,    0,    0,       0,    1,    0, 1, 1, 0,  // Likewise.
       nan,  0,    0,       0,    1,    0, 0, 0, 1, 1,    0,    0,    0,     1,    0,    0, 0, endless,
       1,    0,    endless, 0,    1,    0, 0, 0, 1, huge, huge, huge, -huge, huge, huge, 0, 0, 1});
  kernel_trials trials;
  check_from_frames(trials, preprocess<linear>(frames.format, {.fill = 9}, {}, regions_on_device{}),
                    frames.frame->planes_and(boxes), to, filled);
  check_from_frames(trials, warp<linear>(frames.format, {.fill = 9}), frames.frame->planes_and(matrices), to,
                    filled);
}

TEST_CASE("turns, boxes and warps name what is wrong") {
  const frame source(test_context(), {pixel_format::nv12, 8, 8, 2});
  const tensor<f32, bfyx> output(test_context(), {2, 3, 4, 4});
  const double nan = std::nan("");
  CHECK_THROWS_WITH(preprocess<linear>(source, output, {.rotate = 45}),
                    ContainsSubstring("multiple of 90 degrees, not by 45"));
  CHECK_THROWS_WITH(preprocess<linear>(source, std::vector<box>{{}, {0, 0, nan, 1}}, output),
                    ContainsSubstring("NaN"));
  CHECK_THROWS_WITH(preprocess<linear>(source, std::vector<box>{{}, {2, 0, 1, 1}}, output),
                    ContainsSubstring("negative side"));
  CHECK_THROWS_WITH(preprocess<linear>(source, std::vector<box>(3), output),
                    ContainsSubstring("equally among 2 frames"));
  CHECK_THROWS_WITH(preprocess<bilinear_interp>(source, std::vector<box>(2), output),
                    ContainsSubstring("half_pixel"));
  CHECK_THROWS_WITH(preprocess<linear>(source, tensor<f16, bfyx>(test_context(), {2, 1, 1, 4}), output),
                    ContainsSubstring("must be f32"));
  CHECK_THROWS_WITH(warp<linear>(source, {{}, {{1, 2, 0}, {2, 4, 0}}}, output),
                    ContainsSubstring("matrix 1 is singular"));
  CHECK_THROWS_WITH(warp<linear>(source, {{{nan, 0, 0}}, {}}, output),
                    ContainsSubstring("matrix 0 has an entry that is NaN"));
  CHECK_THROWS_WITH(warp<linear>(source, std::vector<warp_matrix>(4), output),
                    ContainsSubstring("there are 4 matrices"));
  CHECK_THROWS_WITH(warp(resample_mode::area, source, std::vector<warp_matrix>(2), output),
                    ContainsSubstring("nearest, linear or cubic"));
  CHECK_THROWS_WITH(warp<linear>(source, tensor<f32, bfyx>(test_context(), {2, 1, 1, 6}), output),
                    ContainsSubstring("2 or 3, 3}"));
  CHECK(output.read() == std::vector<float>(96));
}
