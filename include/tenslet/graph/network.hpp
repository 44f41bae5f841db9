// What the passes work on: a graph as plain data. A pass is a function from one network to another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tenslet/plan/operation.hpp>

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

  value_id add(graph_value value);

  /// A new inner value for the elements of `original`, packed in another layout.
  value_id add_twin(value_id original, const layout& order);
};

/// The tensors that come from outside a graph.
struct graph_ports {
  std::vector<descriptor> inputs;
  std::vector<descriptor> outputs;
  std::vector<bound_tensor> constants;
};

node copy_node(std::string name, value_id from, value_id to);

/// How often each value is read.
std::vector<std::size_t> count_uses(const network& net);

/// The position of the node that writes each value, or `no_index`.
std::vector<std::size_t> find_producers(const network& net);

/// Drops the nodes on which no output depends. Passes remove a node by clearing its outputs.
network trim_to_outputs(network net);

/// The node's problem, with the descriptors that its values have now.
problem problem_of(const network& net, const node& each);

/// True if every number of type `from` is also one of type `to`.
constexpr bool holds(data_type to, data_type from) {
  if (to == from || from == data_type::boolean) return true;
  if (size_of(to) <= size_of(from)) return false;
  return is_float(to) || (!is_float(from) && (facts_of(to).is_signed || !facts_of(from).is_signed));
}

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/graph/network.ipp>
#endif
