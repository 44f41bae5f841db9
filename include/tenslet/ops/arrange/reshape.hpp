// Reshape: the same elements in logical order, under other extents.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {
namespace detail {

class reshape_definition : public moving_definition {
public:
  explicit reshape_definition(const shape& extents) : extents_(extents) {}

  /// The rank may change.
  static constexpr std::string_view refusal(const signature& /*tags*/) { return {}; }
  template <int Mode, class In, class Out>
  static void assert_tags() {}

  operator_traits traits() const override { return {.is_reshape = true}; }
  std::string_view name() const override { return "reshape"; }
  std::string parameters() const override;

  shape output_shape(std::span<const shape> inputs) const override;

private:
  shape extents_;
};

struct reshape_view : kernel_defaults {
  static constexpr std::string_view name = "reshape_view";

  static planning plan(const problem& task, const target& where);
};

struct reshape_reference : kernel_defaults {
  static constexpr std::string_view name = "reshape_reference";

  static planning plan(const problem& task, const target& where);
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

#ifndef TENSLET_COMPILED
#include <tenslet/ops/arrange/reshape.ipp>
#endif
