#pragma once

#include <utility>

#include <tenslet/core/steps.hpp>
#include <tenslet/ops/convolution/definition.hpp>
#include <tenslet/ops/matmul/definition.hpp>

namespace tenslet::detail {

TENSLET_INLINE matmul_definition::matmul_definition(std::vector<bound_tensor> weights,
                                                    matmul_parameters given)
    : constants_(std::move(weights)), given_(std::move(given)) {
  if (has_weights() && takes_bias(constants_[0], given_)) constants_.push_back(*given_.bias->tensor());
  given_.bias.reset();
}

TENSLET_INLINE bool matmul_definition::takes_bias(const bound_tensor& weights,
                                                  const matmul_parameters& given) {
  const bound_tensor* bias = given.bias ? given.bias->tensor() : nullptr;
  if (bias == nullptr || !bias->is_frozen || !is_float(weights.descriptor.type)) return false;
  const axis column_axis = given.transpose_right ? axis::y : axis::x;
  const std::int64_t columns = on_all_axes(weights.descriptor.extents, 1)[slot(column_axis)];
  return bias->descriptor.extents == shape{1, 1, 1, columns} && !bias->descriptor.layout.is_blocked();
}

TENSLET_INLINE std::string matmul_definition::parameters() const {
  const auto side = [](bool transposed, std::int32_t zero_point) {
    return text(transposed ? " transposed" : "", zero_point != 0 ? text(" less ", zero_point) : "");
  };
  return text("left", side(given_.transpose_left, given_.left_zero_point), " by ",
              has_weights() ? "weights" : "right", side(given_.transpose_right, given_.right_zero_point));
}

TENSLET_INLINE status matmul_definition::check(const problem& task) const {
  if (status valid = validate(right(task)); !valid) return refuse("weights: ", valid.reason());
  if (status fits = check_zero_point("a left side", task.input().type, given_.left_zero_point); !fits)
    return fits;
  if (status fits = check_zero_point("a right side", right(task).type, given_.right_zero_point); !fits)
    return fits;
  return same_rank_definition::check(task);
}

TENSLET_INLINE shape matmul_definition::output_shape(std::span<const shape> inputs) const {
  require_input_count(inputs, input_count());
  const shape &left = inputs[0], &right = has_weights() ? constants_[0].descriptor.extents : inputs[1];
  if (left.size() < 2 || right.size() < 2) fail("the sides ", left, " and ", right, " must be matrices");
  const std::size_t rank = left.size(), last = right.size() - 1;
  const std::int64_t right_depth = right[given_.transpose_right ? last : last - 1];
  if (depth(left) != right_depth) {
    fail("the left side ", left, " has a depth of ", depth(left), ", but the right side ", right, " has ",
         right_depth);
  }

  shape extents = left;
  extents[rank - 2] = left[rank - (given_.transpose_left ? 1 : 2)];
  extents[rank - 1] = right[given_.transpose_right ? last - 1 : last];
  for (std::size_t position = 0; position + 1 < last; ++position) {
    if (right[position] == 1) continue;
    if (right.size() != rank)
      fail("the right side ", right, " must be one matrix, or have the rank of the left side ", left);
    if (left[position] != 1 && left[position] != right[position])
      fail("the leading axes of the sides ", left, " and ", right, " do not broadcast");
    extents[position] = right[position];
  }
  return extents;
}

TENSLET_INLINE std::optional<integer_range> matmul_definition::integer_results(const problem& task) const {
  if (is_float(task.input().type) || is_float(right(task).type)) return std::nullopt;
  return range_of(has_short_sums(task) ? data_type::i32 : data_type::i64);
}

TENSLET_INLINE bool matmul_definition::has_short_sums(const problem& task) const {
  return is_8_bit(task.input().type) && is_8_bit(right(task).type) && depth(task.input().extents) <= 32768;
}

TENSLET_INLINE epilogue with_bias(const matmul_parameters& given, const epilogue& fused) {
  if (!given.bias) return fused;
  if (given.bias->tensor() == nullptr && !given.bias->is_scalar())
    fail("matmul: the bias is a scalar or a tensor; a list would run along the features, not the columns");
  return add(*given.bias) | fused;
}

}  // namespace tenslet::detail
