// Moves the steps of a permute in front of it, if it then costs nothing and the steps can join its producer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <tenslet/graph/renaming.hpp>

namespace tenslet::detail {

class step_hoister {
public:
  explicit step_hoister(network net) : net_(std::move(net)) {}

  network run() && {
    for (node& each : std::exchange(net_.nodes, {})) {
      const std::optional<shape> backward = permutation_of(net_, each, true);
      if (backward && can_hoist(each, *backward)) hoist(each, *backward);
      net_.nodes.push_back(std::move(each));
    }
    return std::move(net_);
  }

private:
  /// The output must be the input's bytes in the input's order. A list runs along the features, so it cannot
  /// follow them to another axis.
  bool can_hoist(const node& each, const shape& backward) const {
    const problem task = problem_of(net_, each);
    const descriptor& input = task.input();
    if (input.layout.is_blocked() || (task.fused.empty() && input.type == task.output().type)) return false;
    const auto can_follow = [&](const operand& value) {
      if (value.tensor() == nullptr) return value.is_scalar() || backward[1] == 1;
      const descriptor& tensor = value.tensor()->descriptor;
      return tensor.extents.size() == backward.size() && permuted_view(tensor, backward, input.layout);
    };
    const auto is_movable = [&](const step& next) { return std::ranges::all_of(next.operands, can_follow); };
    const std::optional<descriptor> view = permuted_view(task.output(), backward, input.layout);
    return view && is_as_fast(*view, input) && std::ranges::all_of(task.fused.steps(), is_movable);
  }

  /// Leaves a plain permute. Each operand that is a value gets one too, the other way round.
  void hoist(node& each, const shape& backward) {
    const layout order = net_.tensor(each.inputs[0]).layout;
    const auto before = [&](const descriptor& tensor) {
      return permuted_view(tensor, backward, order).value();
    };
    const auto add_before = [&](value_id id) {
      const graph_value model = net_.values[id];
      return net_.add({.name = model.name,
                       .tensor = packed(before(model.tensor)),
                       .fixed_layout = true,
                       .rounded = model.rounded});
    };
    node steps = copy_node(each.name, each.inputs[0], add_before(each.outputs[0]));
    for (step current : each.call.fused.steps()) {
      for (operand& value : current.operands) {
        if (value.tensor() == nullptr) continue;
        const value_id id = each.operands[steps.operands.size()];
        steps.operands.push_back(id == no_index ? id : add_before(id));
        bound_tensor tensor = *value.tensor();
        tensor.descriptor = id == no_index ? before(tensor.descriptor) : net_.tensor(steps.operands.back());
        value = tensor;
        if (id != no_index)
          net_.nodes.push_back({each.name, permute(backward).request(), {id}, {steps.operands.back()}});
      }
      steps.call.fused = std::move(steps.call.fused) | epilogue(std::move(current));
    }
    each.inputs = steps.outputs;
    each.operands.clear();
    each.call.fused = {};
    net_.nodes.push_back(std::move(steps));
  }

  network net_;
};

/// For a network whose layouts are chosen. Fusion must follow, and then `place_in_place`.
inline network hoist_steps(network net) { return step_hoister(std::move(net)).run(); }

}  // namespace tenslet::detail
