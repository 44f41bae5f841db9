#include <tenslet/api/convolution.hpp>

#include "reference/convolution.hpp"
#include "support/properties.hpp"

using namespace tenslet;
using namespace support;

namespace winograd {

/// The bound of docs/convolution.md: each output's own, with room for the bias.
host_tensor error_bounds(const host_tensor& values, const host_tensor& weights, const shape& extents,
                         const shape& pads) {
  host_tensor sizes = values, spread = weights;
  reference::for_each_index(values.extents,
                            [&](const shape& index) { sizes[index] = std::abs(values[index]); });
  reference::for_each_index(weights.extents, [&](const shape& index) {
    spread[index] = 0;
    for (std::int64_t tap = 0; tap < 9; ++tap)
      spread[index] += std::abs(weights[{index[0], index[1], tap / 3, tap % 3}]);
  });
  auto [bounds, unused] = reference::convolve(sizes, spread, extents, {false, {1, 1}, {1, 1}, pads, 1, 0});
  reference::for_each_index(extents, [&, &each = bounds](const shape& index) {
    each[index] = static_cast<number>(values.extents[1] + 12) * 0x1p-22L * (each[index] + 1);
  });
  return bounds;
}

/// The inputs span 24 powers of two, so one bound for all outputs would hide most errors.
void check_problem(std::mt19937& random, const descriptor& from, std::int64_t features,
                   const layout& to_layout, const kernel_choice& choice) {
  host_tensor values = reference::random_tensor(random, f32(), from.extents, 1);
  reference::for_each_index(from.extents, [&](const shape& index) {
    values[index] = std::ldexp(values[index], static_cast<int>(3 * (index[3] % 9)));
  });
  const shape weight_extents{features, from.extents[1], 3, 3}, pads{draw(random, -1, 2), draw(random, 0, 2)};
  const host_tensor weights = reference::random_tensor(random, f32(), weight_extents, 1),
                    bias = reference::random_tensor(random, f32(), {1, features, 1, 1}, 1);
  const guarded_tensor input(from, values), weights_tensor({f32(), bfyx(), weight_extents}, weights),
      bias_tensor({f32(), bfyx(), bias.extents}, bias);
  const auto layer =
      convolve(weights_tensor.tensor(),
               {.pad_begin = pads, .pad_end = {1, draw(random, 0, 2)}, .bias = bias_tensor.tensor()}, relu());
  const descriptor to{f32(), to_layout, output_shape(layer, from.extents)};
  const guarded_tensor output(to);
  prepare_with(choice, layer, {from}, {to})(input.tensor(), output.tensor());

  const host_tensor found = output.download(), bounds = error_bounds(values, weights, to.extents, pads);
  const auto [exact, unused] =
      reference::convolve(values, weights, to.extents, {false, {1, 1}, {1, 1}, pads, 1, 0});
  std::int64_t wrong = 0;
  reference::for_each_index(to.extents, [&, &sums = exact](const shape& index) {
    wrong += std::abs(found[index] - std::max<number>(sums[index] + bias[index], 0)) <= bounds[index] ? 0 : 1;
  });
  CHECK(wrong == 0);
}

TEST_CASE("Winograd's kernel keeps its bound", "[kernels][oclgrind][long]") {
  // Of Oclgrind's two devices, only the larger has such groups.
  if (is_simulated() && test_context().device().info.maximum_group_size < 256) return;
  std::mt19937 random = seeded(7);
  check_problem(random, {f32(), byxf(), {2, 11, 7, 10}}, 37, b_fs_yx_fsv16(), {"convolution_winograd", 1});
}

// Small whole numbers make every finite sum exact.
TEST_CASE("Winograd's kernel gives infinities and NaN where the direct sum does",
          "[kernels][oclgrind][long]") {
  if (is_simulated() && test_context().device().info.maximum_group_size < 256) return;
  const int variant = GENERATE(1, 2);
  if (is_simulated() && variant == 2) return;  // The wider tile needs more local memory.
  std::mt19937 random = seeded(9);
  const descriptor from{f32(), byxf(), {2, 3, 7, 9}}, to{f32(), byxf(), {2, 37, 7, 9}};
  const host_tensor weights = reference::random_tensor(random, i8(), {37, 3, 3, 3}, 4);
  host_tensor values = reference::random_tensor(random, i8(), from.extents, 4);
  values[{0, 0, 0, 0}] = values[{0, 2, 4, 4}] = std::numeric_limits<number>::infinity();
  values[{0, 1, 4, 5}] = values[{1, 1, 6, 8}] = -std::numeric_limits<number>::infinity();
  values[{1, 0, 2, 3}] = std::numeric_limits<number>::quiet_NaN();
  const guarded_tensor input(from, values), taps({f32(), yxfb(), weights.extents}, weights), output(to);
  const auto layer = convolve(taps.tensor(), {.auto_pad = auto_pad::same_upper, .bias = 5.0F}, negative());
  prepare_with({"convolution_winograd", variant}, layer, {from}, {to})(input.tensor(), output.tensor());

  const host_tensor found = output.download();
  const auto [exact, unused] =
      reference::convolve(values, weights, to.extents, {false, {1, 1}, {1, 1}, {1, 1}, 1, 0});
  const auto agrees = [](number result, number sum) {
    return std::isnan(sum) ? std::isnan(result) : result == -(sum + 5);
  };
  CHECK(std::ranges::count_if(exact.values, [](number sum) { return std::isinf(sum); }) > 100);
  CHECK(std::ranges::equal(found.values, exact.values, agrees));
}

TEST_CASE("Winograd's kernel takes any sizes and layouts, in both tiles", "[.][thorough]") {
  std::mt19937 random = seeded(8);
  for (int round = 0; round < 16; ++round) {
    const layout from = round % 8 < 4 ? byxf::value : b_fs_yx_fsv16::value;
    const shape extents{draw(random, 1, 3), draw(random, 1, 70), draw(random, 4, 15), draw(random, 3, 15)};
    check_problem(random, with_random_spacing(random, {f32(), from, extents}), round % 4 < 2 ? 96 : 67,
                  byxf(), {"convolution_winograd", 1 + round % 2});
  }
}

}  // namespace winograd
