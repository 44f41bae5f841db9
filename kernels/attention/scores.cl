// Where a query finds its keys and its mask, and what becomes of its scores. A query is named by a position
// of the output.
//
// TOKEN_AXIS  the axis of the tokens. In the mask that axis and y change places.
// HAS_MASK    there is a mask
#pragma once

#include "attention/tensors.h"

// The first element of the first key, and of the first value.
INLINE coordinate first_key(const attention_tensors* given, coordinate query) {
  const coordinate at = advanced(query, TOKEN_AXIS, -component(query, TOKEN_AXIS));
  return (coordinate){quotient(at.b, given->sharing[AXIS_B]), quotient(at.f, given->sharing[AXIS_F]),
                      quotient(at.w, given->sharing[AXIS_W]), quotient(at.z, given->sharing[AXIS_Z]),
                      quotient(at.y, given->sharing[AXIS_Y])};
}

// The last token stands in for any after it.
INLINE coordinate later_token(view tensor, coordinate at, index_t distance) {
  return advanced(at, TOKEN_AXIS,
                  min(distance, component(tensor.extent, TOKEN_AXIS) - 1 - component(at, TOKEN_AXIS)));
}

INLINE index_t keys_seen(const attention_tensors* given, index_t token) {
  return clamp(token + given->lead + 1, (index_t)0, component(given->key_view.extent, TOKEN_AXIS));
}

INLINE coordinate mask_position(const attention_tensors* given, coordinate query, index_t key) {
  const index_t token = component(query, TOKEN_AXIS);
  coordinate at = advanced(query, TOKEN_AXIS, query.y - token);
  at.y = token;
  at.x = key;
  return broadcast_position(given->mask_view, at);
}

// What an element of the mask adds to a score.
INLINE float added_by_mask(mask_type element) {
  return mask_is_float ? mask_to_float(element) : element != 0 ? 0.0f : -INFINITY;
}

// Of scalars or vectors. A mask of booleans hides even a score that is not finite.
#define WITH_MASK(score, added) (mask_is_float ? (score) + (added) : (added) == 0 ? (score) : -INFINITY)

INLINE float masked_score(const attention_tensors* given, float dot_product, coordinate query, index_t key) {
  const float score = dot_product * given->scale;
  if (!HAS_MASK) return score;
  const mask_type element = given->mask[mask_offset(given->mask_view, mask_position(given, query, key))];
  return WITH_MASK(score, added_by_mask(element));
}

// What is taken off the scores, so that their exponentials cannot overflow. Hidden keys must give 0.
INLINE float score_shift(float largest) { return largest == -INFINITY ? 0.0f : largest; }

// `total` is the sum of the exponentials. It is at least 1, unless every key is hidden.
INLINE float weighted_mean(const attention_tensors* given, float sum, float total) {
  return total == 0 ? given->masked_result : sum / total;
}
