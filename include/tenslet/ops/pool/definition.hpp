// Pooling: its modes, its parameters and its rules.
#pragma once

#include <array>
#include <concepts>
#include <string>
#include <string_view>

#include <tenslet/config.hpp>
#include <tenslet/core/auto_pad.hpp>
#include <tenslet/plan/problem.hpp>

namespace tenslet {

/// What `pool` makes of each window. The tags of the same names choose it at compile time.
enum class pooling {
  /// The greatest element. NaN and -infinity are passed on. A window that holds no element gives the type's
  /// lowest value.
  maximum,
  /// The mean, with the declared pads counted as zeros. A window that holds no element gives 0.
  average,
  /// The mean of the input elements alone. A window that holds no element gives 0.
  average_no_padding,
};

/// The tag for `pool<maximum>`: each window gives its greatest element.
struct maximum {
  /// The same mode as a run-time value.
  static constexpr pooling value = pooling::maximum;
};

/// The tag for `pool<average>`: each window gives its mean, with the declared pads counted as zeros.
struct average {
  /// The same mode as a run-time value.
  static constexpr pooling value = pooling::average;
};

/// The tag for `pool<average_no_padding>`: each window gives the mean of the input elements that it holds.
struct average_no_padding {
  /// The same mode as a run-time value.
  static constexpr pooling value = pooling::average_no_padding;
};

/// One of the tags `maximum`, `average` and `average_no_padding`.
template <class Tag>
concept pooling_tag = std::same_as<decltype(Tag::value), const pooling>;

/// The windows of a pooling. Give a `window`, or set `global` or `adaptive`.
///
/// A list describes the last one to three axes: {3} pools along x alone, and {2, 3} along y and x. All lists
/// that are given must be equally long.
struct pool_parameters {
  /// The number of elements in a window, along each axis.
  shape window{};
  /// The distance from one window to the next. By default it is the window's size.
  shape stride{};
  /// How far before the input the first window starts. The tensor needs no padding for it. By default 0.
  shape pad_begin{};
  /// How far past the input the last window may reach. The tensor needs no padding for it. By default 0.
  shape pad_end{};
  /// The distance from one element of a window to the next. By default 1.
  shape dilation{};
  /// Chooses the pads and the output's size. Give neither with it.
  tenslet::auto_pad auto_pad = tenslet::auto_pad::none;
  /// Rounds the output's size up. The last window may then overhang the end pad, but must start before it.
  bool ceil_mode = false;
  /// The output's size, in place of the one that the window and the pads give.
  shape output_size{};
  /// One window covers all spatial axes. Takes no other parameter.
  bool global = false;
  /// The windows follow from the extents: with I inputs and O outputs, output o covers the inputs from
  /// floor(o * I / O) up to ceil((o + 1) * I / O). O is `output_size` or, without that, the output tensor's
  /// extent. Takes no other parameter.
  bool adaptive = false;
};

namespace detail {

// See geometry.hpp.
struct pool_axis;
struct pool_geometry;

class pool_definition : public definition {
public:
  pool_definition(pooling mode, const pool_parameters& parameters, bool argmax = false)
      : mode_(mode), given_(parameters), argmax_(argmax) {}

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.rank() > 5 || tags.output.layout.rank() > 5 ? "takes at most 5 dimensions" : "";
  }

  std::string_view name() const override { return "pool"; }
  int mode() const override { return static_cast<int>(mode_); }
  bool has_argmax() const { return argmax_; }
  /// Whether the window is a parameter. Otherwise it follows from the extents.
  bool slides() const { return !given_.global && !given_.adaptive; }
  std::vector<further_output> further_outputs() const override;
  operator_traits traits() const override { return {.layouts = layout_need::strictly_shared}; }

  std::string parameters() const override;

  status check(const problem& task) const override;

  shape output_shape(std::span<const shape> inputs) const override;

  std::optional<integer_range> integer_results(const problem& task) const override;

  pool_geometry geometry(const problem& task) const;

private:
  /// Keeps integer sums, and products of two parameters, within 64 bits.
  static constexpr std::int64_t parameter_limit = INT32_MAX;

  struct named_list {
    std::string_view what;
    const shape* values;
    std::int64_t least;
  };

  std::array<named_list, 6> lists() const;

  std::size_t listed_axes() const { return (given_.adaptive ? given_.output_size : given_.window).size(); }

  status check_parameters(const shape& from) const;

  status check_choices() const;

  status check_windows(const pool_geometry& windows) const;

  static status check_indices(const problem& task);

  static shape shape_of(shape extents, const pool_geometry& windows);

  /// `to` counts only for adaptive pooling without an `output_size`.
  pool_geometry geometry(const shape& from, const shape& to) const;

  /// `entry` is the axis's place in the lists.
  pool_axis sliding_axis(std::int64_t input, std::size_t entry) const;

  pooling mode_;
  pool_parameters given_;
  bool argmax_;
};

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/pool/definition.ipp>
#endif
