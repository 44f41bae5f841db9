// Plans kernels/convolution/lay_weights.cl.
#pragma once

#include <algorithm>
#include <vector>

#include <tenslet/kernels/convolution/lay_weights_arguments.hpp>
#include <tenslet/ops/convolution/task.hpp>

namespace tenslet::detail {

/// The order in which a kernel reads its weights. See kernels/convolution/laying.h.
struct weights_order {
  data_type type = data_type::f32;
  /// The output features whose weights are laid out together.
  std::int64_t strip_features = 1;
  piece_format format{};
  /// The weights of one strip for one step.
  std::vector<kernel::weight_place> places{};
  /// All output features count as one group. For a kernel in which each of them reads its own inputs.
  bool ignores_groups = false;
  /// Every 16 bytes are one piece of one feature, so an item can write them together.
  bool in_chunks = false;
  /// The taps are Winograd's 16 points.
  bool winograd = false;
};

struct lay_weights_constants {
  TENSLET_CONSTANTS(laid_run, winograd);
};

/// What a fast kernel reads besides its input. `lay_starts` fills `starts`.
struct laid_weights {
  kernel::laid_weights_shape shape;
  std::int64_t phase_count;
  buffer_id weights{}, starts{}, phases{}, pieces{};

  std::int64_t start_count() const {
    return phase_count * shape.groups * shape.strips * shape.strip_features;
  }
};

/// Adds the buffers, and the set-up launch that fills `weights`.
inline laid_weights lay_weights(plan& steps, const convolution_task& task, const piece_tables& tables,
                                const weights_order& order) {
  const std::int64_t groups = order.ignores_groups ? 1 : task.geometry.groups,
                     outputs = task.geometry.features() / groups;
  const kernel::laid_weights_shape shape{.groups = groups,
                                         .group_inputs = task.geometry.group_inputs,
                                         .group_outputs = outputs,
                                         .inverse = task.geometry.inverse,
                                         .strips = ceil_divide(outputs, order.strip_features),
                                         .strip_features = order.strip_features,
                                         .step_pieces = order.format.pieces_in_step};
  const std::int64_t step_weights = std::ssize(order.places),
                     count = groups * shape.strips * tables.steps * step_weights;

  laid_weights laid{.shape = shape, .phase_count = std::ssize(tables.phases)};
  // Kernels read one step ahead.
  laid.weights = steps.add_scratch((count + step_weights) * size_of(order.type));
  laid.starts = steps.add_scratch(laid.start_count() * size_of(task.sum_type()));
  laid.phases = steps.add_table(tables.phases);
  laid.pieces = steps.add_table(tables.weights);
  const buffer_id places = steps.add_table(order.places);
  if (count == 0) return laid;

  const std::int64_t run = order.in_chunks ? 16 / size_of(order.type) : 1;
  const descriptor& weights = task.what.weights();
  launch_builder(steps)
      .set_up()
      .declare("weights", {weights.type, weights.layout})
      .declare("laid", {order.type})
      .constants(lay_weights_constants{.laid_run = run, .winograd = order.winograd})
      .items(count / run, 256)
      .finish(kernel::convolution_lay_weights_arguments{.weights = constant_buffer(0),
                                                        .weights_view = kernel_view(weights),
                                                        .laid = laid.weights,
                                                        .shape = shape,
                                                        .runs = step_weights / run,
                                                        .steps = tables.steps,
                                                        .strips = shape.strips,
                                                        .piece_length = order.format.features,
                                                        .places = places,
                                                        .pieces = laid.pieces});
  return laid;
}

}  // namespace tenslet::detail
