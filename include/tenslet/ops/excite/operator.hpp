// A squeeze-and-excite block in one launch: the mean of each image's features, and two small layers that give
// a gate. Only a graph has it, in place of a global pooling and two convolutions.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet::detail {

/// The steps that may stand between the two layers. The first is none.
inline constexpr auto excite_activations =
    std::to_array<std::string_view>({"", "relu", "swish", "hswish", "gelu"});

/// As a convolution has them: {outputs, inputs, 1, 1} in the input's type, and {1, outputs, 1, 1}.
struct excite_layer {
  bound_tensor weights;
  std::optional<bound_tensor> bias{};
};

struct excite_parameters {
  excite_layer first;
  /// A position in `excite_activations`.
  std::size_t activation;
  excite_layer second;
  /// The output is the input times the gate, in the input's type. The epilogue still belongs to the gate, so
  /// it can have only scalars.
  bool scales_input = false;
};

class excite_definition : public same_rank_definition {
public:
  explicit excite_definition(const excite_parameters& given);

  static constexpr std::string_view refusal(const signature& tags) {
    if (!is_float(tags.input.type) || tags.input.layout.rank() != 4) return "takes floats on 4 axes";
    return tags.output.layout.rank() != 4 ? "gives 4 axes" : refusal_of_blocks(tags);
  }

  std::string_view name() const override { return "excite"; }
  std::string parameters() const override;
  status check(const problem& task) const override;
  shape output_shape(std::span<const shape> inputs) const override;

  /// Each layer's weights and bias. Without a bias, the weights stand in for it.
  std::span<const bound_tensor> constants() const override { return constants_; }
  const descriptor& weights(std::size_t layer) const { return constants_[2 * layer].descriptor; }
  bool has_bias(std::size_t layer) const {
    return (layer == 0 ? given_.first : given_.second).bias.has_value();
  }
  const excite_parameters& given() const { return given_; }

private:
  excite_parameters given_;
  std::vector<bound_tensor> constants_;
};

struct excite_group : kernel_defaults {
  static constexpr std::string_view name = "excite_group";
  static constexpr suits devices = suits::gpus;
  /// The input's features must be a multiple of it.
  static constexpr std::int64_t run_length = 8;

  static planning plan(const problem& task, const target& where);
};

struct excite_reference : kernel_defaults {
  static constexpr std::string_view name = "excite_reference";

  static planning plan(const problem& task, const target& where);
};

struct excite_operator : excite_definition {
  using excite_definition::excite_definition;
  using kernels = kernel_list<excite_group, excite_reference>;
};

inline auto excite(const excite_parameters& given, const epilogue& fused = {}) {
  return operation<excite_operator>(excite_operator(given), fused);
}

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/ops/excite/operator.ipp>
#endif
