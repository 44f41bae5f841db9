// The operations reorder, permute and convert, and the kernels that serve them.
#pragma once

#include <optional>

#include <tenslet/core/steps.hpp>
#include <tenslet/ops/copy/definition.hpp>
#include <tenslet/ops/copy/kernels.hpp>
#include <tenslet/plan/operation.hpp>

namespace tenslet {
namespace detail {

template <int Mode, class In, class Out>
concept wraps_only_integers = copy_definition::refusal({In::tags, Out::tags, Mode}).empty();

struct copy_operator : copy_definition {
  using copy_definition::copy_definition;
  using kernels = kernel_list<copy_runs, copy_blocks, copy_stretches, copy_tiles, copy_squares, copy_lines,
                              copy_reference>;

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(wraps_only_integers<Mode, In, Out>,
                  "convert<wrap> needs an integer input; use convert<saturate>");
  }
};

template <copy_mode Mode>
using copy_operation = operation<copy_operator, static_cast<int>(Mode)>;

}  // namespace detail

/// (v - mean) * scale, before the epilogue. Each is a scalar, a per-feature list or a broadcast tensor.
struct reorder_parameters {
  std::optional<operand> mean{};
  std::optional<operand> scale{};
};

/// Any type and layout to any other. What does not fit saturates, and floats round half to even.
detail::copy_operation<detail::copy_mode::reorder> reorder(const reorder_parameters& normalize = {},
                                                           const epilogue& fused = {});

/// Axis i of the output is axis order[i] of the input, as in NumPy. A shorter order permutes the last axes.
inline auto permute(const shape& order, const epilogue& fused = {}) {
  using namespace detail;
  return copy_operation<copy_mode::permute>(copy_operator(copy_mode::permute, {}, order), fused);
}

/// Changes the type. `Overflow` says what becomes of an integer that does not fit.
template <overflow_tag Overflow>
auto convert(const convert_parameters& parameters = {}, const epilogue& fused = {}) {
  constexpr auto mode = static_cast<detail::copy_mode>(Overflow::value);
  return detail::copy_operation<mode>(detail::copy_operator(mode, parameters), fused);
}

/// The same with a policy that is known only at run time.
inline auto convert(overflow policy, const convert_parameters& parameters = {}, const epilogue& fused = {}) {
  using namespace detail;
  return operation<copy_operator, run_time_mode>(copy_operator(static_cast<copy_mode>(policy), parameters),
                                                 fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/copy/operator.ipp>
#endif
