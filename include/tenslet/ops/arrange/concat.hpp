// Concatenation along any axis.
#pragma once

#include <tenslet/ops/arrange/copying.hpp>

namespace tenslet {

struct concat_parameters {
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = 1;
};

namespace detail {

class concat_definition : public moving_definition {
public:
  explicit concat_definition(const concat_parameters& given) : axis_(given.axis) {}

  std::string_view name() const override { return "concat"; }
  std::string parameters() const override { return text("axis ", axis_); }
  tensor_counts arity() const override { return {.inputs = 0}; }

  shape output_shape(std::span<const shape> inputs) const override {
    shape extents = inputs[0];
    const std::size_t along = position(extents.size());
    for (shape next : inputs.subspan(1)) {
      const shape given = next;
      next[along] = extents[along] = std::min(size_limit, extents[along] + next[along]);
      if (next != extents)
        fail("the inputs ", inputs[0], " and ", given, " differ in more than axis ", along);
    }
    return extents;
  }

  std::size_t position(std::size_t rank) const { return position_of_axis(axis_, rank); }

private:
  std::int64_t axis_;
};

struct concat_views : kernel_defaults {
  static constexpr std::string_view name = "concat_views";

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.output.layout.has(axis::plane) ? "needs y and x to be axes of their own" : "";
  }

  static planning plan(const concat_definition& concat, const problem& task, const target& where) {
    if (!has_only_scalars(task.fused)) return decline("needs an epilogue of scalars");
    shape begin = shape::filled(task.output().extents.size(), 0);
    const std::size_t along = concat.position(begin.size());
    detail::plan steps;
    for (std::size_t number = 0; number < task.inputs.size(); ++number) {
      const descriptor& part = task.inputs[number];
      append_reorder(steps, where, part, number, view_of(task.output(), begin, part.extents), task.fused);
      begin[along] += part.extents[along];
    }
    return steps;
  }
};

struct concat_reference : kernel_defaults {
  static constexpr std::string_view name = "concat_reference";

  static planning plan(const concat_definition& concat, const problem& task, const target& /*where*/) {
    const std::size_t rank = task.output().extents.size(), position = concat.position(rank);
    const std::size_t along = slot(axis_at(position, rank));
    const coordinate stored = addressing(task.output()).stored_extents();
    box_copy box{.counts = stored};
    detail::plan steps;
    for (; box.source < task.inputs.size(); ++box.source) {
      // The last input's box takes in the block tail.
      const bool is_last = box.source + 1 == task.inputs.size();
      box.counts[along] =
          is_last ? stored[along] - box.begin[along] : task.inputs[box.source].extents[position];
      append_box_copy(steps, task, box);
      box.begin[along] += box.counts[along];
    }
    return steps;
  }
};

struct concat_operator : concat_definition {
  using concat_definition::concat_definition;
  using kernels = kernel_list<concat_views, concat_reference>;
};

}  // namespace detail

/// Takes any number of inputs, each in its own type and layout. Types change as in `reorder`.
inline auto concat(const concat_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::concat_operator>(detail::concat_operator(parameters), fused);
}

}  // namespace tenslet
