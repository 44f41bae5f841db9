// Built with -ffast-math, as an application might be. Each check is one that the flag would break if it
// reached tenslet's code: by dropping tests for infinity and NaN, by regrouping, or by flushing subnormal
// numbers.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <tenslet/tenslet.hpp>
#include <vector>

using namespace tenslet;

namespace {

int failures = 0;

void expect(bool holds, const char* claim) {
  if (holds) return;
  std::printf("not true: %s\n", claim);
  ++failures;
}

template <class Call>
bool is_refused(Call call) {
  try {
    call();
  } catch (const invalid_request&) {
    return true;
  }
  return false;
}

/// The compiler cannot see the value, so it cannot assume it finite.
float from_bits(std::uint32_t bits) {
  const volatile std::uint32_t hidden = bits;
  return std::bit_cast<float>(std::uint32_t{hidden});
}

}  // namespace

// The linker may prefer an application's copies of inline functions to the library's.
bool (*own_is_nan)(double) = std::isnan;
bool (*own_is_finite)(float) = std::isfinite;
bool (*own_is_normal)(float) = std::isnormal;

int main() {
  const float infinity = from_bits(0x7f800000), not_a_number = from_bits(0x7fc00000), tiny = from_bits(1000);
  const context device;

  expect(is_refused([&] { quantize(infinity); }), "an infinite scale is refused");
  expect(!is_refused([&] { quantize(tiny); }), "a subnormal scale is not zero");
  expect(is_refused([&] {
           preprocess<linear>(frame_format{.width = 2, .height = 2}, {.standard_deviation = not_a_number});
         }),
         "a deviation of NaN is refused");
  expect(is_refused([&] {
           output_shape(resample<linear>({.scales = {not_a_number}}), {1, 1, 1, 4});
         }),
         "a scale of NaN is refused");

  std::vector<std::int32_t> positions(100);
  std::iota(positions.begin(), positions.end(), 0);
  const tensor<i32, bfyx> row(device, {100}), picked(device, {6});
  row.write(positions);
  resample<like::opencv_nearest>(row, picked);
  expect(picked.read() == std::vector{0, 16, 33, 50, 66, 83}, "opencv_nearest picks OpenCV's pixels");

  const tensor<i32, bfyx> padded(device, {7});
  pad(picked, padded, {.end = {0, 0, 0, 1}, .value = not_a_number});
  expect(padded.read().back() == 0, "NaN pads integers with 0");

  const tensor<f32, bfyx> sums(device, {6});
  reorder(picked, sums, add(tiny));
  expect(!device.device().info.subnormals || std::bit_cast<std::uint32_t>(sums.read()[0]) == 1000,
         "a subnormal operand arrives");
  return failures;
}
