// Lays weights out in the order in which a kernel reads them, and works out what its sums start from. Both
// run once, when the operator is prepared.

typedef struct {
  int feature, length, tap;
} piece_weights;

typedef struct {
  int first_step, steps, x, y, z;
} phase;

// The laid-out weights are a block of `block_size` for each group, each tile of features and each step.
typedef struct {
  index_t groups, group_inputs, group_outputs, inverse;
  index_t tile_features, tiles, steps, step_pieces, piece_length, block_size;
} weights_order;

// `tap` counts through the window, x fastest.
INLINE weights_type read_weight(const global weights_type* weights, const view* weights_view,
                                const weights_order* order, index_t group, index_t from, index_t to,
                                index_t tap) {
  const coordinate window = weights_view->extent;
  const coordinate at = {
      .b = order->inverse ? group * order->group_inputs + from : group * order->group_outputs + to,
      .f = order->inverse ? to : from,
      .z = tap / window.x / window.y,
      .y = tap / window.x % window.y,
      .x = tap % window.x};
  return weights[weights_offset(*weights_view, at)];
}

// `places` gives, for each element of a block, its feature within the tile and its position within the step.
KERNEL void lay_weights(const global weights_type* weights, view weights_view, global laid_type* laid,
                        const global int2* places, const global piece_weights* pieces, weights_order order) {
  const index_t number = item_index(), block = number / order.block_size;
  const index_t step = block % order.steps, tile = block / order.steps % order.tiles;
  const index_t group = block / order.steps / order.tiles;
  if (group >= order.groups) return;

  const int2 place = places[number % order.block_size];
  const piece_weights part = pieces[step * order.step_pieces + place.y / order.piece_length];
  const index_t within = place.y % order.piece_length, to = tile * order.tile_features + place.x;
  float weight = 0;
  if (within < part.length && to < order.group_outputs) {
    weight = weights_to_float(
        read_weight(weights, &weights_view, &order, group, part.feature + within, to, part.tap));
  }
  laid[number] = laid_from_float(weight);
}

// One start for each phase, group and feature of a tile: the bias, less `zero_point` times the phase's
// weights.
KERNEL void lay_starts(const global weights_type* weights, view weights_view, const global bias_type* bias,
                       view bias_view, global start_type* starts, const global piece_weights* pieces,
                       const global phase* phases, weights_order order, index_t phase_count, index_t has_bias,
                       index_t zero_point) {
  const index_t number = item_index(), features = order.tiles * order.tile_features;
  const index_t to = number % features, group = number / features % order.groups;
  if (number / features / order.groups >= phase_count) return;

  start_type start = 0;
  if (to < order.group_outputs && has_bias) {
    const bias_type given = bias[bias_offset(bias_view, (coordinate){.f = group * order.group_outputs + to})];
    start = INTEGER_SUMS ? (start_type)given : (start_type)bias_to_float(given);
  }
  const phase own = phases[number / features / order.groups];
  const index_t count = to < order.group_outputs && zero_point != 0 ? own.steps * order.step_pieces : 0;
  for (index_t each = 0; each < count; ++each) {
    const piece_weights part = pieces[own.first_step * order.step_pieces + each];
    for (int within = 0; within < part.length; ++within) {
      start -= zero_point *
               read_weight(weights, &weights_view, &order, group, part.feature + within, to, part.tap);
    }
  }
  starts[number] = start;
}
