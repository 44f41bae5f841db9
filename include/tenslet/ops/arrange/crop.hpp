// Crop: a box of the input, or every few elements of one.
#pragma once

#include <tenslet/ops/arrange/copying.hpp>

namespace tenslet {

/// Lists have an entry for every axis, or none. Output position `i` is input position `begin + i * step`.
struct crop_parameters {
  shape begin{};
  /// By default, as many as there are.
  shape extents{};
  /// A negative step reverses the axis.
  shape step{};
};

namespace detail {

class crop_definition : public moving_definition {
public:
  explicit crop_definition(const crop_parameters& given) : given_(given) {}

  std::string_view name() const override { return "crop"; }
  std::string parameters() const override {
    return text("begin ", given_.begin, ", extents ", given_.extents, ", step ", given_.step);
  }

  shape output_shape(std::span<const shape> inputs) const override {
    const shape& input = inputs[0];
    require_entries("begin", given_.begin, input);
    require_entries("extents", given_.extents, input);
    require_entries("step", given_.step, input);
    shape extents;
    for (std::size_t position = 0; position < input.size(); ++position) {
      const std::int64_t first = given_.begin.value_or(position, 0), step = given_.step.value_or(position, 1);
      if (step == 0) fail("the step ", given_.step, " has a zero");
      const std::int64_t room = first >= input[position] ? 0
                                : step > 0               ? ceil_divide(input[position] - first, step)
                                                         : first / -step + 1;
      extents.push_back(given_.extents.value_or(position, room));
      if (first < 0 || first > input[position] || extents[position] < 0 || extents[position] > room) {
        fail(parameters(), " reaches outside the input ", input);
      }
    }
    return extents;
  }

  shape begin(const shape& input) const {
    return given_.begin.empty() ? shape::filled(input.size(), 0) : given_.begin;
  }
  const shape& step() const { return given_.step; }
  bool is_box() const { return given_.step == shape::filled(given_.step.size(), 1); }

private:
  crop_parameters given_;
};

struct crop_view : kernel_defaults {
  static constexpr std::string_view name = "crop_view";

  static planning plan(const crop_definition& crop, const problem& task, const target& where) {
    if (!crop.is_box()) return decline("needs steps of 1");
    detail::plan steps;
    const descriptor box = view_of(task.input(), crop.begin(task.input().extents), task.output().extents);
    append_reorder(steps, where, box, 0, task.output(), task.fused);
    return steps;
  }
};

struct crop_reference : kernel_defaults {
  static constexpr std::string_view name = "crop_reference";

  static planning plan(const crop_definition& crop, const problem& task, const target& /*where*/) {
    detail::plan steps;
    append_box_copy(steps, task,
                    {.counts = addressing(task.output()).stored_extents(),
                     .origin = on_all_axes(crop.begin(task.input().extents), 0),
                     .step = on_all_axes(crop.step(), 1)});
    return steps;
  }
};

struct crop_operator : crop_definition {
  using crop_definition::crop_definition;
  using kernels = kernel_list<crop_view, crop_reference>;
};

}  // namespace detail

/// Types change as in `reorder`.
inline auto crop(const crop_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::crop_operator>(detail::crop_operator(parameters), fused);
}

}  // namespace tenslet
