// Softmax, for the end of a classifier.
#pragma once

#include <tenslet/kernels/softmax.hpp>
#include <tenslet/ops/arrange/copying.hpp>

namespace tenslet {

struct softmax_parameters {
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = 1;
};

namespace detail {

class softmax_definition : public same_rank_definition {
public:
  explicit softmax_definition(const softmax_parameters& given) : axis_(given.axis) {}

  std::string_view name() const override { return "softmax"; }
  std::string parameters() const override { return text("axis ", axis_); }

  shape output_shape(std::span<const shape> inputs) const override {
    along(inputs[0].size());
    return inputs[0];
  }

  axis along(std::size_t rank) const { return axis_at(position_of_axis(axis_, rank), rank); }

private:
  std::int64_t axis_;
};

struct softmax_reference : kernel_defaults {
  static constexpr std::string_view name = "softmax_reference";

  struct constants {
    TENSLET_CONSTANTS(axis, long_sums);
  };

  static planning plan(const softmax_definition& softmax, const problem& task, const target& /*where*/) {
    const axis along = softmax.along(task.output().extents.size());
    detail::plan steps;
    launch_builder(steps, name, {sources::common_sums, sources::softmax_reference})
        .constants(constants{static_cast<int>(along), true})
        .tensor("input", input_buffer(), task.input())
        .tensor("output", output_buffer(), task.output())
        .fuse(task)
        .items(stored_count(task.output()) / addressing(task.output()).stored_extents()[slot(along)])
        .finish();
    return steps;
  }
};

struct softmax_operator : softmax_definition {
  using softmax_definition::softmax_definition;
  using kernels = kernel_list<softmax_reference>;
};

}  // namespace detail

/// exp(v) over the sum of exp(v) along one axis. -infinity gives 0. A line that holds NaN or +infinity, or
/// nothing but -infinity, gives NaN throughout, as in PyTorch.
inline auto softmax(const softmax_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::softmax_operator>(detail::softmax_operator(parameters), fused);
}

}  // namespace tenslet
