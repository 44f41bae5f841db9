// A model as plain data. A file reader fills it in, and so can another runtime's graph.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <tenslet/onnx/array.hpp>

namespace tenslet::onnx_import {

/// A single number or word is a list of one.
struct attribute {
  dimensions integers{};
  std::vector<double> reals{};
  std::vector<std::string> words{};
  std::optional<array> tensor{};
};

struct node_description {
  std::string name{};
  /// Empty for ONNX's own operators.
  std::string domain{};
  std::string type{};
  /// The version of ONNX's own operators that applies to it.
  std::int64_t opset = 0;
  /// An empty name stands for one that is left out.
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::map<std::string, attribute, std::less<>> attributes{};
};

struct port_description {
  std::string name{};
  /// False for a sequence, a map and the like.
  bool is_tensor = true;
  element type = element::unknown;
  /// -1 stands for a size that is left open.
  std::optional<dimensions> extents{};
};

struct model_description {
  std::vector<port_description> inputs{};
  std::vector<port_description> outputs{};
  /// One that shares an input's name is its default. One of a type that the host lacks has no bytes.
  std::unordered_map<std::string, array> constants{};
  /// In any order. Local functions are replaced by their bodies.
  std::vector<node_description> nodes{};
  std::set<std::filesystem::path> weight_files{};
};

/// How messages refer to a node.
inline std::string title_of(const node_description& node) {
  return text(node.type, " node '", node.name, '\'');
}

}  // namespace tenslet::onnx_import
