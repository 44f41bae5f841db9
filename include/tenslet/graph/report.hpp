// Shows a compiled network: as a plan to read, and as a Graphviz drawing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/graph/memory.hpp>

namespace tenslet::detail {

inline std::string dot_label(std::initializer_list<std::string_view> lines) {
  std::string label = "label=\"";
  for (const std::string_view line : lines) {
    if (line.empty()) continue;
    for (const char letter : printable(line)) {
      if (letter == '"' || letter == '\\') label += '\\';
      label += letter;
      if (letter == '&') label += "amp;";
    }
    label += "\\n";
  }
  return label + '"';
}

inline std::string format_and_extents(const descriptor& tensor) {
  return text(name_of(tensor.type), ' ', tensor.layout.name(), ' ', tensor.extents);
}

/// "halo {1, 1} {1, 1}": the zeros before and after each spatial axis.
inline std::string halo_text(const descriptor& tensor) {
  const spacing& gaps = tensor.spacing;
  if (!gaps.zero_padding || gaps.pad_begin.empty() || gaps.pad_end.empty()) return {};
  const auto spatial = [](const shape& pads) { return std::span<const std::int64_t>(pads).subspan(2); };
  return text("halo ", spatial(gaps.pad_begin), ' ', spatial(gaps.pad_end));
}

inline std::string place_text(const network& net, value_id id) {
  const graph_value &value = net.values[id], &root = net.values[net.root(id)];
  if (value.parent != no_index) return text("inside ", printable(root.name));
  if (value.is_inner()) {
    return text("arena ", value.buffer, " + ", value.tensor.spacing.offset * size_of(value.tensor.type));
  }
  const bool is_input = value.owned_by == owner::input;
  return text(is_input ? "input " : value.owned_by == owner::output ? "output " : "constant ", value.buffer);
}

/// "convolution | add | relu".
inline std::string work_text(const node& each) {
  std::string line(each.call.what->name());
  for (const step& fused : each.call.fused.steps()) append(line, " | ", fused.name);
  return line;
}

inline std::int64_t arena_bytes(const network& net) {
  std::int64_t total = 0;
  for (const std::int64_t bytes : net.arenas) total += bytes;
  return total;
}

struct node_kernel {
  std::string_view name;
  /// Whole lines.
  std::string_view fallbacks;
};

/// `kernels` has an entry for each node.
inline std::string plan_text(const network& net, std::span<const node_kernel> kernels) {
  std::string lines =
      text(net.nodes.size(), " nodes; ", arena_bytes(net), " bytes of activations, of which at most ",
           live_bytes(net), " are alive together\n");
  const auto show = [&](std::string_view verb, value_id id) {
    const std::string zeros = halo_text(net.tensor(id));
    append(lines, "    ", verb, printable(net.values[id].name), ": ", format_and_extents(net.tensor(id)),
           zeros.empty() ? "" : ", ", zeros, ", ", place_text(net, id), '\n');
  };
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    const node& each = net.nodes[position];
    append(lines, position, ". ", printable(each.name), ": ", work_text(each), ", by ",
           kernels[position].name, '\n');
    for (std::string_view rest = kernels[position].fallbacks; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n') + 1);
      append(lines, "    ", line);
      rest.remove_prefix(line.size());
    }
    node::for_each_read(each, [&](value_id id) { show("reads  ", id); });
    for (const value_id id : each.outputs) show("writes ", id);
  }
  return lines;
}

/// Nodes are boxes and values are ellipses: grey if they are the caller's, with a double rim if they have a
/// halo. A dashed line joins a value to the one that it lies in.
inline std::string dot_text(const network& net, std::span<const node_kernel> kernels) {
  std::string lines = "digraph tenslet {\n  node [fontname=\"Helvetica\", fontsize=10];\n";
  std::vector<char> shown(net.values.size());
  for (std::size_t position = 0; position < net.nodes.size(); ++position) {
    const node& each = net.nodes[position];
    append(lines, "  n", position, " [shape=box, ",
           dot_label({each.name, work_text(each), kernels[position].name}), "];\n");
    node::for_each_read(each, [&](value_id id) {
      append(lines, "  v", id, " -> n", position, ";\n");
      shown[id] = shown[net.root(id)] = 1;
    });
    for (const value_id id : each.outputs) {
      append(lines, "  n", position, " -> v", id, ";\n");
      shown[id] = shown[net.root(id)] = 1;
    }
  }
  for (value_id id = 0; id < net.values.size(); ++id) {
    if (shown[id] == 0) continue;
    const graph_value& value = net.values[id];
    const std::string zeros = halo_text(value.tensor);
    append(lines, "  v", id, " [",
           dot_label({value.name, format_and_extents(value.tensor), zeros, place_text(net, id)}),
           value.is_inner() ? "" : ", style=filled", zeros.empty() ? "" : ", peripheries=2", "];\n");
    if (value.parent != no_index)
      append(lines, "  v", id, " -> v", value.parent, " [style=dashed, dir=none];\n");
  }
  return lines + "}\n";
}

}  // namespace tenslet::detail
