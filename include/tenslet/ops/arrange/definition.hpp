// The rules that crop, pad, concat, reshape, elementwise and the row operators share.
#pragma once

#include <cstddef>
#include <optional>

#include <tenslet/plan/operation.hpp>

namespace tenslet::detail {

/// For an operator that takes any types, and any layouts of one rank.
struct same_rank_definition : definition {
  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.rank() != tags.output.layout.rank() ? "the input and the output differ in rank"
                                                                 : "";
  }

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(In::tags.layout.rank() == Out::tags.layout.rank(),
                  "the two layouts must have the same rank");
  }

  /// The output's extents must be those of `output_shape`, which holds the other rules.
  status check(const problem& task) const override;
};

/// For an operator whose every result is an element of an input's type.
struct moving_definition : same_rank_definition {
  operator_traits traits() const override { return {.layouts = layout_need::shared}; }
  /// Without an epilogue it costs a graph little, or nothing at all.
  bool hosts_steps(const problem& /*task*/) const override { return false; }
  std::optional<integer_range> integer_results(const problem& task) const override;
};

/// A kernel that takes y and x one at a time.
struct planeless_kernel : kernel_defaults {
  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.has(axis::plane) || tags.output.layout.has(axis::plane)
               ? "needs y and x to be axes of their own"
               : "";
  }
};

/// Where an axis that may count from the end lies in a shape.
std::size_t position_of_axis(std::int64_t given, std::size_t rank);

/// Throws unless `list` is empty, or has an entry for each axis.
void require_entries(std::string_view what, const shape& list, const shape& extents);

/// Throws unless there are so many inputs.
void require_input_count(std::span<const shape> inputs, std::size_t wanted);

/// For a kernel that steps through its tensors by strides.
constexpr std::string_view refusal_of_blocks(const signature& tags) {
  return tags.input.layout.is_blocked() || tags.output.layout.is_blocked() ? "needs layouts without blocks"
                                                                           : "";
}

/// For a kernel that moves lines of adjacent elements. See lines.hpp.
constexpr std::string_view refusal_of_lines(const signature& tags) {
  return tags.input.innermost() != tags.output.innermost() ? "needs the same innermost axis on both sides"
                                                           : refusal_of_blocks(tags);
}

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/ops/arrange/definition.ipp>
#endif
