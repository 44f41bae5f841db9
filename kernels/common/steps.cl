// The steps of an epilogue; core/steps.hpp has their contracts. All pass NaN on, as the frameworks do.
#pragma once

#include "common/exponential.cl"
#include "common/output.cl"
#include "vendor/nvidia_functions.cl"

// The last of the values serves all further features.
INLINE float of_feature(float4 values, index_t feature) {
  // A chain of comparisons would become a jump. Clang does not vectorise a loop that chooses among vectors
  // either.
#if CLANG_ON_CPU
  const int4 bits = as_int4(values);
  const int is_odd = -(int)(feature & 1), is_high = -(int)(feature >> 1 & 1);
  const int low = bits.x ^ ((bits.x ^ bits.y) & is_odd), high = bits.z ^ ((bits.z ^ bits.w) & is_odd);
  return as_float(low ^ ((low ^ high) & is_high));
#else
  const float2 pair = feature & 2 ? values.hi : values.lo;
  return feature & 1 ? pair.y : pair.x;
#endif
}

INLINE float step_add(float value, float addend) { return value + addend; }
INLINE float step_subtract(float value, float subtrahend) { return value - subtrahend; }
INLINE float step_multiply(float value, float factor) { return value * factor; }
INLINE float step_divide(float value, float divisor) { return value / divisor; }
INLINE float step_subtract_from(float value, float minuend) { return minuend - value; }
INLINE float step_divide_into(float value, float dividend) { return dividend / value; }
INLINE float step_min(float value, float other) { return value < other || value != value ? value : other; }
INLINE float step_max(float value, float other) { return value > other || value != value ? value : other; }
INLINE float step_affine(float value, float slope, float intercept) { return slope * value + intercept; }

INLINE float step_relu(float value) { return at_least(value, 0.0f); }
INLINE float step_leaky_relu(float value, float slope) { return value < 0.0f ? slope * value : value; }
INLINE float step_clamp(float value, float lowest, float highest) {
  const float raised = value < lowest ? lowest : value;
  return raised > highest ? highest : raised;
}
// PoCL's `exp` would keep a loop from becoming vector operations. On a GPU it takes six instructions more,
// for digits past the fifth, which an output of 16 bits cannot hold.
INLINE float one_plus_exponential(float power) {
  if (!CLANG_ON_CPU) return 1.0f + (output_bytes <= 2 ? quick_exp2(power * M_LOG2E_F) : exp(power));
  const float sum = 1.0f + small_exponential(power);  // A branch around this would be as bad as `exp`.
  return power > 88.0f ? INFINITY : sum;
}
INLINE float step_logistic(float value) { return quick_reciprocal(one_plus_exponential(-value)); }
INLINE float step_swish(float value) {
  return CLANG_ON_CPU ? value / one_plus_exponential(-value) : value * step_logistic(value);
}
INLINE float step_hard_sigmoid(float value, float slope, float intercept) {
  return step_clamp(slope * value + intercept, 0.0f, 1.0f);
}
INLINE float step_hsigmoid(float value) { return step_clamp(value + 3.0f, 0.0f, 6.0f) * (1.0f / 6.0f); }
INLINE float step_hswish(float value) { return value * step_hsigmoid(value); }
INLINE float step_elu(float value, float alpha) { return value < 0.0f ? alpha * expm1(value) : value; }
INLINE float step_selu(float value, float alpha, float gamma) { return gamma * step_elu(value, alpha); }
INLINE float step_celu(float value, float alpha) {
  return value < 0.0f ? alpha * expm1(value / alpha) : value;
}
// From 20 up the sum is `value` to the last bit, and exp would soon overflow.
INLINE float step_softplus(float value) { return value > 20.0f ? value : log1p(exp(value)); }
INLINE float step_softsign(float value) { return value / (1.0f + fabs(value)); }
// erfc keeps the digits that 1 + erf loses below zero, but drivers' own take ten times as long as this: a fit
// to erfc(size / sqrt(2)) / 2 over exp(-size^2 / 2), with a relative error of 1.3e-7.
INLINE float precise_gelu(float value) {
  const float nearness = quick_reciprocal(1.0f + 0.3f * fabs(value));
  float fit = (0.0360378772f * nearness - 0.158720106f) * nearness + 0.208975658f;
  fit = ((fit * nearness - 0.0561059676f) * nearness + 0.129848734f) * nearness + 0.0995214358f;
  fit = ((fit * nearness + 0.120817162f) * nearness + 0.119625151f) * nearness;
  const float tail = fit * (CLANG_ON_CPU ? small_exponential(-0.5f * value * value)
                                         : quick_exp2(-0.5f * M_LOG2E_F * value * value));
  return value * (value < 0.0f ? tail : 1.0f - tail);
}
// Half the instructions, with a fit to the logarithm of erfc(size / sqrt(2)) / 2. Its relative error is 6e-6
// wherever f16 holds all of the result's digits, and its absolute error is 4e-10 elsewhere.
INLINE float short_gelu(float value) {
  const float size = fmin(fabs(value), 12.0f);
  float fit = (3.24257853e-5f * size - 7.48180202e-4f) * size + 7.94113148e-3f;
  fit = (((fit * size - 0.0530493520f) * size - 0.459172845f) * size - 1.15103579f) * size - 1.00000763f;
  return step_relu(value) - size * quick_exp2(fit);
}
INLINE float step_gelu(float value) {
  return !CLANG_ON_CPU && (JOIN(OUTPUT_TYPE, _is_half) || output_bytes == 1) ? short_gelu(value)
                                                                             : precise_gelu(value);
}
// (1 + tanh(u)) / 2 is logistic(2 * u), which keeps its digits below zero.
INLINE float step_gelu_tanh(float value) {
  return value * step_logistic(value * (1.5957691216f + 0.0713548163f * value * value));
}
INLINE float step_mish(float value) { return value * tanh(step_softplus(value)); }

INLINE float step_pow(float value, float exponent) { return pow(value, exponent); }
INLINE float step_negative(float value) { return -value; }
INLINE float step_logical_not(float value) { return value == 0.0f ? 1.0f : 0.0f; }
INLINE float step_is_nan(float value) { return is_nan(value) ? 1.0f : 0.0f; }
INLINE float step_is_infinite(float value) { return fabs(value) == INFINITY ? 1.0f : 0.0f; }
INLINE float step_square(float value) { return value * value; }
INLINE float step_reciprocal(float value) { return 1.0f / value; }
INLINE float step_sign(float value) { return value > 0.0f ? 1.0f : value < 0.0f ? -1.0f : value; }
INLINE float step_abs(float value) { return fabs(value); }
INLINE float step_round_half_to_even(float value) { return nearest_integer(value); }
// What a store in that type leaves. A graph puts these where it has fused one away.
INLINE float step_as_i8(float value) { return (float)nearest_byte(value, true); }
INLINE float step_as_u8(float value) { return (float)nearest_byte(value, false); }
INLINE float step_round_half_away_from_zero(float value) { return round(value); }
INLINE float step_sqrt(float value) { return sqrt(value); }
INLINE float step_exp(float value) { return exp(value); }
INLINE float step_log(float value) { return log(value); }
INLINE float step_log2(float value) { return log2(value); }
INLINE float step_erf(float value) { return erf(value); }
INLINE float step_floor(float value) { return floor(value); }
INLINE float step_ceil(float value) { return ceil(value); }
INLINE float step_sin(float value) { return sin(value); }
INLINE float step_cos(float value) { return cos(value); }
INLINE float step_tan(float value) { return tan(value); }
INLINE float step_sinh(float value) { return sinh(value); }
INLINE float step_cosh(float value) { return cosh(value); }
INLINE float step_tanh(float value) { return tanh(value); }
INLINE float step_asin(float value) { return asin(value); }
INLINE float step_acos(float value) { return acos(value); }
INLINE float step_atan(float value) { return atan(value); }
INLINE float step_asinh(float value) { return asinh(value); }
INLINE float step_acosh(float value) { return acosh(value); }
INLINE float step_atanh(float value) { return atanh(value); }

INLINE float step_quantize(float value, float scale, float zero_point) {
  return nearest_integer(value / scale) + zero_point;
}
INLINE float step_quantize_half_away(float value, float scale, float zero_point) {
  return round(value / scale) + zero_point;
}
INLINE float step_quantize_toward_zero(float value, float scale, float zero_point) {
  return trunc(value / scale) + zero_point;
}
INLINE float step_dequantize(float value, float scale, float zero_point) {
  return (value - zero_point) * scale;
}

// Where `value` lies in a range, in steps from 0 to `steps`, before rounding.
INLINE float level_of(float value, float steps, float low, float high) {
  return value <= fmin(low, high)  ? 0.0f
         : value > fmax(low, high) ? steps
                                   : (value - low) / (high - low) * steps;
}
INLINE float value_of_level(float level, float steps, float low, float high) {
  return level == steps ? high : level * ((high - low) / steps) + low;
}
INLINE float step_levels(float value, float steps, float input_low, float input_high, float output_low,
                         float output_high) {
  return value_of_level(nearest_integer(level_of(value, steps, input_low, input_high)), steps, output_low,
                        output_high);
}
INLINE float step_levels_half_away(float value, float steps, float input_low, float input_high,
                                   float output_low, float output_high) {
  return value_of_level(round(level_of(value, steps, input_low, input_high)), steps, output_low, output_high);
}
INLINE float step_levels_toward_zero(float value, float steps, float input_low, float input_high,
                                     float output_low, float output_high) {
  return value_of_level(trunc(level_of(value, steps, input_low, input_high)), steps, output_low, output_high);
}
