// Attention for every type and layout: one item for each stored position of the output.

#include "attention/reference_arguments.h"
#include "attention/scores.cl"
#include "common/epilogue.cl"
#include "common/sums.cl"

INLINE float score_of(const attention_tensors* given, coordinate query, coordinate key) {
  float sum = 0;
  for (query.x = 0; query.x < given->query_view.extent.x; key.x = ++query.x) {
    sum += input_to_float(given->queries[input_offset(given->query_view, query)]) *
           key_to_float(given->keys[key_offset(given->key_view, key)]);
  }
  return masked_score(given, sum, query, component(key, TOKEN_AXIS));
}

KERNEL void attention_reference(attention_reference_arguments arguments, const epilogue_state* fused) {
  const attention_tensors given = arguments.tensors;
  coordinate at;
  if (!output_stored_position(given.output_view, item_index(), &at)) return;
  global output_type* result = given.output + output_offset(given.output_view, at);
  if (!is_element(given.output_view, at)) {
    *result = 0;
    return;
  }

  const coordinate first = first_key(&given, at);
  const index_t keys = keys_seen(&given, component(at, TOKEN_AXIS));
  float largest = -INFINITY;
  for (index_t each = 0; each < keys; ++each)
    largest = fmax(largest, score_of(&given, at, advanced(first, TOKEN_AXIS, each)));

  // The weighted sum of the values, and the sum of the weights.
  float sums[2] = {0, 0}, carried[2] = {0, 0};
  for (index_t each = 0; each < keys; ++each) {
    const coordinate key = advanced(first, TOKEN_AXIS, each);
    const float weight = exp(score_of(&given, at, key) - score_shift(largest));
    sums[0] +=
        weight * value_to_float(given.values[value_offset(given.value_view, advanced(key, AXIS_X, at.x))]);
    sums[1] += weight;
    carry_at(each + 1, carried, sums, 2);
  }
  add_carried(carried, sums, 2);
  *result = output_from_float(epilogue(fused, weighted_mean(&given, sums[0], sums[1]), at));
}
