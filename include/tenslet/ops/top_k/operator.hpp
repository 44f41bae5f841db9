// The greatest or least elements along one axis, with their positions.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// Which elements `top_k` takes.
struct top_k_parameters {
  /// How many. It becomes the extent of the axis.
  std::int64_t count = 1;
  /// A position in the extents; negative ones count from the end.
  std::int64_t axis = -1;
  /// Takes the least elements instead of the greatest.
  bool smallest = false;
};

namespace detail {

class top_k_definition : public same_rank_definition {
public:
  explicit top_k_definition(const top_k_parameters& given) : given_(given) {}

  std::string_view name() const override { return "top_k"; }
  std::string parameters() const override;
  std::vector<further_output> further_outputs() const override;

  status check(const problem& task) const override;
  shape output_shape(std::span<const shape> inputs) const override;
  std::optional<integer_range> integer_results(const problem& task) const override;

  const top_k_parameters& given() const { return given_; }

private:
  top_k_parameters given_;
};

struct top_k_radix : kernel_defaults {
  static constexpr std::string_view name = "top_k_radix";
  static constexpr suits devices = suits::gpus;

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.bytes() > 4 ? "takes elements of up to 32 bits" : "";
  }

  static planning plan(const problem& task, const target& where);
};

struct top_k_reference : kernel_defaults {
  static constexpr std::string_view name = "top_k_reference";

  static planning plan(const problem& task, const target& where);
};

struct top_k_operator : top_k_definition {
  using top_k_definition::top_k_definition;
  using kernels = kernel_list<top_k_radix, top_k_reference>;
};

}  // namespace detail

/// The operation with two outputs: the chosen elements, best first, and their positions along the axis, as
/// i32 or i64. Among equal elements the lower position comes first. NaN counts as greater than every number.
inline auto top_k(const top_k_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::top_k_operator>(detail::top_k_operator(parameters), fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/top_k/gpu/radix.ipp>
#include <tenslet/ops/top_k/operator.ipp>
#include <tenslet/ops/top_k/reference.ipp>
#endif
