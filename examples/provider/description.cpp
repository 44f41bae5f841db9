#include "description.hpp"

#include <cstdint>
#include <string>

#include <tenslet/onnx/operators.hpp>

namespace provider {
namespace {

using namespace tenslet::onnx_import;

template <class Entry>
std::vector<Entry> entries_of(Ort::ConstOpAttr given, OrtOpAttrType single, OrtOpAttrType list) {
  std::vector<Entry> entries;
  if (given.GetType() == single) Ort::ThrowOnError(given.GetValue(entries.emplace_back()));
  if (given.GetType() == list) Ort::ThrowOnError(given.GetValueArray(entries));
  return entries;
}

attribute attribute_of(Ort::ConstOpAttr given) {
  const std::vector<float> reals = entries_of<float>(given, ORT_OP_ATTR_FLOAT, ORT_OP_ATTR_FLOATS);
  attribute result{entries_of<std::int64_t>(given, ORT_OP_ATTR_INT, ORT_OP_ATTR_INTS),
                   {reals.begin(), reals.end()},
                   entries_of<std::string>(given, ORT_OP_ATTR_STRING, ORT_OP_ATTR_STRINGS)};
  if (given.GetType() == ORT_OP_ATTR_TENSOR) {
    Ort::Value tensor;
    Ort::ThrowOnError(given.GetTensorAttributeAsOrtValue(tensor));
    result.tensor = array_of(tensor.GetConst());
  }
  return result;
}

std::vector<std::string> names_of(const std::vector<Ort::ConstValueInfo>& tensors) {
  std::vector<std::string> names;
  names.reserve(tensors.size());
  for (const Ort::ConstValueInfo& each : tensors) names.push_back(each == nullptr ? "" : each.GetName());
  return names;
}

}  // namespace

std::string_view bytes_of(Ort::ConstValue tensor) {
  return {static_cast<const char*>(tensor.GetTensorRawData()), tensor.GetTensorSizeInBytes()};
}

array array_of(Ort::ConstValue tensor) {
  const Ort::TensorTypeAndShapeInfo info = tensor.GetTensorTypeAndShapeInfo();
  const auto type = static_cast<element>(info.GetElementType());
  const array stored(type, info.GetShape(), std::string(width_of(type) == 0 ? "" : bytes_of(tensor)));
  // A file may hold any byte for "true".
  return type == element::boolean ? array::of_integers(type, stored.extents(), stored.integers()) : stored;
}

port_description port_of(Ort::ConstValueInfo tensor) {
  port_description port{tensor.GetName(), tensor.TypeInfo().GetONNXType() == ONNX_TYPE_TENSOR};
  if (!port.is_tensor) return port;
  const Ort::ConstTensorTypeAndShapeInfo info = tensor.TypeInfo().GetTensorTypeAndShapeInfo();
  port.type = static_cast<element>(info.GetElementType());
  if (info.GetDimensionsCount() != 0) port.extents = info.GetShape();
  return port;
}

node_description node_of(Ort::ConstNode node) {
  node_description described{node.GetName(),         node.GetDomain(),           node.GetOperatorType(),
                             node.GetSinceVersion(), names_of(node.GetInputs()), names_of(node.GetOutputs())};
  if (described.name.empty() && !described.outputs.empty()) described.name = described.outputs[0];
  if (find_operator(described) == nullptr) return described;
  for (const Ort::ConstOpAttr& each : node.GetAttributes())
    described.attributes[each.GetName()] = attribute_of(each);
  return described;
}

array initializer_of(Ort::ConstValueInfo tensor) {
  Ort::ConstValue values;
  Ort::ThrowOnError(tensor.GetInitializer(values));
  return array_of(values);
}

model_description model_of(Ort::ConstGraph graph, Ort::ConstNode fused) {
  model_description model;
  for (const Ort::ConstValueInfo& each : fused.GetInputs()) model.inputs.push_back(port_of(each));
  for (const Ort::ConstValueInfo& each : fused.GetOutputs()) model.outputs.push_back(port_of(each));
  for (const Ort::ConstNode& node : graph.GetNodes()) {
    model.nodes.push_back(node_of(node));
    for (const Ort::ConstValueInfo& each : present(node.GetInputs())) {
      if (has_initializer(each) && !model.constants.contains(each.GetName()))
        model.constants.emplace(each.GetName(), initializer_of(each));
    }
  }
  return model;
}

}  // namespace provider
