#pragma once

#include <tenslet/core/float_environment.hpp>
#include <tenslet/core/steps.hpp>

namespace tenslet::detail {

TENSLET_INLINE epilogue one_step(std::string_view name, std::initializer_list<operand> operands) {
  return epilogue(step{name, operands});
}

inline void require_usable_scale(std::string_view step_name, const operand& scale) {
  const default_float_environment environment;
  for (const float value : scale.values()) {
    if (value == 0 || !__builtin_isfinite(value))
      fail(step_name, ": the scale ", value, " is zero or not finite");
  }
}

inline std::string_view by_rounding(rounding rule, std::string_view even, std::string_view away,
                                    std::string_view toward) {
  return rule == rounding::half_to_even ? even : rule == rounding::half_away_from_zero ? away : toward;
}

}  // namespace tenslet::detail

namespace tenslet {

TENSLET_INLINE epilogue quantize(const operand& scale, const operand& zero_point, rounding rule) {
  detail::require_usable_scale("quantize", scale);
  return detail::one_step(detail::by_rounding(rule, "quantize", "quantize_half_away", "quantize_toward_zero"),
                          {scale, zero_point});
}

TENSLET_INLINE epilogue quantize_levels(const quantization_levels& range) {
  if (range.levels < 2) detail::fail("quantize_levels: needs at least 2 levels, not ", range.levels);
  return detail::one_step(
      detail::by_rounding(range.rounding, "levels", "levels_half_away", "levels_toward_zero"),
      {range.levels - 1, range.input_low, range.input_high, range.output_low, range.output_high});
}

}  // namespace tenslet
