// ONNX Runtime's graph, in the importer's terms.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <onnxruntime_cxx_api.h>

#include <tenslet/onnx/description.hpp>

namespace provider {

using tenslet::onnx_import::model_description;
using tenslet::onnx_import::node_description;
using tenslet::onnx_import::port_description;

/// Not for a tensor of strings.
std::string_view bytes_of(Ort::ConstValue tensor);

/// A copy.
tenslet::onnx_import::array array_of(Ort::ConstValue tensor);

/// ONNX Runtime 1.23 describes a scalar and a tensor of unknown rank alike, so neither gets extents.
port_description port_of(Ort::ConstValueInfo tensor);

/// An operator that tenslet lacks gets no attributes. Some have kinds that ONNX Runtime cannot hand out.
node_description node_of(Ort::ConstNode node);

/// A copy of its values, or of its default if it is an input too.
tenslet::onnx_import::array initializer_of(Ort::ConstValueInfo tensor);

inline bool has_initializer(Ort::ConstValueInfo tensor) {
  return tensor.IsConstantInitializer() || tensor.IsOptionalGraphInput();
}

inline bool has(const std::vector<port_description>& ports, const std::string& name) {
  return std::ranges::count(ports, name, &port_description::name) != 0;
}

/// The list without those that are left out.
inline std::vector<Ort::ConstValueInfo> present(std::vector<Ort::ConstValueInfo> tensors) {
  std::erase_if(tensors, [](const OrtValueInfo* each) { return each == nullptr; });
  return tensors;
}

/// The nodes of `graph`, with the inputs and outputs of the node that stands for them.
model_description model_of(Ort::ConstGraph graph, Ort::ConstNode fused);

}  // namespace provider
