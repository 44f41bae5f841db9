// Reshape: the same elements in logical order, under other extents.
#pragma once

#include <tenslet/ops/arrange/copying.hpp>

namespace tenslet {
namespace detail {

/// True if the elements are one run in logical order, as they are in byxf too when y and x are 1.
inline bool is_row_major(const descriptor& tensor) {
  if (tensor.layout.is_blocked()) return false;
  const addressing actual(tensor),
      planar({tensor.type, planar_layout(tensor.extents.size()), tensor.extents});
  for (const axis which : tensor_axes) {
    if (actual[which].padded() != planar[which].extent) return false;
    if (planar[which].extent > 1 && actual[which].stride != planar[which].stride) return false;
  }
  return true;
}

class reshape_definition : public moving_definition {
public:
  explicit reshape_definition(const shape& extents) : extents_(extents) {}

  /// The rank may change.
  static constexpr std::string_view refusal(const signature& /*tags*/) { return {}; }
  template <int Mode, class In, class Out>
  static void assert_tags() {}

  std::string_view name() const override { return "reshape"; }
  std::string parameters() const override { return text(extents_); }

  shape output_shape(std::span<const shape> inputs) const override {
    shape extents = extents_;
    std::size_t inferred = extents.size();
    for (std::size_t position = 0; position < extents.size(); ++position) {
      if (extents[position] >= 0) continue;
      if (extents[position] != -1 || inferred != extents.size())
        fail("of the extents ", extents_, " only one may be -1");
      extents[inferred = position] = 1;
    }
    const std::int64_t count = element_count(inputs[0]);
    if (inferred != extents.size())
      extents[inferred] = count / std::max<std::int64_t>(element_count(extents), 1);
    if (element_count(extents) != count)
      fail("the ", count, " elements of ", inputs[0], " do not fill ", extents_);
    return extents;
  }

private:
  shape extents_;
};

struct reshape_view : kernel_defaults {
  static constexpr std::string_view name = "reshape_view";

  static planning plan(const reshape_definition& /*reshape*/, const problem& task, const target& where) {
    const descriptor &input = task.input(), &output = task.output();
    const auto shaped_like = [](const descriptor& tensor, const shape& extents) {
      return descriptor{
          tensor.type, planar_layout(extents.size()), extents, {.offset = tensor.spacing.offset}};
    };
    detail::plan steps;
    if (is_row_major(input)) {
      append_reorder(steps, where, shaped_like(input, output.extents), 0, output, task.fused);
    } else if (is_row_major(output) && has_only_scalars(task.fused)) {
      append_reorder(steps, where, input, 0, shaped_like(output, input.extents), task.fused);
    } else {
      return decline("needs one side in row-major order");
    }
    return steps;
  }
};

struct reshape_reference : kernel_defaults {
  static constexpr std::string_view name = "reshape_reference";

  static planning plan(const reshape_definition& /*reshape*/, const problem& task, const target& /*where*/) {
    detail::plan steps;
    launch_builder(steps, name, {sources::common_transfer, sources::arrange_reshape})
        .constants(saturating_transfer(task.input().type, task.output().type))
        .tensor("input", input_buffer(), task.input())
        .tensor("output", output_buffer(), task.output())
        .fuse(task)
        .items(stored_count(task.output()))
        .finish();
    return steps;
  }
};

struct reshape_operator : reshape_definition {
  using reshape_definition::reshape_definition;
  using kernels = kernel_list<reshape_view, reshape_reference>;
};

}  // namespace detail

/// One extent may be -1, for what the others leave. Types change as in `reorder`.
inline auto reshape(const shape& extents, const epilogue& fused = {}) {
  return operation<detail::reshape_operator>(detail::reshape_operator(extents), fused);
}

}  // namespace tenslet
