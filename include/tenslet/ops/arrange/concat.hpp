// Concatenation along any axis.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// Along which axis `concat` joins its inputs.
struct concat_parameters {
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = 1;
};

namespace detail {

class concat_definition : public moving_definition {
public:
  explicit concat_definition(const concat_parameters& given) : axis_(given.axis) {}

  std::string_view name() const override { return "concat"; }
  std::string parameters() const override;
  std::size_t input_count() const override { return 0; }
  std::optional<std::size_t> joining_axis(std::size_t rank) const override { return position(rank); }

  shape output_shape(std::span<const shape> inputs) const override;

  std::size_t position(std::size_t rank) const { return position_of_axis(axis_, rank); }

private:
  std::int64_t axis_;
};

struct concat_runs : planeless_kernel {
  static constexpr std::string_view name = "concat_runs";

  static planning plan(const problem& task, const target& where);
};

struct concat_views : kernel_defaults {
  static constexpr std::string_view name = "concat_views";

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.output.layout.has(axis::plane) ? "needs y and x to be axes of their own" : "";
  }

  static planning plan(const problem& task, const target& where);
};

struct concat_reference : kernel_defaults {
  static constexpr std::string_view name = "concat_reference";

  static planning plan(const problem& task, const target& where);
};

struct concat_operator : concat_definition {
  using concat_definition::concat_definition;
  using kernels = kernel_list<concat_runs, concat_views, concat_reference>;
};

}  // namespace detail

/// Takes any number of inputs, each in its own type and layout. Types change as in `reorder`.
inline auto concat(const concat_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::concat_operator>(detail::concat_operator(parameters), fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/arrange/concat.ipp>
#include <tenslet/ops/arrange/concat_runs.ipp>
#endif
