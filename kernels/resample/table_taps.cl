// A `sampler` says which input positions an output position reads. This one looks them up in the tables of
// ops/resample/taps.hpp; formula_taps.cl and region_taps.cl have the same interface.

// Along x the words of neighbouring positions are adjacent, in rows `step` apart, so that neighbouring items
// coalesce. Along y and z a position's words are adjacent, in entries `step` apart, so that one load fetches
// four.
typedef struct {
  index_t start, step, taps;
} axis_table;

// With OWN_ITEMS, each item of the batch has tables of its own, led by the frame that it reads.
typedef struct {
  axis_table z, y, x;
  index_t item_stride;
} sampler_geometry;

#define SAMPLER_PARAMETERS const global int* restrict table, sampler_geometry geometry
#define SAMPLER_FOR(item) sampler_for(table, geometry, item)

typedef struct {
  const global int* table;
  sampler_geometry geometry;
  index_t frame;  // The input's batch index.
} sampler;

INLINE sampler sampler_for(const global int* table, sampler_geometry geometry, index_t item) {
  const global int* own = OWN_ITEMS ? table + item * geometry.item_stride : table;
  return (sampler){own, geometry, OWN_ITEMS ? own[0] : item};
}

// `taps` input positions from `first` on. `coverage` is the share of the result that is not the fill value.
typedef struct {
  int first, taps;
  float coverage;
  float2 leading_weights;
  const global float* weights;
  index_t weight_stride;
} window;

// `fixed_taps` is the kernel's constant, or 0. The tables were made for it.
INLINE window window_at(const sampler* taps, int axis, int position, int fixed_taps) {
  const axis_table along = axis == AXIS_X   ? taps->geometry.x
                           : axis == AXIS_Y ? taps->geometry.y
                                            : taps->geometry.z;
  const global float* words = (const global float*)taps->table + along.start;
  const int count = fixed_taps != 0 ? fixed_taps : along.taps;
  if (axis == AXIS_X) {
    const global float* weights = words + 2 * along.step + position;
    return (window){as_int(words[position]),
                    count,
                    HAS_FILL ? (words + along.step)[position] : 1.0f,
                    (float2)(weights[0], weights[along.step]),
                    weights,
                    along.step};
  }
  const global float4* entry =
      (const global float4*)words + position * (fixed_taps != 0 ? (fixed_taps + 5) / 4 : (int)along.step / 4);
  const float4 head = *entry;
  return (window){
      as_int(head.x), count, HAS_FILL ? head.y : 1.0f, head.zw, (const global float*)entry + 2, 1};
}

INLINE float weight_of(const sampler* taps, window from, index_t tap) {
  return from.weights[tap * from.weight_stride];
}

// The same for a constant `tap`. The first two weights came with the window.
INLINE float fixed_weight(const sampler* taps, window from, int tap) {
  return tap == 0 ? from.leading_weights.x : tap == 1 ? from.leading_weights.y : weight_of(taps, from, tap);
}
