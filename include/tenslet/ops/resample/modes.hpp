// The ways to resample: tenslet's own modes, and presets that give what a framework gives.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <string_view>

#include <tenslet/config.hpp>

namespace tenslet {

/// A mode or a preset of `resample` and `preprocess`, as a run-time value. Each also has a tag of the same
/// name, such as `linear` or `like::opencv_linear`.
enum class resample_mode {
  nearest,              ///< The nearest pixel, picked in exact arithmetic.
  linear,               ///< Linear interpolation: a triangle of radius 1.
  cubic,                ///< Keys' cubic filter, of radius 2. It overshoots at edges.
  bilinear_interp,      ///< Linear interpolation that aligns corners by default.
  caffe_bilinear,       ///< Linear interpolation that always drops the taps outside the input.
  area,                 ///< Each input pixel weighs by its overlap with the output pixel.
  lanczos,              ///< Lanczos' filter with three lobes, always widened when shrinking.
  opencv_nearest,       ///< OpenCV's `resize` with `INTER_NEAREST`.
  opencv_linear,        ///< OpenCV's `resize` with `INTER_LINEAR`.
  opencv_cubic,         ///< OpenCV's `resize` with `INTER_CUBIC`.
  opencv_area,          ///< OpenCV's `resize` with `INTER_AREA`.
  pillow_nearest,       ///< Pillow's `Image.resize` with `NEAREST`.
  pillow_bilinear,      ///< Pillow's `Image.resize` with `BILINEAR`, up to version 12.
  pillow_bicubic,       ///< Pillow's `Image.resize` with `BICUBIC`, up to version 12.
  pillow_lanczos,       ///< Pillow's `Image.resize` with `LANCZOS`, up to version 12.
  torch_nearest,        ///< PyTorch's `interpolate` in the mode "nearest".
  torch_nearest_exact,  ///< PyTorch's `interpolate` in the mode "nearest-exact".
  torch_bilinear,       ///< PyTorch's `interpolate` in the mode "bilinear".
  torch_bicubic,        ///< PyTorch's `interpolate` in the mode "bicubic".
  pillow13_bilinear,    ///< Pillow's `BILINEAR` from version 13 on, which gives other bytes for tall images.
  pillow13_bicubic,     ///< Pillow's `BICUBIC` from version 13 on, which gives other bytes for tall images.
  pillow13_lanczos,     ///< Pillow's `LANCZOS` from version 13 on, which gives other bytes for tall images.
};

/// Where output position o lies in the input. I and O are the extents of the input and the output. The ratio
/// r is 1 / scale if a scale is given, and otherwise I / O.
enum class coordinates {
  half_pixel,            ///< (o + 0.5) r - 0.5
  half_pixel_symmetric,  ///< As half_pixel, but centred where I * scale is not whole.
  pytorch_half_pixel,    ///< As half_pixel, but 0 where O is 1.
  asymmetric,            ///< o r
  tf_half_pixel_for_nn,  ///< (o + 0.5) r
  align_corners,         ///< o (I - 1) / (O - 1)
  tf_crop_and_resize,    ///< As align_corners, but of a region. Outside the input lies the fill value.
};

/// Which pixel `nearest` takes for a position between two.
enum class nearest_rule {
  round_prefer_floor,  ///< The nearer one, and the lower at a tie.
  round_prefer_ceil,   ///< The nearer one, and the higher at a tie.
  floor,               ///< The lower one.
  ceil,                ///< The higher one.
  simple,              ///< The higher one when shrinking, and otherwise the lower.
};

namespace detail {

template <resample_mode Mode>
struct resample_tag_base {
  /// The mode as a run-time value.
  static constexpr resample_mode value = Mode;
};

/// `opencv_area` is `box` where no axis grows, and a kind of `triangle` otherwise.
enum class filter_kind { nearest, triangle, cubic, lanczos, box, opencv_area };

/// Whose rounding errors to reproduce when working out positions.
enum class arithmetic { exact, opencv, pillow, torch };

/// Which axis a framework filters first. That shows only on bytes, which it rounds and clips between the
/// passes. Pillow decides by the image's sizes: see `filters_y_first` in byte_path.hpp.
enum class pass_order { x_first, y_first, as_pillow12, as_pillow13 };

/// All that a mode and its parameters say about one axis.
struct sampling_rule {
  filter_kind filter = filter_kind::nearest;
  arithmetic like = arithmetic::exact;
  tenslet::coordinates coordinates = coordinates::half_pixel;
  nearest_rule neighbour = nearest_rule::round_prefer_floor;
  bool antialias = false;
  bool exclude_outside = false;
  double cubic_coefficient = -0.75;
  pass_order order = pass_order::x_first;
  /// A preset has u8 input, and so follows its framework's 8-bit path.
  bool on_bytes = false;

  constexpr bool picks() const { return filter == filter_kind::nearest; }

  /// Whether some weights are negative, so that results can leave the range of their samples.
  constexpr bool overshoots() const { return filter == filter_kind::cubic || filter == filter_kind::lanczos; }

  /// Whether the filter's width follows the ratio. `widths_of` in windows/filter.hpp says how.
  constexpr bool widens() const { return antialias && !picks(); }

  /// The taps of the filter at a width of 1.
  constexpr int natural_taps() const {
    return picks() ? 1 : filter == filter_kind::cubic ? 4 : filter == filter_kind::lanczos ? 6 : 2;
  }
};

struct mode_facts {
  std::string_view name;
  sampling_rule rule;
};

/// In the order of `resample_mode`.
inline constexpr auto mode_table = [] {
  using enum filter_kind;
  using enum arithmetic;
  using enum pass_order;
  const auto picking = [](arithmetic like, coordinates from) {
    return sampling_rule{nearest, like, from, nearest_rule::floor};
  };
  const auto widened = [](filter_kind filter, arithmetic like, pass_order order = x_first) {
    return sampling_rule{.filter = filter,
                         .like = like,
                         .antialias = true,
                         .exclude_outside = true,
                         .cubic_coefficient = -0.5,
                         .order = order};
  };
  return std::array<mode_facts, 22>{{
      {"nearest", {nearest}},
      {"linear", {triangle}},
      {"cubic", {cubic}},
      {"bilinear_interp", {triangle, exact, coordinates::align_corners}},
      {"caffe_bilinear", {.filter = triangle, .exclude_outside = true}},
      {"area", widened(box, exact)},
      {"lanczos", widened(lanczos, exact)},
      {"opencv-nearest", picking(opencv, coordinates::asymmetric)},
      {"opencv-linear", {triangle, opencv}},
      {"opencv-cubic", {cubic, opencv}},
      {"opencv-area", widened(opencv_area, opencv)},
      {"pillow-nearest", picking(pillow, coordinates::tf_half_pixel_for_nn)},
      {"pillow-bilinear", widened(triangle, pillow, as_pillow12)},
      {"pillow-bicubic", widened(cubic, pillow, as_pillow12)},
      {"pillow-lanczos", widened(lanczos, pillow, as_pillow12)},
      {"torch-nearest", picking(torch, coordinates::asymmetric)},
      {"torch-nearest-exact", picking(torch, coordinates::tf_half_pixel_for_nn)},
      {"torch-bilinear", {triangle, torch}},
      {"torch-bicubic", {cubic, torch}},
      {"pillow13-bilinear", widened(triangle, pillow, as_pillow13)},
      {"pillow13-bicubic", widened(cubic, pillow, as_pillow13)},
      {"pillow13-lanczos", widened(lanczos, pillow, as_pillow13)},
  }};
}();

constexpr const sampling_rule& rule_of(resample_mode mode) {
  return mode_table[static_cast<std::size_t>(mode)].rule;
}

}  // namespace detail

/// The nearest pixel, picked in exact arithmetic.
struct nearest : detail::resample_tag_base<resample_mode::nearest> {};
/// Linear interpolation: a triangle of radius 1.
struct linear : detail::resample_tag_base<resample_mode::linear> {};
/// Keys' cubic filter, of radius 2. It overshoots at edges.
struct cubic : detail::resample_tag_base<resample_mode::cubic> {};
/// Linear interpolation that aligns corners by default.
struct bilinear_interp : detail::resample_tag_base<resample_mode::bilinear_interp> {};
/// Linear interpolation that always drops the taps outside the input.
struct caffe_bilinear : detail::resample_tag_base<resample_mode::caffe_bilinear> {};
/// The average of the input pixels, weighted by their overlap with the output pixel.
struct area : detail::resample_tag_base<resample_mode::area> {};
/// Lanczos' filter with three lobes, always widened when shrinking.
struct lanczos : detail::resample_tag_base<resample_mode::lanczos> {};

/// Presets that give a framework's results. From u8 input those are whole levels from 0 to 255, whatever the
/// output's type. docs/frameworks.md names the versions, and says how closely.
namespace like {
/// OpenCV's `resize` with `INTER_NEAREST`.
struct opencv_nearest : detail::resample_tag_base<resample_mode::opencv_nearest> {};
/// OpenCV's `resize` with `INTER_LINEAR`.
struct opencv_linear : detail::resample_tag_base<resample_mode::opencv_linear> {};
/// OpenCV's `resize` with `INTER_CUBIC`.
struct opencv_cubic : detail::resample_tag_base<resample_mode::opencv_cubic> {};
/// OpenCV's `resize` with `INTER_AREA`.
struct opencv_area : detail::resample_tag_base<resample_mode::opencv_area> {};
/// Pillow's `Image.resize` with `NEAREST`.
struct pillow_nearest : detail::resample_tag_base<resample_mode::pillow_nearest> {};
/// Pillow's `Image.resize` with `BILINEAR`, up to version 12.
struct pillow_bilinear : detail::resample_tag_base<resample_mode::pillow_bilinear> {};
/// Pillow's `Image.resize` with `BICUBIC`, up to version 12.
struct pillow_bicubic : detail::resample_tag_base<resample_mode::pillow_bicubic> {};
/// Pillow's `Image.resize` with `LANCZOS`, up to version 12.
struct pillow_lanczos : detail::resample_tag_base<resample_mode::pillow_lanczos> {};
/// Pillow's `BILINEAR` from version 13 on, which gives other bytes for tall images.
struct pillow13_bilinear : detail::resample_tag_base<resample_mode::pillow13_bilinear> {};
/// Pillow's `BICUBIC` from version 13 on, which gives other bytes for tall images.
struct pillow13_bicubic : detail::resample_tag_base<resample_mode::pillow13_bicubic> {};
/// Pillow's `LANCZOS` from version 13 on, which gives other bytes for tall images.
struct pillow13_lanczos : detail::resample_tag_base<resample_mode::pillow13_lanczos> {};
/// PyTorch's `interpolate` in the mode "nearest".
struct torch_nearest : detail::resample_tag_base<resample_mode::torch_nearest> {};
/// PyTorch's `interpolate` in the mode "nearest-exact".
struct torch_nearest_exact : detail::resample_tag_base<resample_mode::torch_nearest_exact> {};
/// PyTorch's `interpolate` in the mode "bilinear".
struct torch_bilinear : detail::resample_tag_base<resample_mode::torch_bilinear> {};
/// PyTorch's `interpolate` in the mode "bicubic".
struct torch_bicubic : detail::resample_tag_base<resample_mode::torch_bicubic> {};
}  // namespace like

/// A mode or a preset as a tag, such as `linear` or `like::pillow_bicubic`.
template <class Tag>
concept resample_tag = std::same_as<decltype(Tag::value), const resample_mode>;

/// The name that `resample_mode_named` takes for a mode or a preset.
constexpr std::string_view name_of(resample_mode mode) {
  return detail::mode_table[static_cast<std::size_t>(mode)].name;
}

/// The mode or preset with a name such as "linear" or "pillow-bicubic". For any other name it throws
/// `invalid_request`, whose message lists the names.
resample_mode resample_mode_named(std::string_view name);

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/resample/modes.ipp>
#endif
