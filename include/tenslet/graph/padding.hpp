// Gives convolutions a halo of zeros, which their producers write inside of, so that they need no bounds
// tests.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <tenslet/graph/costs.hpp>
#include <tenslet/graph/network.hpp>

namespace tenslet::detail {

/// Raises the tensor's padding to at least `need`, and promises that it holds zeros.
inline void widen_halo(descriptor& tensor, const halo& need) {
  const std::size_t rank = tensor.extents.size();
  spacing& gaps = tensor.spacing;
  halo merged;
  for (std::size_t position = 0; position < rank; ++position) {
    merged.begin.push_back(std::max(gaps.pad_begin.value_or(position, 0), need.begin.value_or(position, 0)));
    merged.end.push_back(std::max(gaps.pad_end.value_or(position, 0), need.end.value_or(position, 0)));
  }
  gaps.pad_begin = merged.begin;
  gaps.pad_end = merged.end;
  gaps.zero_padding = true;
}

/// Several readers' needs merge by maximum. A caller's tensor is never padded: its readers share one padded
/// copy if that costs less than their bounds tests, and keep the tests otherwise.
inline network plan_padding(network net, const device_info& device) {
  std::vector<halo> needs(net.nodes.size());
  std::vector<std::int64_t> savings(net.values.size());
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    const node& each = net.nodes[position];
    const halo_wish wish = each.what().wish_for_halo(problem_of(net, each), device);
    needs[position] = wish.need;
    savings[each.inputs[0]] = std::min(size_limit, savings[each.inputs[0]] + wish.saving);
  }

  std::vector<value_id> copies(net.values.size(), no_index);
  std::size_t position = 0;
  for (node& each : std::exchange(net.nodes, {})) {
    const halo& need = needs[position++];
    value_id& input = each.inputs[0];
    if (!need.begin.empty()) {
      if (!net.values[input].is_inner() && savings[input] > cost_of_copying(net.tensor(input), device)) {
        if (copies[input] == no_index) {
          copies[input] = net.add_twin(input, net.tensor(input).layout);
          net.nodes.push_back(copy_node(text("pad ", net.values[input].name), input, copies[input]));
        }
        input = copies[input];
      }
      if (net.values[input].is_inner()) widen_halo(net.values[input].tensor, need);
    }
    net.nodes.push_back(std::move(each));
  }
  return net;
}

}  // namespace tenslet::detail
