// Layer, RMS, L2, group and instance normalisation.
#pragma once

#include <tenslet/ops/rows/definition.hpp>

namespace tenslet {

/// What `normalize` makes of each element v, and over which elements it takes the statistics.
enum class normalization {
  /// (v - mean) / sqrt(variance + epsilon), over `axes`. The variance divides by the number of elements.
  layer,
  /// v / sqrt(mean of the squares + epsilon), over `axes`.
  rms,
  /// v / max(sqrt(sum of the squares), epsilon), over `axes`.
  l2,
  /// As `layer`, over one of `groups` equal parts of the features, and all spatial axes.
  group,
  /// As `layer`, over all spatial axes.
  instance,
};

/// The parameters of `normalize`.
struct normalize_parameters {
  /// For `layer`, `rms` and `l2`: positions in the extents; negative ones count from the end. By default, the
  /// last.
  shape axes{};
  /// For `group`, which needs it.
  std::int64_t groups = 0;
  /// By default 1e-5, and 1e-12 for `l2`, as in PyTorch.
  std::optional<float> epsilon{};
  /// The result is multiplied by `scale`, and then `bias` is added. They become the epilogue's first steps.
  operand scale = 1;
  operand bias = 0;
};

namespace detail {

class normalize_operator : public rows_definition {
public:
  normalize_operator(normalization mode, const normalize_parameters& given)
      : mode_(mode), axes_(given.axes), groups_(given.groups), epsilon_(given.epsilon) {}

  std::string_view name() const override { return "normalize"; }
  std::string parameters() const override;

  row_function function() const override;
  per_axis<bool> row_axes(const shape& input) const override;
  std::int64_t feature_groups() const override { return mode_ == normalization::group ? groups_ : 1; }
  float epsilon() const override;

private:
  normalization mode_;
  shape axes_;
  std::int64_t groups_;
  std::optional<float> epsilon_;
};

/// The steps for the scale and the bias, without those that change nothing, and then `fused`.
epilogue after_scale_and_bias(const normalize_parameters& given, const epilogue& fused);

}  // namespace detail

/// The operation that normalises, for a mode that is known only at run time. Its statistics are f32, and keep
/// their digits at any length, even where the mean is far from zero.
inline auto normalize(normalization mode, const normalize_parameters& parameters = {},
                      const epilogue& fused = {}) {
  return operation<detail::normalize_operator>({mode, parameters},
                                               detail::after_scale_and_bias(parameters, fused));
}

/// The same as in `normalize<normalization::group>({.groups = 32})`.
template <normalization Mode>
auto normalize(const normalize_parameters& parameters = {}, const epilogue& fused = {}) {
  return normalize(Mode, parameters, fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/rows/normalize.ipp>
#endif
