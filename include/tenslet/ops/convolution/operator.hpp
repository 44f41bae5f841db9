// The operations convolve and deconvolve, and the kernels that serve them.
#pragma once

#include <concepts>

#include <tenslet/core/steps.hpp>
#include <tenslet/ops/convolution/depthwise.hpp>
#include <tenslet/ops/convolution/panel.hpp>
#include <tenslet/ops/convolution/reference.hpp>
#include <tenslet/ops/convolution/stem.hpp>
#include <tenslet/ops/convolution/tiled.hpp>
#include <tenslet/plan/operation.hpp>

namespace tenslet {
namespace detail {

constexpr std::string_view convolution_refusal(const signature& tags) {
  if (tags.input.layout.rank() > 5) return "takes at most 3 spatial axes";
  return tags.input.layout.rank() != tags.output.layout.rank() ? "the input and the output differ in rank"
                                                               : "";
}

template <class In, class Out>
concept have_one_rank_of_4_or_5 = convolution_refusal({In::tags, Out::tags}).empty();

struct convolution_operator : convolution_definition {
  using convolution_definition::convolution_definition;
  using kernels =
      kernel_list<depthwise_convolution<borders::zero_halo>, depthwise_convolution<borders::tested>,
                  stem_convolution<multiplier::matrix>, stem_convolution<multiplier::portable>,
                  tiled_convolution<multiplier::matrix, borders::zero_halo>,
                  tiled_convolution<multiplier::matrix, borders::tested>,
                  tiled_convolution<multiplier::portable, borders::zero_halo>,
                  tiled_convolution<multiplier::portable, borders::tested>,
                  panel_convolution<borders::zero_halo>, panel_convolution<borders::tested>,
                  convolution_reference>;

  static constexpr std::string_view refusal(const signature& tags) { return convolution_refusal(tags); }

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(have_one_rank_of_4_or_5<In, Out>,
                  "a convolution needs two layouts of the same rank, 4 or 5");
  }
};

/// Weights are a tensor; or just a descriptor, which is enough to validate and to work out shapes and halos.
template <class Weights>
concept weights_source =
    std::same_as<Weights, descriptor> || requires(const Weights& tensor) { tensor.bound(); };

template <weights_source Weights>
auto convolution_with(bool inverse, const Weights& weights, const convolution_parameters& given,
                      const epilogue& fused) {
  bound_tensor bound;
  if constexpr (std::same_as<Weights, descriptor>) {
    bound.descriptor = weights;
  } else {
    bound = weights.bound();
  }
  const bool adds_bias = given.bias && !convolution_definition::takes_bias(bound.descriptor, *given.bias);
  return operation<convolution_operator>(convolution_operator(inverse, bound, given),
                                         adds_bias ? add(*given.bias) | fused : fused);
}

}  // namespace detail

/// `weights` is {outputs, inputs / groups, (z,) y, x}, in any layout. They are floats, or i8 for an 8-bit
/// input, whose products are then summed in i32. A prepared operation reads weights and bias when it is
/// prepared.
template <detail::weights_source Weights>
auto convolve(const Weights& weights, const convolution_parameters& parameters = {},
              const epilogue& fused = {}) {
  return detail::convolution_with(false, weights, parameters, fused);
}

/// The transposed convolution. `weights` is {inputs, outputs / groups, (z,) y, x}.
template <detail::weights_source Weights>
auto deconvolve(const Weights& weights, const convolution_parameters& parameters = {},
                const epilogue& fused = {}) {
  return detail::convolution_with(true, weights, parameters, fused);
}

/// The padding of zeros with which an input of these extents is read without bounds tests.
inline halo needed_halo(const operation<detail::convolution_operator>& what, const shape& input) {
  const detail::convolution_definition& rules = what.definition();
  return detail::in_name_of(rules, [&] { return rules.geometry(input).needed_halo(input.size()); });
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/convolution/wishes.ipp>
#endif
