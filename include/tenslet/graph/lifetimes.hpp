// When each inner value needs its memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tenslet/graph/network.hpp>

namespace tenslet::detail {

/// A stretch of memory, reserved from the node at `first` to the one at `last`.
struct reservation {
  /// More than one if values with the same halo take turns in it.
  std::vector<value_id> tenants{};
  std::int64_t bytes = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t arena = 0;
  std::int64_t offset = 0;

  std::int64_t end() const { return offset + bytes; }
};

inline std::vector<std::int64_t> arena_sizes(const std::vector<reservation>& all) {
  std::vector<std::int64_t> sizes;
  for (const reservation& each : all) {
    if (each.arena >= sizes.size()) sizes.resize(each.arena + 1);
    sizes[each.arena] = std::max(sizes[each.arena], each.end());
  }
  return sizes;
}

/// Values in an arena start on multiples of this, which is all the alignment that any kernel uses.
inline constexpr std::int64_t arena_alignment = 128;

/// One reservation for each inner value that has memory of its own, in the order of first use.
inline std::vector<reservation> find_lifetimes(const network& net) {
  std::vector<reservation> all;
  std::vector<std::size_t> found(net.values.size(), no_index);
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    const auto touch = [&](value_id id) {
      const value_id root = net.root(id);
      if (!net.values[root].is_inner()) return;
      if (found[root] == no_index) {
        const std::int64_t bytes = buffer_size(net.tensor(root)) * size_of(net.tensor(root).type);
        found[root] = all.size();
        all.push_back({{root}, round_up(bytes, arena_alignment), position});
      }
      all[found[root]].last = position;
    };
    node::for_each_read(net.nodes[position], touch);
    for (const value_id id : net.nodes[position].outputs) touch(id);
  }
  return all;
}

/// The bytes that are reserved while each node runs.
inline std::vector<std::int64_t> bytes_over_time(const std::vector<reservation>& all, std::size_t nodes) {
  std::vector<std::int64_t> load(nodes + 1);
  for (const reservation& each : all) {
    load[each.first] += each.bytes;
    load[each.last + 1] -= each.bytes;
  }
  for (std::size_t position = 1; position < load.size(); ++position) load[position] += load[position - 1];
  return load;
}

/// The bytes of the largest set of inner values that are alive together, counting elements alone.
inline std::int64_t live_bytes(const network& net) {
  std::vector<reservation> all = find_lifetimes(net);
  for (reservation& each : all) {
    const descriptor& tensor = net.tensor(each.tenants[0]);
    each.bytes = element_count(tensor.extents) * size_of(tensor.type);
  }
  const std::vector<std::int64_t> load = bytes_over_time(all, net.nodes.size());
  return *std::max_element(load.begin(), load.end());
}

/// How far the memory pass looks, in nodes. It keeps them linear.
inline constexpr std::size_t memory_horizon = 64;

}  // namespace tenslet::detail
