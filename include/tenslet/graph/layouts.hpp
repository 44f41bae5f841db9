// Chooses the layouts of inner values, and inserts the reorders that pay for themselves.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <tenslet/core/layouts.hpp>
#include <tenslet/graph/network.hpp>

namespace tenslet::detail {

/// Such a node is at its fastest when its inputs and its output share a layout, whichever that is.
inline bool keeps_layout(const node& each) {
  const layout_need need = each.traits().layouts;
  return need == layout_need::shared || need == layout_need::strictly_shared;
}

/// A region is a set of values that should share one layout. For each value, this gives the first value of
/// its region.
inline std::vector<value_id> find_regions(const network& net) {
  std::vector<value_id> leaders(net.values.size());
  for (value_id id = 0; id < leaders.size(); ++id) leaders[id] = id;
  const auto leader_of = [&](value_id id) {
    while (leaders[id] != id) id = leaders[id] = leaders[leaders[id]];
    return id;
  };
  for (const node& each : net.nodes) {
    const value_id result = each.outputs[0];
    if (net.values[result].fixed_layout) continue;
    const auto join = [&](value_id id) {
      if (net.values[id].fixed_layout || net.tensor(id).layout.rank() != net.tensor(result).layout.rank())
        return;
      const value_id one = leader_of(id), other = leader_of(result);
      leaders[std::max(one, other)] = std::min(one, other);
    };
    if (keeps_layout(each)) {
      for (const value_id id : each.inputs) join(id);
    }
    for (const value_id id : each.outputs) join(id);
    for (const value_id id : each.operands) {
      if (id != no_index && net.tensor(id).extents == net.tensor(result).extents) join(id);
    }
  }
  for (value_id id = 0; id < leaders.size(); ++id) leaders[id] = leader_of(id);
  return leaders;
}

/// A region that touches an operator with a layout of its own, such as a convolution, gets that layout. Any
/// other goes on in the layout that it is entered with.
inline network choose_layouts(network net) {
  const std::vector<value_id> regions = find_regions(net);
  std::vector<const definition*> deciders(net.values.size());
  for (const node& each : net.nodes) {
    if (each.traits().layouts != layout_need::own) continue;
    for (const value_id id : {each.inputs[0], each.outputs[0]}) {
      if (has_many_features(net.tensor(id).extents)) deciders[regions[id]] = &each.what();
    }
  }

  std::vector<value_id> settled_by(net.values.size(), no_index);
  for (const node& each : net.nodes) {
    for (const value_id id : each.outputs) {
      graph_value& value = net.values[id];
      if (std::exchange(value.fixed_layout, true)) continue;
      const layout& entered = net.tensor(each.inputs[0]).layout;
      const std::size_t rank = value.tensor.layout.rank();
      if (deciders[regions[id]] != nullptr) {
        value.tensor = deciders[regions[id]]->preferred_form(value.tensor);
      } else if (settled_by[regions[id]] != no_index) {
        value.tensor.layout = net.tensor(settled_by[regions[id]]).layout;
      } else {
        value.tensor.layout = keeps_layout(each) && entered.rank() == rank ? entered : planar_layout(rank);
        settled_by[regions[id]] = id;
      }
    }
  }
  return net;
}

/// Gives every inner value of the layout's rank that layout.
inline network force_layout(network net, const layout& forced) {
  for (graph_value& value : net.values) {
    if (!value.is_inner() || value.tensor.layout.rank() != forced.rank()) continue;
    value.tensor = {value.tensor.type, forced, value.tensor.extents};
    value.fixed_layout = true;
  }
  return net;
}

class reorder_inserter {
public:
  reorder_inserter(network net, const std::optional<layout>& forced)
      : net_(std::move(net)), forced_(forced) {}

  network run() && {
    twins_.resize(net_.values.size());
    for (node& each : std::exchange(net_.nodes, {})) place(std::move(each));
    return std::move(net_);
  }

private:
  void place(node each) {
    const descriptor input = net_.tensor(each.inputs[0]), output = net_.tensor(each.outputs[0]);
    if (forced_ && (input.layout.rank() == forced_->rank() || output.layout.rank() == forced_->rank())) {
      if (each.is_map() && each.call.fused.empty()) return net_.nodes.push_back(std::move(each));
      for (value_id& id : each.inputs) id = read_in(id, *forced_);
      return write_in(std::move(each), *forced_);
    }
    if (each.what().is_worth_reordering(problem_of(net_, each))) {
      each.inputs[0] = read_as(each.inputs[0], each.what().preferred_form(input));
    } else if (each.traits().layouts == layout_need::strictly_shared && has_many_features(input.extents)) {
      // The reorder goes on the smaller side.
      if (element_count(output.extents) < element_count(input.extents))
        return write_in(std::move(each), input.layout);
      each.inputs[0] = read_in(each.inputs[0], output.layout);
    }
    net_.nodes.push_back(std::move(each));
  }

  value_id read_in(value_id id, const layout& order) {
    const descriptor& tensor = net_.tensor(id);
    if (tensor.layout == order || tensor.layout.rank() != order.rank()) return id;
    return read_as(id, {tensor.type, order, tensor.extents});
  }

  /// Readers that want the same thing share one reorder.
  value_id read_as(value_id id, const descriptor& wanted) {
    for (const value_id twin : twins_[id]) {
      if (net_.tensor(twin) == wanted) return twin;
    }
    const value_id twin = net_.add({.name = net_.values[id].name, .tensor = wanted, .fixed_layout = true});
    twins_[id].push_back(twin);
    net_.nodes.push_back(copy_node(text("reorder ", net_.values[id].name), id, twin));
    return twin;
  }

  void write_in(node each, const layout& order) {
    std::vector<node> reorders;
    for (value_id& id : each.outputs) {
      if (net_.tensor(id).layout == order || net_.tensor(id).layout.rank() != order.rank()) continue;
      const value_id twin = net_.add_twin(id, order);
      twins_[id].push_back(twin);
      reorders.push_back(copy_node(text("reorder ", net_.values[id].name), twin, id));
      id = twin;
    }
    net_.nodes.push_back(std::move(each));
    for (node& reorder : reorders) net_.nodes.push_back(std::move(reorder));
  }

  network net_;
  std::optional<layout> forced_;
  std::vector<std::vector<value_id>> twins_;
};

/// With a `forced` layout, operators see nothing else: the caller's tensors are reordered on the way.
inline network insert_reorders(network net, const std::optional<layout>& forced = {}) {
  return reorder_inserter(std::move(net), forced).run();
}

}  // namespace tenslet::detail
