// The fill value of nearest, which keeps integers exact.
//
// EXACT_FILL  the fill value, or what the epilogue makes of it, is an integer that a float may not hold

// For each of four features, the high half and the low half.
typedef struct {
  index_t halves[4][2];
} integer_fill;

INLINE output_type picked_fill(const epilogue_state* fused, float4 fill, integer_fill exact, coordinate at) {
  if (!EXACT_FILL) return output_from_float(epilogue(fused, of_feature(fill, at.f), at));
  const index_t* halves = exact.halves[min(at.f, (index_t)3)];
  return finish_integer(fused, exactly(upsample((int)halves[0], (uint)halves[1])), HALF_TO_EVEN, at);
}
