#pragma once

#include <algorithm>

#include <tenslet/ops/pool/definition.hpp>
#include <tenslet/ops/pool/geometry.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::vector<further_output> pool_definition::further_outputs() const {
  return argmax_ ? std::vector<further_output>{{"indices", data_type::i64}} : std::vector<further_output>{};
}

TENSLET_INLINE std::string pool_definition::parameters() const {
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

TENSLET_INLINE status pool_definition::check(const problem& task) const {
  const shape &from = task.input().extents, &to = task.output().extents;
  if (status sound = check_parameters(from); !sound) return sound;
  const pool_geometry windows = geometry(task);
  if (status fits = check_windows(windows); !fits) return fits;
  if (const shape expected = shape_of(from, windows); on_all_axes(expected, 1) != on_all_axes(to, 1)) {
    return refuse("an input of ", from, " gives the shape ", expected, ", but the output's is ", to);
  }
  return argmax_ ? check_indices(task) : status();
}

TENSLET_INLINE shape pool_definition::output_shape(std::span<const shape> inputs) const {
  const shape& from = inputs.front();
  require(check_parameters(from));
  if (given_.adaptive && given_.output_size.empty()) fail("adaptive needs an output_size to give a shape");
  const pool_geometry windows = geometry(from, from);
  require(check_windows(windows));
  return shape_of(from, windows);
}

TENSLET_INLINE std::optional<integer_range> pool_definition::integer_results(const problem& task) const {
  return mode_ == pooling::maximum ? task.input_range() : std::nullopt;
}

TENSLET_INLINE pool_geometry pool_definition::geometry(const problem& task) const {
  return geometry(task.input().extents, task.output().extents);
}

TENSLET_INLINE std::array<pool_definition::named_list, 6> pool_definition::lists() const {
  return {{{"window", &given_.window, 1},
           {"stride", &given_.stride, 1},
           {"pad_begin", &given_.pad_begin, 0},
           {"pad_end", &given_.pad_end, 0},
           {"dilation", &given_.dilation, 1},
           {"output_size", &given_.output_size, 0}}};
}

TENSLET_INLINE status pool_definition::check_parameters(const shape& from) const {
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

TENSLET_INLINE status pool_definition::check_choices() const {
  if (mode_ < pooling::maximum || mode_ > pooling::average_no_padding) return refuse("unknown mode");
  if (!is_known(given_.auto_pad)) return refuse("unknown auto_pad");
  const bool pads = !given_.pad_begin.empty() || !given_.pad_end.empty(), sized = !given_.output_size.empty();
  const bool same = given_.auto_pad != auto_pad::none;
  const bool slides = !given_.window.empty() || !given_.stride.empty() || !given_.dilation.empty() || pads ||
                      same || given_.ceil_mode;
  if (given_.global && (slides || sized || given_.adaptive)) return refuse("global takes no other parameter");
  if (given_.adaptive && slides) return refuse("adaptive takes no parameter but output_size");
  if (!given_.global && !given_.adaptive && given_.window.empty()) {
    return refuse("give a window, or set global or adaptive");
  }
  if (same && (pads || sized)) return refuse("auto_pad decides the pads and the output size; give neither");
  if (given_.ceil_mode && sized)
    return refuse("ceil_mode and output_size both decide the size; give only one");
  return {};
}

TENSLET_INLINE status pool_definition::check_windows(const pool_geometry& windows) const {
  for (const pool_axis& along : windows.axes) {
    if (along.output > 0 || along.input == 0 || given_.adaptive || !given_.output_size.empty()) continue;
    return refuse("a window that spans ", along.span(), " does not fit an extent of ", along.input,
                  " with pads ", along.pad_begin, " and ", along.pad_end);
  }
  if (windows.taps() <= parameter_limit) return {};
  return refuse("a window has at most ", parameter_limit, " elements; this one has ", windows.taps());
}

TENSLET_INLINE status pool_definition::check_indices(const problem& task) {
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

TENSLET_INLINE shape pool_definition::shape_of(shape extents, const pool_geometry& windows) {
  for (std::size_t position = 2; position < extents.size(); ++position) {
    extents[position] = windows.axes[position + 3 - extents.size()].output;
  }
  return extents;
}

TENSLET_INLINE pool_geometry pool_definition::geometry(const shape& from, const shape& to) const {
  const coordinate inputs = on_all_axes(from, 1), outputs = on_all_axes(to, 1);
  pool_geometry windows;
  for (std::size_t each = 0; each < 3; ++each) {
    const std::int64_t input = inputs[slot(axis::z) + each];
    // For an axis that the lists leave out, this wraps around, and `value_or` gives the default.
    const std::size_t entry = each + listed_axes() - 3;
    const std::int64_t otherwise = listed_axes() == 0 ? outputs[slot(axis::z) + each] : input;
    windows.axes[each] = given_.global ? adaptive_axis(input, 1)
                         : given_.adaptive
                             ? adaptive_axis(input, given_.output_size.value_or(entry, otherwise))
                             : sliding_axis(input, entry);
  }
  return windows;
}

TENSLET_INLINE pool_axis pool_definition::sliding_axis(std::int64_t input, std::size_t entry) const {
  const std::int64_t window = given_.window.value_or(entry, 1), pad_end = given_.pad_end.value_or(entry, 0);
  axis_window along{.input = input,
                    .output = 0,
                    .window = window,
                    .stride = given_.stride.value_or(entry, window),
                    .dilation = given_.dilation.value_or(entry, 1),
                    .pad_begin = given_.pad_begin.value_or(entry, 0)};
  if (given_.auto_pad != auto_pad::none) {
    along = with_same_padding(along, given_.auto_pad);
    return {along, std::max<std::int64_t>(along.overhang(), 0)};
  }
  const std::int64_t fitting = given_.ceil_mode ? ceil_extent(along, pad_end) : floor_extent(along, pad_end);
  along.output = given_.output_size.value_or(entry, input == 0 ? 0 : fitting);
  return {along, pad_end};
}

}  // namespace tenslet::detail
