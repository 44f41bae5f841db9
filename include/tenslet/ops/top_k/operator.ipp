#pragma once

#include <tenslet/ops/top_k/operator.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string top_k_definition::parameters() const {
  return text(given_.count, given_.smallest ? " smallest" : " largest", ", axis ", given_.axis);
}

TENSLET_INLINE std::vector<further_output> top_k_definition::further_outputs() const {
  return {{"indices", data_type::i64}};
}

TENSLET_INLINE status top_k_definition::check(const problem& task) const {
  if (status values = same_rank_definition::check(task); !values) return values;
  const descriptor& indices = task.outputs[1];
  if (indices.type != data_type::i32 && indices.type != data_type::i64)
    return refuse("the indices are i32 or i64, not ", name_of(indices.type));
  if (indices.extents != task.output().extents)
    return refuse("the indices' extents are ", indices.extents, ", not ", task.output().extents);
  const std::int64_t length = task.input().extents[position_of_axis(given_.axis, indices.extents.size())];
  if (indices.type == data_type::i32 && length - 1 > INT32_MAX)
    return refuse("i32 cannot number ", length, " elements; make the indices i64");
  return {};
}

TENSLET_INLINE shape top_k_definition::output_shape(std::span<const shape> inputs) const {
  shape extents = inputs[0];
  std::int64_t& along = extents[position_of_axis(given_.axis, extents.size())];
  if (given_.count < 0 || given_.count > along)
    fail("cannot take ", given_.count, " elements along axis ", given_.axis, " of ", extents);
  along = given_.count;
  return extents;
}

TENSLET_INLINE std::optional<integer_range> top_k_definition::integer_results(const problem& task) const {
  return task.input_range();
}

}  // namespace tenslet::detail
