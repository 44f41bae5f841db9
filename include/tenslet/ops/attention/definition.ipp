#pragma once

#include <utility>

#include <tenslet/ops/attention/definition.hpp>

namespace tenslet::detail {

TENSLET_INLINE std::string attention_definition::parameters() const {
  std::string line = given_.tokens_first ? "tokens first" : "heads first";
  if (given_.scale) append(line, ", scale ", *given_.scale);
  if (given_.causal) append(line, ", causal with offset ", given_.causal_offset);
  if (given_.masked_rows != masked_rows::zero) line += ", masked rows give NaN";
  return line;
}

TENSLET_INLINE status attention_definition::check(const problem& task) const {
  if (status shapes = same_rank_definition::check(task); !shapes) return shapes;
  const data_type keys = task.inputs[1].type, values = task.inputs[2].type;
  if (!is_float(keys) || !is_float(values))
    return refuse("the keys and the values must be floats, not ", name_of(keys), " and ", name_of(values));
  if (task.inputs.size() == 3) return {};
  const data_type mask = task.inputs[3].type;
  return is_float(mask) || mask == data_type::boolean
             ? status()
             : refuse("the mask holds floats, which are added, or booleans; not ", name_of(mask));
}

TENSLET_INLINE shape attention_definition::output_shape(std::span<const shape> inputs) const {
  if (given_.masked_rows != masked_rows::zero && given_.masked_rows != masked_rows::not_a_number)
    fail("unknown masked_rows");
  if (given_.causal_offset != 0 && !given_.causal) fail("a causal_offset needs causal");
  if (inputs.size() != 3 && inputs.size() != 4)
    fail("takes queries, keys, values and perhaps a mask, not ", inputs.size(), " inputs");
  const shape &queries = inputs[0], &keys = inputs[1], &values = inputs[2];
  const std::size_t rank = queries.size(), last = rank - 1, tokens = token_position(rank);
  for (const shape& each : inputs) {
    if (each.size() != rank || rank < 4)
      fail("the inputs must have one rank, of at least 4, but there are ", queries, " and ", each);
  }
  if (keys[last] != queries[last]) fail("the queries ", queries, " and the keys ", keys, " differ in depth");
  if (keys[tokens] != values[tokens])
    fail("the keys ", keys, " and the values ", values, " differ in their number of tokens");
  for (std::size_t position = 0; position < last; ++position) {
    if (position == tokens) continue;
    if (keys[position] != values[position])
      fail("the keys ", keys, " and the values ", values, " differ in axis ", position);
    if (queries[position] != 0 && (keys[position] == 0 || queries[position] % keys[position] != 0))
      fail("axis ", position, " of the keys ", keys, " must divide that of the queries ", queries);
  }

  shape scores = queries, extents = queries;
  std::swap(scores[tokens], scores[last - 1]);
  scores[last] = keys[tokens];
  for (std::size_t position = 0; inputs.size() == 4 && position < rank; ++position) {
    if (inputs[3][position] != 1 && inputs[3][position] != scores[position])
      fail("the mask ", inputs[3], " does not broadcast to the scores ", scores);
  }
  extents[last] = values[last];
  return extents;
}

}  // namespace tenslet::detail
