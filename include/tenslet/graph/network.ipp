#pragma once

#include <tenslet/graph/network.hpp>
#include <tenslet/ops/copy/operator.hpp>

namespace tenslet::detail {

TENSLET_INLINE value_id network::add(graph_value value) {
  values.push_back(std::move(value));
  return values.size() - 1;
}

TENSLET_INLINE value_id network::add_twin(value_id original, const layout& order) {
  const graph_value& model = values[original];
  return add({.name = model.name, .tensor = {model.tensor.type, order, model.tensor.extents}});
}

TENSLET_INLINE node copy_node(std::string name, value_id from, value_id to) {
  return {std::move(name), reorder().request(), {from}, {to}};
}

TENSLET_INLINE std::vector<std::size_t> count_uses(const network& net) {
  std::vector<std::size_t> uses(net.values.size());
  for (const node& each : net.nodes) node::for_each_read(each, [&](value_id id) { ++uses[id]; });
  return uses;
}

TENSLET_INLINE std::vector<std::size_t> find_producers(const network& net) {
  std::vector<std::size_t> producers(net.values.size(), no_index);
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    for (const value_id id : net.nodes[position].outputs) producers[id] = position;
  }
  return producers;
}

TENSLET_INLINE network trim_to_outputs(network net) {
  std::vector<char> needed(net.values.size()), kept(net.nodes.size());
  for (std::size_t position = net.nodes.size(); position-- > 0;) {
    const node& each = net.nodes[position];
    for (const value_id id : each.outputs) {
      if (needed[id] != 0 || net.values[id].owned_by == owner::output) kept[position] = 1;
    }
    if (kept[position] != 0) node::for_each_read(each, [&](value_id id) { needed[id] = 1; });
  }
  std::vector<node> nodes;
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    if (kept[position] != 0) nodes.push_back(std::move(net.nodes[position]));
  }
  net.nodes = std::move(nodes);
  return net;
}

TENSLET_INLINE problem problem_of(const network& net, const node& each) {
  problem task{each.call.what};
  for (const value_id id : each.inputs) task.inputs.push_back(net.tensor(id));
  for (const value_id id : each.outputs) task.outputs.push_back(net.tensor(id));
  std::size_t next = 0;
  for (step current : each.call.fused.steps()) {
    for (operand& given : current.operands) {
      if (given.tensor() == nullptr) continue;
      if (const value_id id = each.operands[next++]; id != no_index) given = bound_tensor{net.tensor(id)};
    }
    task.fused = std::move(task.fused) | epilogue(std::move(current));
  }
  return task;
}

}  // namespace tenslet::detail
