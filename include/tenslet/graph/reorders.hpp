// Removes the reorders that change no number.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <tenslet/graph/network.hpp>

namespace tenslet::detail {

/// Every operator reads and writes every layout, so a reorder that keeps the type is needed only between two
/// of the caller's tensors. `insert_reorders` puts back those that pay for themselves.
class reorder_remover {
public:
  explicit reorder_remover(network net)
      : net_(std::move(net)),
        uses_(count_uses(net_)),
        producers_(find_producers(net_)),
        replacements_(net_.values.size(), no_index),
        conversions_(net_.values.size()) {}

  network run() && {
    for (node& each : net_.nodes) {
      node::for_each_read(each,
                          [&](value_id& id) { id = replacements_[id] == no_index ? id : replacements_[id]; });
      if (!is_plain(each)) continue;
      skip_lossless_conversion(each);
      const value_id from = each.inputs[0], to = each.outputs[0];
      if (net_.tensor(from).type != net_.tensor(to).type) {
        merge_with_sibling(each);
      } else if (net_.values[to].is_inner()) {
        replace(each, from);
      } else if (producer_can_write(from, to)) {
        std::swap(net_.values[from], net_.values[to]);
        each.outputs.clear();
      }
    }
    return trim_to_outputs(std::move(net_));
  }

private:
  static bool is_plain(const node& each) { return each.is_map() && each.call.fused.empty(); }

  /// f16 to f32 to f16 is a copy; f32 to f16 to f32 is not.
  void skip_lossless_conversion(node& second) {
    const value_id middle = second.inputs[0];
    if (producers_[middle] == no_index || !is_plain(net_.nodes[producers_[middle]])) return;
    const value_id source = net_.nodes[producers_[middle]].inputs[0];
    const data_type from = net_.tensor(source).type, between = net_.tensor(middle).type;
    if (!holds(between, from)) return;
    --uses_[middle];
    ++uses_[source];
    second.inputs[0] = source;
  }

  void merge_with_sibling(node& conversion) {
    const value_id to = conversion.outputs[0];
    if (!net_.values[to].is_inner()) return;
    std::vector<value_id>& siblings = conversions_[conversion.inputs[0]];
    for (const value_id sibling : siblings) {
      if (net_.tensor(sibling).type == net_.tensor(to).type) return replace(conversion, sibling);
    }
    siblings.push_back(to);
  }

  void replace(node& copy, value_id by) {
    replacements_[copy.outputs[0]] = by;
    --uses_[copy.inputs[0]];
    uses_[by] += uses_[copy.outputs[0]];
    copy.outputs.clear();
  }

  /// Other readers of the value must not lose the layout that they want.
  bool producer_can_write(value_id from, value_id to) const {
    const graph_value& value = net_.values[from];
    if (!value.is_inner()) return false;
    return uses_[from] == 1 || (value.fixed_layout && value.tensor.layout == net_.tensor(to).layout);
  }

  network net_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> producers_;
  std::vector<value_id> replacements_;
  std::vector<std::vector<value_id>> conversions_;
};

inline network remove_reorders(network net) { return reorder_remover(std::move(net)).run(); }

}  // namespace tenslet::detail
