// The matrix product as an operator: its parameters, its checks and its shape rule.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// How `matmul` reads its two sides.
struct matmul_parameters {
  /// The left side is {..., depth, rows} instead of {..., rows, depth}.
  bool transpose_left = false;
  /// The right side is {..., columns, depth} instead of {..., depth, columns}, as PyTorch's `Linear` has it.
  bool transpose_right = false;
  /// A scalar, or a tensor such as {1, 1, 1, columns}. It is the epilogue's first step, so an integer is
  /// added exactly.
  std::optional<operand> bias{};
  /// Subtracted from every element of an 8-bit left side before it is multiplied.
  std::int32_t left_zero_point = 0;
  /// The same for the right side.
  std::int32_t right_zero_point = 0;
};

namespace detail {

class matmul_definition : public same_rank_definition {
public:
  /// `weights` is the right side, or empty if that is an input. Keeps the bias only if `takes_bias` accepts
  /// it. The caller must put any other in the epilogue.
  matmul_definition(std::vector<bound_tensor> weights, matmul_parameters given);

  /// Whether the sums can start from the bias: it is a row that never changes, beside weights of floats.
  static bool takes_bias(const bound_tensor& weights, const matmul_parameters& given);

  std::string_view name() const override { return "matmul"; }
  std::string parameters() const override;
  std::size_t input_count() const override { return has_weights() ? 1 : 2; }
  std::span<const bound_tensor> constants() const override { return constants_; }

  status check(const problem& task) const override;

  shape output_shape(std::span<const shape> inputs) const override;

  /// All of i32, or of i64. Tighter bounds would make the program depend on the depth.
  std::optional<integer_range> integer_results(const problem& task) const override;

  /// Whether both sides have 8 bits, and i32 holds every sum: it has room for 32768 products of 255 * 255.
  bool has_short_sums(const problem& task) const;

  bool has_weights() const { return !constants_.empty(); }
  const descriptor& right(const problem& task) const {
    return has_weights() ? constants_[0].descriptor : task.inputs[1];
  }
  const descriptor* bias() const { return constants_.size() > 1 ? &constants_[1].descriptor : nullptr; }
  /// The terms in each sum.
  std::int64_t depth(const shape& left) const { return left[left.size() - (given_.transpose_left ? 2 : 1)]; }
  const matmul_parameters& given() const { return given_; }

private:
  /// The weights, and then the bias.
  std::vector<bound_tensor> constants_;
  matmul_parameters given_;
};

/// `fused`, after the step that adds the bias. Throws if that is a list.
epilogue with_bias(const matmul_parameters& given, const epilogue& fused);

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/matmul/definition.ipp>
#endif
