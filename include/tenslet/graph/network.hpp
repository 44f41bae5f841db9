// What the passes work on: a graph as plain data. A pass is a function from one network to another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tenslet/ops/copy/operator.hpp>

namespace tenslet::detail {

using value_id = std::size_t;
inline constexpr std::size_t no_index = SIZE_MAX;

/// Whose memory a value lies in. Passes choose the layout and spacing of the graph's own values only.
enum class owner { graph, input, output, constant };

/// A tensor that flows between nodes.
struct graph_value {
  std::string name{};
  descriptor tensor{};
  owner owned_by = owner::graph;
  /// Which input, output, constant or arena holds it.
  std::size_t buffer = no_index;
  bool fixed_layout = false;
  /// The caller named a float type for it that loses information, so no pass may skip it.
  bool rounded = false;
  /// The value whose memory it lies in, if that is not its own. Such a value has no parent itself.
  value_id parent = no_index;

  bool is_inner() const { return owned_by == owner::graph; }
};

struct node {
  std::string name{};
  request call{};
  std::vector<value_id> inputs{};
  std::vector<value_id> outputs{};
  /// For each tensor of the epilogue, the value that it stands for, or `no_index` if it is a constant.
  std::vector<value_id> operands{};

  const definition& what() const { return *call.what; }
  operator_traits traits() const { return what().traits(); }
  /// A reorder, with or without an epilogue.
  bool is_map() const { return traits().is_plain_copy; }

  /// Calls `visit` with a reference to each value that the node reads.
  template <class Node, class Visit>
  static void for_each_read(Node& reader, Visit visit) {
    for (auto& id : reader.inputs) visit(id);
    for (auto& id : reader.operands) {
      if (id != no_index) visit(id);
    }
  }
};

struct network {
  std::vector<graph_value> values{};
  /// In the order in which they run.
  std::vector<node> nodes{};
  /// Sizes in bytes of the buffers that hold the inner values. The memory pass fills this in.
  std::vector<std::int64_t> arenas{};

  const descriptor& tensor(value_id id) const { return values[id].tensor; }
  value_id root(value_id id) const { return values[id].parent == no_index ? id : values[id].parent; }

  value_id add(graph_value value) {
    values.push_back(std::move(value));
    return values.size() - 1;
  }

  /// A new inner value for the elements of `original`, packed in another layout.
  value_id add_twin(value_id original, const layout& order) {
    const graph_value& model = values[original];
    return add({.name = model.name, .tensor = {model.tensor.type, order, model.tensor.extents}});
  }
};

inline node copy_node(std::string name, value_id from, value_id to) {
  return {std::move(name), reorder().request(), {from}, {to}};
}

/// How often each value is read.
inline std::vector<std::size_t> count_uses(const network& net) {
  std::vector<std::size_t> uses(net.values.size());
  for (const node& each : net.nodes) node::for_each_read(each, [&](value_id id) { ++uses[id]; });
  return uses;
}

/// The position of the node that writes each value, or `no_index`.
inline std::vector<std::size_t> find_producers(const network& net) {
  std::vector<std::size_t> producers(net.values.size(), no_index);
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    for (const value_id id : net.nodes[position].outputs) producers[id] = position;
  }
  return producers;
}

/// Drops the nodes on which no output depends. Passes remove a node by clearing its outputs.
inline network trim_to_outputs(network net) {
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

/// The node's problem, with the descriptors that its values have now.
inline problem problem_of(const network& net, const node& each) {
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

/// True if every number of type `from` is also one of type `to`.
constexpr bool holds(data_type to, data_type from) {
  if (to == from) return true;
  if (size_of(to) <= size_of(from)) return false;
  return is_float(to) || (!is_float(from) && (facts_of(to).is_signed || !facts_of(from).is_signed));
}

}  // namespace tenslet::detail
