// A small problem for each operator, with the formula that its result must follow.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include <tenslet/tenslet.hpp>

namespace info {

using namespace tenslet;

/// A tensor's element at a feature, a row and a column.
using formula = std::function<float(int, int, int)>;

constexpr int height = 24, width = 40;

/// What every input holds: whole numbers below 16, so that most results are exact in every type.
inline float sample(int f, int y, int x) {
  return static_cast<float>((f * 7 + y * 3 + x * 5 + x * y / 3) % 16);
}

inline float padded_sample(int f, int y, int x) {
  return y < 0 || y >= height || x < 0 || x >= width ? 0 : sample(f, y, x);
}

inline float weight(int to, int from, int y, int x) {
  return static_cast<float>((to + 2 * from + y * 3 + x) % 3 - 1);
}

/// Combines `term(y, x)` over a window.
template <class Combine = std::plus<float>>
float over(int rows, int columns, const std::function<float(int, int)>& term, Combine combine = {}) {
  float whole = 0;
  for (int each = 0; each < rows * columns; ++each)
    whole = combine(whole, term(each / columns, each % columns));
  return whole;
}

inline float greater(float one, float other) { return std::max(one, other); }

/// The image's height and width doubled by linear interpolation.
inline float doubled(int f, int y, int x) {
  return over(2, 2, [&](int down, int across) {
    const int row = std::clamp(y / 2 + down * (y % 2 * 2 - 1), 0, height - 1);
    const int column = std::clamp(x / 2 + across * (x % 2 * 2 - 1), 0, width - 1);
    return (down == 0 ? 0.75F : 0.25F) * (across == 0 ? 0.75F : 0.25F) * sample(f, row, column);
  });
}

struct check {
  template <class Operation>
  check(std::string title, const Operation& what, std::vector<descriptor> from, const descriptor& to,
        formula result, float allowed = 0)
      : name(std::move(title)),
        inputs(std::move(from)),
        output(to),
        expected(std::move(result)),
        error(allowed) {
    build = [what, inputs = inputs, to](const context& device) {
      return prepare(device, what, inputs, {to});
    };
  }

  std::string name;
  std::vector<descriptor> inputs;
  descriptor output;
  formula expected;
  float error;
  std::function<prepared(const context&)> build;
};

inline descriptor image(data_type type, const layout& order, int features = 16, int rows = height,
                        int columns = width) {
  return {type, order, {1, features, rows, columns}};
}

inline tensor<f16, bfyx> weights(const context& device, int inputs) {
  std::vector<float16> values(static_cast<std::size_t>(16 * inputs * 9));
  for (int each = 0; float16 & value : values) {
    value = float16(weight(each / 9 / inputs, each / 9 % inputs, each / 3 % 3, each % 3));
    ++each;
  }
  tensor<f16, bfyx> made(device, {16, inputs, 3, 3});
  made.write(values);
  return made;
}

inline std::vector<check> streaming_checks() {
  const descriptor planes = image(f32(), bfyx()), photo = image(u8(), byxf(), 3);
  const frame_format camera{pixel_format::bgr, width, height};
  return {{"convert",
           convert<saturate>({.shift_left = 4}),
           {planes},
           image(i8(), bfyx()),
           [](int f, int y, int x) { return std::min(sample(f, y, x) * 16, 127.0F); }},
          {"reorder",
           reorder({.mean = 8, .scale = 0.5}, relu()),
           {planes},
           image(f16(), b_fs_yx_fsv16()),
           [](int f, int y, int x) { return std::max(sample(f, y, x) - 8, 0.0F) / 2; }},
          {"permute",
           permute({1, 0}),
           {image(u8(), bfyx(), 3, 23, 37)},
           image(u8(), bfyx(), 3, 37, 23),
           [](int f, int y, int x) { return sample(f, x, y); }},
          {"resample, nearest",
           resample<nearest>(),
           {image(f16(), bfyx())},
           image(f16(), bfyx(), 16, 2 * height, 2 * width),
           [](int f, int y, int x) { return sample(f, y / 2, x / 2); }},
          {"resample, linear",
           resample<linear>(),
           {planes},
           image(f32(), bfyx(), 16, 2 * height, 2 * width),
           doubled},
          {"resample, area",
           resample<area>(),
           {photo},
           image(f32(), byxf(), 3, height / 4, width / 4),
           [](int f, int y, int x) {
             return over(4, 4,
                         [&](int down, int across) { return sample(f, 4 * y + down, 4 * x + across); }) /
                    16;
           }},
          {"preprocess", preprocess<linear>(camera), packed_planes(camera),
           image(f16(), bfyx(), 3, 2 * height, 2 * width),
           [](int f, int y, int x) { return doubled(2 - f, y, x); }},
          {"pool, maximum",
           pool<maximum>({{3, 3}, {2, 2}, {1, 1}, {1, 1}}),
           {image(f16(), byxf())},
           image(f16(), byxf(), 16, height / 2, width / 2),
           [](int f, int y, int x) {
             return over(
                 3, 3,
                 [&](int down, int across) { return padded_sample(f, 2 * y + down - 1, 2 * x + across - 1); },
                 greater);
           }},
          {"pool, average",
           pool<average>({{8, 8}, {1, 1}}),
           {planes},
           image(f32(), bfyx(), 16, height - 7, width - 7),
           [](int f, int y, int x) {
             return over(8, 8, [&](int down, int across) { return sample(f, y + down, x + across); }) / 64;
           }},
          // The sum is exact; the quotient, below 16, is within one rounding on each side.
          {"pool, global",
           pool<average>({.global = true}),
           {planes},
           image(f32(), bfyx(), 16, 1, 1),
           [](int f, int, int) {
             return over(height, width, [&](int y, int x) { return sample(f, y, x); }) / (height * width);
           },
           0x1p-19F}};
}

inline std::vector<check> product_checks() {
  const descriptor heads = image(f16(), bfyx(), 2);
  const auto dot = [](int f, int one, int other) {
    return over(1, width, [&](int, int x) { return sample(f, one, x) * sample(f, other, x); });
  };
  const auto attended = [=](int f, int y, int x) {
    const auto share = [&](int key, int) { return std::exp(dot(f, y, key) / 1024); };
    return over(height, 1, [&](int key, int) { return share(key, 0) * sample(f, key, x); }) /
           over(height, 1, share);
  };
  // Weights that are rounded to 11 bits move a mean of values below 16 by less than 2^-6.
  return {{"matmul",
           matmul({.transpose_right = true}),
           {heads, heads},
           image(f32(), bfyx(), 2, height, height),
           dot},
          {"attention",
           attention({.scale = 0x1p-10F}),
           {heads, heads, heads},
           image(f32(), bfyx(), 2),
           attended,
           0x1p-6F},
          {"gather",
           gather({.axis = 3}),
           {heads, image(i32(), bfyx(), 2)},
           heads,
           [](int f, int y, int x) { return sample(f, y, static_cast<int>(sample(f, y, x))); }},
          // A coordinate of 0 is the middle pixel, and any larger one the last.
          {"grid_sample",
           grid_sample<linear>({grid_padding::border, true}),
           {image(f16(), bfyx(), 2, 3, 3), image(f32(), bfyx(), height, width, 2)},
           heads,
           [](int f, int y, int x) {
             return sample(f, sample(y, x, 1) == 0 ? 1 : 2, sample(y, x, 0) == 0 ? 1 : 2);
           }}};
}

inline std::vector<check> network_checks(const context& device) {
  const descriptor pixels = image(f16(), byxf()), planes = image(f32(), bfyx());
  const convolution_parameters same{.pad_begin = {1, 1}, .pad_end = {1, 1}},
      grouped{.pad_begin = {1, 1}, .pad_end = {1, 1}, .groups = 16};
  const auto convolved = [](bool inverse) {
    return [=](int f, int y, int x) {
      return over(16, 9, [&](int from, int tap) {
        const int down = tap / 3, across = tap % 3;
        return inverse ? weight(from, f, down, across) * padded_sample(from, y + 1 - down, x + 1 - across)
                       : weight(f, from, down, across) * padded_sample(from, y - 1 + down, x - 1 + across);
      });
    };
  };
  return {
      {"convolve", convolve(weights(device, 16), same), {pixels}, pixels, convolved(false)},
      {"convolve, depthwise",
       convolve(weights(device, 1), grouped),
       {pixels},
       pixels,
       [](int f, int y, int x) {
         return over(3, 3, [&](int down, int across) {
           return weight(f, 0, down, across) * padded_sample(f, y - 1 + down, x - 1 + across);
         });
       }},
      {"deconvolve", deconvolve(weights(device, 16), same), {pixels}, pixels, convolved(true)},
      {"concat",
       concat(),
       {planes, planes},
       image(f32(), bfyx(), 32),
       [](int f, int y, int x) { return sample(f % 16, y, x); }},
      {"crop",
       crop({.begin = {0, 0, 1, 2}}),
       {planes},
       image(f32(), bfyx(), 16, height - 1, width - 2),
       [](int f, int y, int x) { return sample(f, y + 1, x + 2); }},
      {"pad",
       pad({.begin = {0, 0, 1, 2}}),
       {planes},
       image(f32(), bfyx(), 16, height + 1, width + 2),
       [](int f, int y, int x) { return padded_sample(f, y - 1, x - 2); }},
      {"reshape",
       reshape({1, 8, 2 * height, width}),
       {planes},
       image(f32(), bfyx(), 8, 2 * height),
       [](int f, int y, int x) { return sample(2 * f + y / height, y % height, x); }},
      {"elementwise",
       elementwise(binary::product),
       {planes, planes},
       planes,
       [](int f, int y, int x) { return sample(f, y, x) * sample(f, y, x); }},
      {"comparison",
       elementwise(binary::less),
       {planes, image(f32(), bfyx(), 16, 1, 1)},
       image(boolean(), bfyx()),
       [](int f, int y, int x) { return sample(f, y, x) < sample(f, 0, 0) ? 1.F : 0.F; }},
      {"reduce",
       reduce<reduction::sum>({.axes = {2, 3}}),
       {planes},
       image(f32(), bfyx(), 16, 1, 1),
       [](int f, int, int) { return over(height, width, [&](int y, int x) { return sample(f, y, x); }); }},
      // Results are below 1, and go through a few dozen roundings.
      {"softmax",
       softmax(),
       {planes},
       planes,
       [](int f, int y, int x) {
         return std::exp(sample(f, y, x)) /
                over(16, 1, [&](int other, int) { return std::exp(sample(other, y, x)); });
       },
       0x1p-18F}};
}

}  // namespace info
