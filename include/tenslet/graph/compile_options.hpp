// The switches of a graph's passes.
#pragma once

#include <optional>

#include <tenslet/core/layout.hpp>

namespace tenslet {

/// Turns the passes of `graph::compile` off. Results then change only by rounding: fusion removes some
/// roundings, and another kernel may add in another order.
struct compile_options {
  /// Folds activations, scales, residual adds and quantization into their producers, and joins the
  /// small layers of a squeeze-and-excite block.
  bool fusion = true;
  /// Chooses the layouts of inner tensors. Off, each keeps the layout that it was given or inherited.
  bool layouts = true;
  /// Gives convolutions the halos that free them of bounds tests. By default only on a CPU: a GPU hides the
  /// tests, and would pay for the halos in memory and launches.
  std::optional<bool> padding{};
  /// Makes concat, crop, permute and reshape without copying.
  bool in_place = true;
  /// Lets tensors that are never alive together share memory.
  bool reuse = true;
  /// Runs every operator on tensors of this layout's rank in this layout.
  std::optional<tenslet::layout> layout{};
};

}  // namespace tenslet
