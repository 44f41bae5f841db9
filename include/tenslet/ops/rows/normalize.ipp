#pragma once

#include <array>

#include <tenslet/core/steps.hpp>
#include <tenslet/ops/rows/normalize.hpp>

namespace tenslet::detail {

/// In the order of `normalization`.
inline constexpr auto normalization_names =
    std::to_array<std::string_view>({"layer", "rms", "l2", "group", "instance"});

TENSLET_INLINE std::string normalize_operator::parameters() const {
  const auto number = static_cast<std::size_t>(mode_);
  std::string line = text(number < normalization_names.size() ? normalization_names[number] : "unknown");
  if (!axes_.empty()) append(line, ", axes ", axes_);
  if (groups_ != 0) append(line, ", groups ", groups_);
  return text(line, ", epsilon ", epsilon());
}

TENSLET_INLINE row_function normalize_operator::function() const {
  if (mode_ == normalization::rms) return row_function::divide_by_rms;
  return mode_ == normalization::l2 ? row_function::divide_by_l2_norm : row_function::standardize;
}

TENSLET_INLINE per_axis<bool> normalize_operator::row_axes(const shape& input) const {
  if (static_cast<std::size_t>(mode_) >= normalization_names.size()) fail("unknown mode");
  const std::string_view mode = normalization_names[static_cast<std::size_t>(mode_)];
  const bool is_grouped = mode_ == normalization::group;
  if (!__builtin_isfinite(epsilon()) || epsilon() < 0)
    fail("epsilon must be finite and not negative, but is ", epsilon());
  if (!is_grouped && groups_ != 0) fail(mode, " takes no groups");
  if (!is_grouped && mode_ != normalization::instance)
    return marked(axes_.empty() ? shape{-1} : axes_, input.size());

  if (!axes_.empty()) fail(mode, " takes no axes");
  if (input.size() < 3) fail(mode, " needs a spatial axis, but the input is ", input);
  if (is_grouped && (groups_ < 1 || input[1] % groups_ != 0))
    fail(input[1], " features cannot be split into ", groups_, " groups");
  auto marks = per_axis<bool>::filled(input.size(), true);
  marks[0] = false;
  marks[1] = is_grouped;
  return marks;
}

TENSLET_INLINE float normalize_operator::epsilon() const {
  return epsilon_.value_or(mode_ == normalization::l2 ? 1e-12F : 1e-5F);
}

TENSLET_INLINE epilogue after_scale_and_bias(const normalize_parameters& given, const epilogue& fused) {
  const auto is = [](const operand& value, float neutral) {
    return value.is_scalar() && value.values()[0] == neutral;
  };
  return (is(given.scale, 1) ? epilogue() : multiply(given.scale)) |
         (is(given.bias, 0) ? epilogue() : add(given.bias)) | fused;
}

}  // namespace tenslet::detail
