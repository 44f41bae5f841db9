// Shorthands for graphs that are only planned: their weights are descriptors, and no device is needed.
#pragma once

#include <tenslet/graph/passes.hpp>
#include <tenslet/graph/report.hpp>
#include <tenslet/tenslet.hpp>

#include "support/properties.hpp"

namespace graph_tests {

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;
using detail::network;
using value = graph::value;
using lines = std::vector<std::string>;

inline const device_info a_cpu{.kind = device_kind::cpu, .compute_units = 4};
inline const device_info a_gpu{.kind = device_kind::gpu, .compute_units = 64};

inline descriptor planar(const shape& extents, data_type type = data_type::f32) {
  return {type, bfyx{}, extents};
}

/// A convolution that keeps the size, unless `given` says otherwise.
inline value convolved(graph& net, const value& input, std::int64_t features, std::int64_t window,
                       const std::string& name = {},
                       const convolution_parameters& given = {.auto_pad = auto_pad::same_upper}) {
  return net.add(convolve(planar({features, input.extents()[1], window, window}, input.type()), given), input,
                 {name});
}

/// What each node does, as in "convolution | add | relu".
inline lines work_of(const network& net) {
  lines all;
  for (const detail::node& each : net.nodes) all.push_back(detail::work_text(each));
  return all;
}

inline const detail::node& node_named(const network& net, const std::string& name) {
  const auto found = std::ranges::find(net.nodes, name, &detail::node::name);
  INFO(name);
  REQUIRE(found != net.nodes.end());
  return *found;
}

inline const descriptor& input_of(const network& net, const std::string& name) {
  return net.tensor(node_named(net, name).inputs[0]);
}

inline const descriptor& output_of(const network& net, const std::string& name) {
  return net.tensor(node_named(net, name).outputs[0]);
}

/// The kernel that the planner would give a node.
inline std::string kernel_of(const network& net, const std::string& name, const device_info& device) {
  const detail::node& each = node_named(net, name);
  const detail::problem task = problem_of(net, each);
  return std::string(detail::choose(task, each.call.candidates(task.tags()), device).kernel);
}

}  // namespace graph_tests
