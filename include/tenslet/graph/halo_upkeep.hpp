// Keeps halos zero although memory is reused. In order of preference, a halo shares its bytes only with equal
// halos, gets a buffer apart, or is cleared on every run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tenslet/graph/costs.hpp>
#include <tenslet/graph/halo_clearing.hpp>
#include <tenslet/graph/lifetimes.hpp>

namespace tenslet::detail {

/// Values with equal descriptors have their halos at the same offsets. If they use one reservation one after
/// another, its halo stays zero. They are joined in that way unless keeping the reservation between them
/// raises the peak of memory.
inline std::vector<reservation> share_halos(std::vector<reservation> all, const network& net) {
  std::vector<std::int64_t> load = bytes_over_time(all, net.nodes.size());
  const std::int64_t peak = *std::max_element(load.begin(), load.end());
  std::vector<reservation> shared;
  std::vector<std::vector<std::size_t>> ending_at(net.nodes.size());
  const auto extend_earlier = [&](const reservation& next) {
    for (std::size_t end = next.first; end-- > 0 && next.first - end <= memory_horizon;) {
      for (const std::size_t number : ending_at[end]) {
        reservation& earlier = shared[number];
        if (earlier.last != end || net.tensor(earlier.tenants[0]) != net.tensor(next.tenants[0])) continue;
        for (std::size_t position = end + 1; position < next.first; ++position) load[position] += next.bytes;
        earlier.tenants.push_back(next.tenants[0]);
        earlier.last = next.last;
        return number;
      }
      if (load[end] + next.bytes > peak) break;
    }
    return no_index;
  };
  for (reservation& next : all) {
    const bool has_halo = net.tensor(next.tenants[0]).spacing.zero_padding;
    const std::size_t number = has_halo ? extend_earlier(next) : no_index;
    if (has_halo) ending_at[next.last].push_back(number == no_index ? shared.size() : number);
    if (number == no_index) shared.push_back(std::move(next));
  }
  return shared;
}

/// Removes and returns the reservations whose halo is exposed: another value overwrites its bytes at some
/// time. They come in order of use.
inline std::vector<reservation> take_exposed_halos(std::vector<reservation>& all, const network& net) {
  std::sort(all.begin(), all.end(), [](const reservation& a, const reservation& b) {
    return std::tie(a.arena, a.offset, a.first) < std::tie(b.arena, b.offset, b.first);
  });
  std::vector<reservation> safe, exposed;
  std::int64_t reached = 0;
  for (std::size_t number = 0; number < all.size(); ++number) {
    const reservation& each = all[number];
    if (number > 0 && all[number - 1].arena != each.arena) reached = 0;
    const bool meets_next =
        number + 1 < all.size() && all[number + 1].arena == each.arena && all[number + 1].offset < each.end();
    const bool has_halo = net.tensor(each.tenants[0]).spacing.zero_padding;
    (has_halo && (reached > each.offset || meets_next) ? exposed : safe).push_back(each);
    reached = std::max(reached, each.end());
  }
  all = std::move(safe);
  std::stable_sort(exposed.begin(), exposed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  return exposed;
}

/// Moves exposed halos to arenas of their own, until `spare` bytes are spent. Equal halos share an arena.
/// Those that save the most clearing for each byte go first.
inline std::vector<reservation> set_halos_apart(std::vector<reservation> all, const network& net,
                                                std::int64_t spare) {
  std::size_t arena = arena_sizes(all).size();
  std::vector<std::vector<reservation>> turns;
  std::map<std::string, std::size_t> latest_turns;
  for (reservation& next : take_exposed_halos(all, net)) {
    const descriptor& tensor = net.tensor(next.tenants[0]);
    std::size_t& latest = latest_turns.try_emplace(to_string(tensor), no_index).first->second;
    const reservation* earlier = latest == no_index ? nullptr : &turns[latest].back();
    if (earlier == nullptr || earlier->last >= next.first || net.tensor(earlier->tenants[0]) != tensor) {
      latest = turns.size();
      turns.emplace_back();
    }
    turns[latest].push_back(std::move(next));
  }
  std::stable_sort(turns.begin(), turns.end(), [](const auto& a, const auto& b) {
    return a[0].bytes / std::ssize(a) < b[0].bytes / std::ssize(b);
  });
  for (const std::vector<reservation>& members : turns) {
    if (members[0].bytes > spare) {
      all.insert(all.end(), members.begin(), members.end());
      continue;
    }
    spare -= members[0].bytes;
    reservation joint{{}, members[0].bytes, members[0].first, members.back().last, arena++};
    for (const reservation& each : members)
      joint.tenants.insert(joint.tenants.end(), each.tenants.begin(), each.tenants.end());
    all.push_back(std::move(joint));
  }
  return all;
}

/// Arenas start as zeros. A halo that is still exposed is cleared on every run, before its first tenant is
/// written. On a GPU, where that launch can cost more than the bounds tests, its readers may keep those
/// instead.
inline network clear_exposed_halos(network net, std::vector<reservation> all, const device_info& device) {
  std::vector<std::int64_t> savings(net.values.size());
  for (const node& each : net.nodes) {
    std::int64_t& saving = savings[net.root(each.inputs[0])];
    saving = std::min(size_limit, saving + each.what().wish_for_halo(problem_of(net, each), device).saving);
  }

  std::vector<std::vector<value_id>> cleared_before(net.nodes.size());
  std::vector<char> given_up(net.values.size());
  for (const reservation& each : take_exposed_halos(all, net)) {
    std::int64_t saving = 0;
    for (const value_id id : each.tenants) saving = std::min(size_limit, saving + savings[id]);
    if (device.kind == device_kind::cpu || saving > cost_of_launch(device)) {
      cleared_before[each.first].push_back(each.tenants[0]);
    } else {
      for (const value_id id : each.tenants) given_up[id] = 1;
    }
  }
  for (value_id id = 0; id < net.values.size(); ++id) {
    if (given_up[net.root(id)] != 0) net.values[id].tensor.spacing.zero_padding = false;
  }

  std::size_t position = 0;
  for (node& each : std::exchange(net.nodes, {})) {
    for (const value_id id : cleared_before[position++]) {
      net.nodes.push_back({text("clear the halo of ", net.values[id].name), halo_clearing(), {id}, {id}});
    }
    net.nodes.push_back(std::move(each));
  }
  return net;
}

}  // namespace tenslet::detail
