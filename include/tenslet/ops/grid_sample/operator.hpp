// Sampling at points that a tensor gives, as for a warp or an optical flow.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>
#include <tenslet/ops/resample/modes.hpp>

namespace tenslet {

/// What `grid_sample` finds outside its input.
enum class grid_padding {
  zeros,       ///< Zeros.
  border,      ///< The nearest pixel of the edge.
  reflection,  ///< The input, mirrored at -1 and 1.
};

/// How `grid_sample` reads its grid. The names and the defaults are those of PyTorch and ONNX.
struct grid_sample_parameters {
  grid_padding padding = grid_padding::zeros;
  /// -1 and 1 are the centres of the outermost pixels, instead of their outer edges.
  bool align_corners = false;
};

namespace detail {

class grid_sample_definition : public same_rank_definition {
public:
  grid_sample_definition(resample_mode mode, const grid_sample_parameters& given)
      : mode_(mode), given_(given) {}

  static constexpr std::string_view refusal(const signature& tags) {
    const auto mode = static_cast<resample_mode>(tags.mode);
    if (mode != resample_mode::nearest && mode != resample_mode::linear && mode != resample_mode::cubic)
      return "the mode must be nearest, linear or cubic";
    if (tags.input.layout.rank() > (mode == resample_mode::cubic ? 4U : 5U))
      return "takes 2 spatial axes, or 3 unless it is cubic";
    return same_rank_definition::refusal(tags);
  }

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(refusal({In::tags, Out::tags, Mode}).empty(),
                  "grid_sample is nearest or linear between layouts of rank 4 or 5, or cubic at rank 4");
  }

  std::string_view name() const override { return "grid_sample"; }
  int mode() const override { return static_cast<int>(mode_); }
  std::string parameters() const override;
  std::size_t input_count() const override { return 2; }
  operator_traits traits() const override { return {.layouts = layout_need::shared, .value_inputs = 1}; }

  status check(const problem& task) const override;

  shape output_shape(std::span<const shape> inputs) const override;

  std::optional<integer_range> integer_results(const problem& task) const override {
    return mode_ == resample_mode::nearest ? range_of(task.input().type) : std::nullopt;
  }

  const grid_sample_parameters& given() const { return given_; }

private:
  resample_mode mode_;
  grid_sample_parameters given_;
};

/// Works out each point's taps once for many features.
struct grid_sample_features : kernel_defaults {
  static constexpr std::string_view name = "grid_sample_features";

  static constexpr std::string_view refusal(const signature& tags) { return refusal_of_blocks(tags); }

  static planning plan(const problem& task, const target& where);
};

/// Works on many points of a row at once.
struct grid_sample_points : kernel_defaults {
  static constexpr std::string_view name = "grid_sample_points";
  static constexpr suits devices = suits::cpus;

  static constexpr std::string_view refusal(const signature& tags) { return refusal_of_blocks(tags); }

  static planning plan(const problem& task, const target& where);
};

struct grid_sample_reference : kernel_defaults {
  static constexpr std::string_view name = "grid_sample_reference";

  static planning plan(const problem& task, const target& where);
};

struct grid_sample_operator : grid_sample_definition {
  using grid_sample_definition::grid_sample_definition;
  using kernels = kernel_list<grid_sample_points, grid_sample_features, grid_sample_reference>;
};

}  // namespace detail

/// PyTorch's `grid_sample` and ONNX's GridSample, in the mode `nearest`, `linear` or `cubic`.
///
/// The inputs are an image of {batch, features, (z,) y, x}, and a grid of floats of {batch, (z,) y, x, 2 or
/// 3}. Each point of the grid lists x, y and perhaps z, from -1 to 1 across the image. The output has the
/// image's features and the grid's size. A point with a NaN gives 0, and so does an infinite one unless the
/// padding is `border`. `nearest` moves elements, so integers stay exact.
template <resample_tag Mode>
auto grid_sample(const grid_sample_parameters& parameters = {}, const epilogue& fused = {}) {
  return operation<detail::grid_sample_operator, static_cast<int>(Mode::value)>({Mode::value, parameters},
                                                                                fused);
}

/// The same in a mode that is chosen at run time.
inline auto grid_sample(resample_mode mode, const grid_sample_parameters& parameters = {},
                        const epilogue& fused = {}) {
  return operation<detail::grid_sample_operator, detail::run_time_mode>({mode, parameters}, fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/grid_sample/operator.ipp>
#endif
