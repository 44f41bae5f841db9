// Constant padding, as elements of a larger tensor.
#pragma once

#include <tenslet/ops/arrange/copying.hpp>

namespace tenslet {

/// Lists have an entry for every axis, or none. A negative entry crops.
struct pad_parameters {
  shape begin{};
  shape end{};
  /// It is rounded to the input's type, and then treated as an element of the input.
  double value = 0;
};

namespace detail {

class pad_definition : public moving_definition {
public:
  explicit pad_definition(const pad_parameters& given) : given_(given) {}

  std::string_view name() const override { return "pad"; }
  std::string parameters() const override {
    return text("begin ", given_.begin, ", end ", given_.end, ", value ", given_.value);
  }

  shape output_shape(std::span<const shape> inputs) const override {
    shape extents = inputs[0];
    require_entries("begin", given_.begin, extents);
    require_entries("end", given_.end, extents);
    for (std::size_t position = 0; position < extents.size(); ++position) {
      extents[position] += given_.begin.value_or(position, 0) + given_.end.value_or(position, 0);
      if (extents[position] < 0) fail(parameters(), " crops more than the input ", inputs[0], " has");
    }
    return extents;
  }

  const pad_parameters& given() const { return given_; }

private:
  pad_parameters given_;
};

struct pad_view : kernel_defaults {
  static constexpr std::string_view name = "pad_view";

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.output.layout.has(axis::plane) ? "needs y and x to be axes of their own" : "";
  }

  static planning plan(const pad_definition& pad, const problem& task, const target& where) {
    const descriptor &input = task.input(), &output = task.output();
    const pad_parameters& given = pad.given();
    if (!task.fused.empty() || (input.type != output.type && given.value != 0))
      return decline("would have to convert the value");
    shape begin;
    for (std::size_t position = 0; position < input.extents.size(); ++position) {
      begin.push_back(given.begin.value_or(position, 0));
      if (begin[position] < 0 || given.end.value_or(position, 0) < 0) return decline("cannot crop");
    }
    detail::plan steps;
    fill_frame(steps, where.device, output, begin, input.extents, given.value);
    append_reorder(steps, where, input, 0, view_of(output, begin, input.extents), {});
    return steps;
  }
};

struct pad_reference : kernel_defaults {
  static constexpr std::string_view name = "pad_reference";

  static planning plan(const pad_definition& pad, const problem& task, const target& /*where*/) {
    box_copy box{.counts = addressing(task.output()).stored_extents(),
                 .origin = on_all_axes(pad.given().begin, 0),
                 .fill = pad.given().value};
    for (std::int64_t& position : box.origin) position = -position;
    detail::plan steps;
    append_box_copy(steps, task, box);
    return steps;
  }
};

struct pad_operator : pad_definition {
  using pad_definition::pad_definition;
  using kernels = kernel_list<pad_view, pad_reference>;
};

}  // namespace detail

/// Types change as in `reorder`.
inline auto pad(const pad_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pad_operator>(detail::pad_operator(parameters), fused);
}

}  // namespace tenslet
