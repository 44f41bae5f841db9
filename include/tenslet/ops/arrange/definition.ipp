#pragma once

#include <vector>

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet::detail {

TENSLET_INLINE status same_rank_definition::check(const problem& task) const {
  std::vector<shape> inputs;
  inputs.reserve(task.inputs.size());
  for (const descriptor& tensor : task.inputs) inputs.push_back(tensor.extents);
  try {
    const shape expected = output_shape(inputs);
    if (expected == task.output().extents) return {};
    return refuse("the output's extents are ", task.output().extents, ", not ", expected);
  } catch (const invalid_request& broken) {
    return status(broken.what());
  }
}

TENSLET_INLINE std::optional<integer_range> moving_definition::integer_results(const problem& task) const {
  return task.input_range();
}

TENSLET_INLINE std::size_t position_of_axis(std::int64_t given, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (given < -count || given >= count) fail("a tensor of rank ", rank, " has no axis ", given);
  return static_cast<std::size_t>(given < 0 ? given + count : given);
}

TENSLET_INLINE void require_entries(std::string_view what, const shape& list, const shape& extents) {
  if (!list.empty() && list.size() != extents.size())
    fail(what, ' ', list, " needs an entry for each axis of ", extents);
  for (const std::int64_t entry : list) {
    if (entry <= -size_limit || entry >= size_limit)
      fail(what, ' ', list, " passes the limit of 2^56 elements");
  }
}

TENSLET_INLINE void require_input_count(std::span<const shape> inputs, std::size_t wanted) {
  if (inputs.size() != wanted) fail("takes ", wanted, " input tensors, not ", inputs.size());
}

}  // namespace tenslet::detail
