// Pooling: its parameters, its rules, and the window that they give each axis.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <tenslet/core/window.hpp>
#include <tenslet/plan/problem.hpp>

namespace tenslet {

/// `maximum` passes NaN and -infinity on. `average` counts the declared pads as zeros; `average_no_padding`
/// counts input elements only. A window that holds no element gives the lowest value, or an average of 0.
enum class pooling { maximum, average, average_no_padding };

struct maximum {
  static constexpr pooling value = pooling::maximum;
};
struct average {
  static constexpr pooling value = pooling::average;
};
struct average_no_padding {
  static constexpr pooling value = pooling::average_no_padding;
};

template <class Tag>
concept pooling_tag = std::same_as<decltype(Tag::value), const pooling>;

/// Lists name the last one to three axes, so {3} pools along x alone. Those that are given are equally long.
struct pool_parameters {
  shape window{};
  /// Defaults to the window.
  shape stride{};
  shape pad_begin{};
  shape pad_end{};
  shape dilation{};
  /// Replaces the pads and the choice of output size.
  tenslet::auto_pad auto_pad = tenslet::auto_pad::none;
  /// Adds a last window that overhangs the end pad, if it starts before that pad.
  bool ceil_mode = false;
  /// Replaces the size that the window and the pads give.
  shape output_size{};
  /// One window over all spatial axes. Takes no other parameter.
  bool global = false;
  /// Output o covers [floor(o * I / O), ceil((o + 1) * I / O)). Takes only `output_size`; without that, the
  /// output tensor's extents count.
  bool adaptive = false;
};

namespace detail {

/// If `adaptive`, `window` is only an upper bound, and the stride means nothing.
struct pool_axis : axis_window {
  std::int64_t pad_end = 0;
  bool adaptive = false;
};

/// The windows along z, y and x.
struct pool_geometry {
  std::array<pool_axis, 3> axes{};

  std::int64_t taps() const {
    return capped_product(axes[0].window, capped_product(axes[1].window, axes[2].window));
  }
  bool is_adaptive() const { return axes[0].adaptive || axes[1].adaptive || axes[2].adaptive; }
};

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
  /// The window is a parameter, and does not follow from the extents.
  bool slides() const { return !given_.global && !given_.adaptive; }
  std::vector<further_output> further_outputs() const override {
    return argmax_ ? std::vector<further_output>{{"indices", data_type::i64}} : std::vector<further_output>{};
  }
  operator_traits traits() const override { return {.layouts = layout_need::strictly_shared}; }

  std::string parameters() const override {
    constexpr std::array modes{"maximum", "average", "average_no_padding"};
    constexpr std::array rules{"", " same_upper", " same_lower"};
    std::string line = text(modes.at(static_cast<std::size_t>(mode_)), argmax_ ? " with argmax" : "");
    for (const auto& [what, values, least] : lists()) {
      if (!values->empty()) append(line, ' ', what, ' ', *values);
    }
    append(line, rules.at(static_cast<std::size_t>(given_.auto_pad)), given_.ceil_mode ? " ceil_mode" : "",
           given_.global ? " global" : "", given_.adaptive ? " adaptive" : "");
    return line;
  }

  status check(const problem& task) const override {
    const shape &from = task.input().extents, &to = task.output().extents;
    if (status sound = check_parameters(from); !sound) return sound;
    const pool_geometry windows = geometry(task);
    if (status fits = check_windows(windows); !fits) return fits;
    if (const shape expected = shape_of(from, windows); on_all_axes(expected, 1) != on_all_axes(to, 1)) {
      return refuse("an input of ", from, " gives the shape ", expected, ", but the output's is ", to);
    }
    return argmax_ ? check_indices(task) : status();
  }

  shape output_shape(std::span<const shape> inputs) const override {
    const shape& from = inputs.front();
    require(check_parameters(from));
    if (given_.adaptive && given_.output_size.empty()) fail("adaptive needs an output_size to give a shape");
    const pool_geometry windows = geometry(from, from);
    require(check_windows(windows));
    return shape_of(from, windows);
  }

  std::optional<integer_range> integer_results(const problem& task) const override {
    return mode_ == pooling::maximum ? task.input_range() : std::nullopt;
  }

  pool_geometry geometry(const problem& task) const {
    return geometry(task.input().extents, task.output().extents);
  }

private:
  /// Keeps integer sums, and products of two parameters, within 64 bits.
  static constexpr std::int64_t parameter_limit = INT32_MAX;

  struct named_list {
    std::string_view what;
    const shape* values;
    std::int64_t least;
  };

  std::array<named_list, 6> lists() const {
    return {{{"window", &given_.window, 1},
             {"stride", &given_.stride, 1},
             {"pad_begin", &given_.pad_begin, 0},
             {"pad_end", &given_.pad_end, 0},
             {"dilation", &given_.dilation, 1},
             {"output_size", &given_.output_size, 0}}};
  }

  std::size_t listed_axes() const { return (given_.adaptive ? given_.output_size : given_.window).size(); }

  status check_parameters(const shape& from) const {
    if (from.size() < 4 || from.size() > 5) return refuse("takes 4 or 5 dimensions, not ", from);
    if (status choice = check_choices(); !choice) return choice;
    if (listed_axes() > from.size() - 2) {
      return refuse("the parameters name ", listed_axes(), " axes, but ", from, " has ", from.size() - 2,
                    " spatial ones");
    }
    for (const auto& [what, values, least] : lists()) {
      if (!values->empty() && values->size() != listed_axes()) {
        return refuse(what, ' ', *values, " is not as long as the window ", given_.window);
      }
      for (const std::int64_t value : *values) {
        if (value >= least && value <= parameter_limit) continue;
        return refuse(what, ' ', *values, " has an entry outside ", least, " to ", parameter_limit);
      }
    }
    return {};
  }

  status check_choices() const {
    if (mode_ < pooling::maximum || mode_ > pooling::average_no_padding) return refuse("unknown mode");
    if (!is_known(given_.auto_pad)) return refuse("unknown auto_pad");
    const bool pads = !given_.pad_begin.empty() || !given_.pad_end.empty(),
               sized = !given_.output_size.empty();
    const bool same = given_.auto_pad != auto_pad::none;
    const bool slides = !given_.window.empty() || !given_.stride.empty() || !given_.dilation.empty() ||
                        pads || same || given_.ceil_mode;
    if (given_.global && (slides || sized || given_.adaptive))
      return refuse("global takes no other parameter");
    if (given_.adaptive && slides) return refuse("adaptive takes no parameter but output_size");
    if (!given_.global && !given_.adaptive && given_.window.empty()) {
      return refuse("give a window, or set global or adaptive");
    }
    if (same && (pads || sized)) return refuse("auto_pad decides the pads and the output size; give neither");
    if (given_.ceil_mode && sized)
      return refuse("ceil_mode and output_size both decide the size; give only one");
    return {};
  }

  status check_windows(const pool_geometry& windows) const {
    for (const pool_axis& along : windows.axes) {
      if (along.output > 0 || along.input == 0 || given_.adaptive || !given_.output_size.empty()) continue;
      return refuse("a window that spans ", along.span(), " does not fit an extent of ", along.input,
                    " with pads ", along.pad_begin, " and ", along.pad_end);
    }
    if (windows.taps() <= parameter_limit) return {};
    return refuse("a window has at most ", parameter_limit, " elements; this one has ", windows.taps());
  }

  static status check_indices(const problem& task) {
    const descriptor& positions = task.outputs[1];
    if (positions.type != data_type::i32 && positions.type != data_type::i64) {
      return refuse("argmax is i32 or i64, not ", name_of(positions.type));
    }
    if (positions.extents != task.output().extents) {
      return refuse("argmax has the shape ", positions.extents, ", but the output's is ",
                    task.output().extents);
    }
    if (positions.type == data_type::i32 && element_count(task.input().extents) - 1 > INT32_MAX) {
      return refuse("i32 cannot number the elements of ", task.input().extents, "; make argmax i64");
    }
    return {};
  }

  static shape shape_of(shape extents, const pool_geometry& windows) {
    for (std::size_t position = 2; position < extents.size(); ++position) {
      extents[position] = windows.axes[position + 3 - extents.size()].output;
    }
    return extents;
  }

  pool_geometry geometry(const shape& from, const shape& to) const {
    const coordinate inputs = on_all_axes(from, 1), outputs = on_all_axes(to, 1);
    pool_geometry windows;
    for (std::size_t each = 0; each < 3; ++each) {
      const std::int64_t input = inputs[slot(axis::z) + each];
      const std::size_t entry = each + listed_axes() - 3;  // Wraps past every list's end if not listed.
      const std::int64_t otherwise = listed_axes() == 0 ? outputs[slot(axis::z) + each] : input;
      windows.axes[each] = given_.global ? adaptive_axis(input, 1)
                           : given_.adaptive
                               ? adaptive_axis(input, given_.output_size.value_or(entry, otherwise))
                               : sliding_axis(input, entry);
    }
    return windows;
  }

  static pool_axis adaptive_axis(std::int64_t input, std::int64_t output) {
    const std::int64_t whole = output == 0 ? 0 : input / output;
    const bool uneven = whole * output != input && output > 0;
    const std::int64_t window = std::max<std::int64_t>(whole + (uneven ? 2 : 0), 1);
    return {{input, output, window, window}, 0, uneven};
  }

  pool_axis sliding_axis(std::int64_t input, std::size_t entry) const {
    const std::int64_t window = given_.window.value_or(entry, 1), pad_end = given_.pad_end.value_or(entry, 0);
    axis_window along{input,
                      0,
                      window,
                      given_.stride.value_or(entry, window),
                      given_.dilation.value_or(entry, 1),
                      given_.pad_begin.value_or(entry, 0)};
    if (given_.auto_pad != auto_pad::none) {
      along = with_same_padding(along, given_.auto_pad);
      return {along, std::max<std::int64_t>(along.overhang(), 0)};
    }
    const std::int64_t fitting =
        given_.ceil_mode ? ceil_extent(along, pad_end) : floor_extent(along, pad_end);
    along.output = given_.output_size.value_or(entry, input == 0 ? 0 : fitting);
    return {along, pad_end};
  }

  pooling mode_;
  pool_parameters given_;
  bool argmax_;
};

}  // namespace detail
}  // namespace tenslet
