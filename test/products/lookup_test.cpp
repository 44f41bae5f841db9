#include <tenslet/api/arrange.hpp>
#include <tenslet/api/lookup.hpp>

#include "products/checks.hpp"
#include "reference/lookup.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// With `has_lines`, one index serves each line along x.
void check_gather(std::mt19937& random, data_type type, data_type index_type, const layout& order,
                  std::size_t axis, bool has_lines, const std::vector<kernel_choice>& choices) {
  shape extents{draw(random, 1, 3), draw(random, 1, 6), draw(random, 1, 5), draw(random, 1, 40)};
  shape data_extents = extents, index_extents = extents;
  if (has_lines) index_extents[3] = 1;
  for (std::size_t other = 0; other < 3; ++other) {
    if (other != axis && draw(random, 0, 1) == 0) (other == 0 ? data_extents : index_extents)[other] = 1;
  }
  data_extents[axis] = draw(random, 1, 7);
  const host_tensor data = reference::random_tensor(random, type, data_extents, reference::infinity);
  host_tensor indices = reference::random_tensor(random, index_type, index_extents,
                                                 static_cast<number>(data_extents[axis] + 1));
  indices.values.front() = reference::range_of(index_type).lowest;
  indices.values.back() = index_type == data_type::i64 ? 0x1p32L : reference::range_of(index_type).highest;
  check_kernels(gather({.axis = static_cast<std::int64_t>(axis) - 4}),
                {scattered(random, type, order, data), scattered(random, index_type, bfyx{}, indices)},
                with_random_spacing(random, {type, order, extents}), choices,
                reference::gather(data, indices, axis, extents));
}

void check_grid_sample(std::mt19937& random, data_type type, const layout& order, resample_mode mode,
                       const grid_sample_parameters& given, const std::vector<kernel_choice>& choices) {
  shape extents{draw(random, 1, 2), draw(random, 1, 19)}, image_extents = extents, grid_extents{extents[0]};
  while (extents.size() < order.rank()) {
    image_extents.push_back(draw(random, 1, 6));
    // Some rows fill several vectors, and more than one item.
    const bool is_long = extents.size() + 1 == order.rank() && !is_simulated() && draw(random, 0, 2) == 0;
    extents.push_back(draw(random, 1, is_long ? 200 : 4));
    grid_extents.push_back(extents[extents.size() - 1]);
  }
  grid_extents.push_back(static_cast<std::int64_t>(order.rank() - 2));
  const host_tensor image = reference::random_tensor(
      random, type, image_extents, mode == resample_mode::nearest ? reference::infinity : 1);
  // Sixteenths give exact positions, ties among them.
  host_tensor grid(grid_extents);
  for (number& point : grid.values)
    point = static_cast<number>(draw(random, -16, 16) * draw(random, 1, 4)) / 16;
  // At most 16 taps, whose weights add up to less than 2 in size and are off by a few units in the last
  // place.
  const number error = mode == resample_mode::nearest ? 0 : (16 + 8) * 2 * 0x1p-24L;
  check_kernels(
      grid_sample(mode, given),
      {scattered(random, type, order, image), scattered(random, f32{}, planar_layout(order.rank()), grid)},
      with_random_spacing(random, {type, order, extents}), choices,
      reference::grid_sample(image, grid, extents, mode, given), error);
}

void check_pad(std::mt19937& random, data_type type, const layout& order, pad_mode mode, const char* kernel) {
  const shape extents{draw(random, 1, 2), draw(random, 2, 5), draw(random, 2, 3), draw(random, 2, 40)};
  pad_parameters given{.mode = mode};
  for (const std::int64_t most : {1, 2, is_simulated() ? 2 : 6, 6}) {
    given.begin.push_back(draw(random, most == 1 ? 0 : -1, most));
    given.end.push_back(draw(random, 0, most));
  }
  const host_tensor values = reference::random_tensor(random, type, extents, reference::infinity);
  const shape padded = output_shape(pad(given), extents);
  check_kernels(pad(given), {scattered(random, type, order, values)},
                with_random_spacing(random, {type, order, padded}), {{kernel}},
                reference::pad(values, given.begin, padded, mode));
}

int lookup_rounds() { return is_simulated() ? 1 : 12; }

}  // namespace

TEST_CASE("gather picks exactly, and gives 0 for an index out of range", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(5);
  for (int round = 0; round < lookup_rounds(); ++round) {
    check_gather(random, f16{}, i64{}, bfyx{}, 2, true, {{"gather_lines"}});
    check_gather(random, i64{}, i32{}, b_fs_yx_fsv4{}, 1, false, {{"gather_reference"}});
    check_gather(random, f32{}, i64{}, bfyx{}, 3, false, {{}});
  }
}

TEST_CASE("grid_sample agrees with the definition", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(6);
  for (int round = 0; round < lookup_rounds(); ++round) {
    check_grid_sample(random, f32{}, bfyx{}, resample_mode::linear, {.align_corners = true},
                      {{"grid_sample_features"}, {"grid_sample_points"}});
    check_grid_sample(random, i64{}, b_fs_yx_fsv4{}, resample_mode::nearest, {grid_padding::reflection},
                      {{"grid_sample_reference"}});
  }
}

TEST_CASE("grid_sample takes every mode with every padding", "[kernels][oclgrind][long]") {
  using enum grid_padding;
  std::mt19937 random = seeded(7);
  const std::vector<kernel_choice> both{{}, {"grid_sample_features"}};
  for (int round = 0; round < lookup_rounds(); ++round) {
    check_grid_sample(random, u8{}, byxf{}, resample_mode::nearest, {zeros}, both);
    check_grid_sample(random, f32{}, bfzyx{}, resample_mode::nearest, {border, true}, both);
    check_grid_sample(random, f16{}, byxf{}, resample_mode::linear, {border}, both);
    check_grid_sample(random, f32{}, bfzyx{}, resample_mode::linear, {reflection, true}, both);
    check_grid_sample(random, f32{}, bfyx{}, resample_mode::cubic, {zeros}, both);
    check_grid_sample(random, f32{}, bfyx{}, resample_mode::cubic, {border, true}, both);
    check_grid_sample(random, f32{}, bf8_xy16{}, resample_mode::cubic, {reflection}, {{}});
  }
}

TEST_CASE("grid_sample reads nothing for a point that is not finite, or for a tap of no weight") {
  constexpr float huge = std::numeric_limits<float>::infinity(),
                  unknown = std::numeric_limits<float>::quiet_NaN();
  const tensor<f32, bfyx> image(test_context(), {1, 1, 1, 2}), grid(test_context(), {1, 1, 4, 2}),
      samples(test_context(), {1, 1, 1, 4});
  image.write({5, huge});
  grid.write({-1, 0, unknown, 0, -huge, 0, 3e38F, 0});
  grid_sample<linear>(image, grid, samples, {.align_corners = true});
  CHECK(samples.read() == std::vector<float>{5, 0, 0, 0});
}

TEST_CASE("pad reflects, repeats and wraps as often as it must", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(8);
  for (int round = 0; round < lookup_rounds(); ++round) {
    check_pad(random, f32{}, bfyx{}, pad_mode::reflect, "pad_lines");
    check_pad(random, u8{}, byxf{}, pad_mode::edge, "pad_lines");
    check_pad(random, i64{}, b_fs_yx_fsv4{}, pad_mode::wrap, "pad_reference");
  }
}
