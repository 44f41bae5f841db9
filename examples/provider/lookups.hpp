// Checks the indices of gathers and scatters. For one that is out of range, the device reads a 0 or writes
// nothing. The CPU provider has an error, on which its users count to catch a wrong token or a text that is
// too long.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tenslet/onnx/operators.hpp>

#include "description.hpp"

namespace provider {

class table_lookup {
public:
  using dimensions = tenslet::onnx_import::dimensions;

  /// The importer checks indices that never change, so those are left out.
  static std::vector<table_lookup> all_of(const model_description& model) {
    constexpr auto types = std::to_array<std::string_view>(
        {"Gather", "GatherElements", "GatherND", "Scatter", "ScatterElements", "ScatterND"});
    const auto is_fixed = [&](const std::string& name) {
      return model.constants.contains(name) && !has(model.inputs, name);
    };
    std::vector<table_lookup> found;
    for (const node_description& each : model.nodes) {
      if (std::ranges::count(types, each.type) == 0 || is_fixed(each.inputs[1])) continue;
      found.push_back(table_lookup(each));
      if (is_fixed(each.inputs[0]))
        found.back().fixed_extents_ = model.constants.at(each.inputs[0]).extents();
    }
    return found;
  }

  const std::string& indices() const { return node_.inputs[1]; }
  /// Those of a table of weights.
  const std::optional<dimensions>& fixed_extents() const { return fixed_extents_; }

  /// Gives the extents of any other table.
  node_description shape_node() const {
    const std::string name = "the shape of the table of " + node_.outputs[0];
    return {name, node_.domain, "Shape", node_.opset, {node_.inputs[0]}, {name}};
  }

  /// The last axis of GatherND's and ScatterND's indices goes through several axes of the table.
  void check(const tenslet::onnx_import::array& given, const dimensions& table) const {
    using namespace tenslet::onnx_import;
    const bool has_tuples = node_.type.ends_with("ND");
    const auto named = node_.attributes.find(has_tuples ? "batch_dims" : "axis");
    const std::size_t first =
        axis_position(named == node_.attributes.end() ? 0 : named->second.integers.at(0), table.size());
    const auto axes = static_cast<std::size_t>(has_tuples ? given.extents().back() : 1);
    for (std::size_t number = 0; const std::int64_t index : given.integers()) {
      const std::int64_t length = table.at(first + number++ % axes);
      if (index < -length || index >= length)
        fail(title_of(node_), ": the index ", index, " lies outside its table of ", length);
    }
  }

private:
  explicit table_lookup(node_description node) : node_(std::move(node)) {}

  node_description node_;
  std::optional<dimensions> fixed_extents_;
};

}  // namespace provider
