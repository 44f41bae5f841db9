#include "files.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <system_error>

namespace onnx_import {
namespace {

constexpr std::int64_t newest_opset = 25;

std::ifstream open_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(path.string(), ": ", std::generic_category().message(errno));
  return file;
}

std::int64_t byte_count(const std::string& digits) {
  std::int64_t count = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (problem != std::errc() || end != digits.data() + digits.size() || count < 0) {
    fail("'", digits, "' is not a number of bytes");
  }
  return count;
}

array from_external_file(const onnx::TensorProto& tensor, const dimensions& extents, std::int64_t bytes,
                         const std::filesystem::path& folder) {
  std::filesystem::path location;
  std::int64_t offset = 0, length = bytes;
  for (const auto& entry : tensor.external_data()) {
    if (entry.key() == "location") location = std::filesystem::path(entry.value()).lexically_normal();
    if (entry.key() == "offset") offset = byte_count(entry.value());
    if (entry.key() == "length") length = byte_count(entry.value());
  }
  if (location.empty() || location.has_root_path() || *location.begin() == "..") {
    fail("its data file '", location.string(), "' is not inside the model's folder");
  }
  if (length != bytes) fail("it has ", length, " bytes of data, but its shape ", extents, " needs ", bytes);
  const std::filesystem::path path = folder / location;
  std::ifstream file = open_file(path);
  if (static_cast<std::int64_t>(std::filesystem::file_size(path)) - offset < length)
    fail(path.string(), " is cut off");
  array values(tensor.data_type(), extents);
  if (!file.seekg(offset).read(values.bytes().data(), length)) fail(path.string(), " cannot be read");
  return values;
}

/// Narrow types, f16 among them, lie in the low bytes of a wider field.
template <class Field>
array from_field(const Field& field, int type, const dimensions& extents) {
  if (field.size() != element_count(extents))
    fail("it has ", field.size(), " values, but the shape ", extents);
  array values(type, extents);
  char* next = values.bytes().data();
  for (const auto value : field) {
    std::memcpy(next, &value, values.width());
    next += values.width();
  }
  return values;
}

array decode(const onnx::TensorProto& tensor, const std::filesystem::path& folder) {
  const int type = tensor.data_type();
  const dimensions extents(tensor.dims().begin(), tensor.dims().end());
  const std::int64_t bytes = element_count(extents) * static_cast<std::int64_t>(array(type, {}).width());
  if (tensor.data_location() == onnx::TensorProto::EXTERNAL)
    return from_external_file(tensor, extents, bytes, folder);
  if (tensor.has_raw_data()) {
    if (std::ssize(tensor.raw_data()) != bytes) {
      fail("it has ", tensor.raw_data().size(), " bytes of data, but its shape ", extents, " needs ", bytes);
    }
    array values(type, extents);
    values.bytes() = tensor.raw_data();
    return values;
  }
  switch (type) {
    case onnx::TensorProto::FLOAT:
      return from_field(tensor.float_data(), type, extents);
    case onnx::TensorProto::DOUBLE:
      return from_field(tensor.double_data(), type, extents);
    case onnx::TensorProto::INT64:
      return from_field(tensor.int64_data(), type, extents);
    case onnx::TensorProto::UINT32:
      return from_field(tensor.uint64_data(), type, extents);
    default:
      return from_field(tensor.int32_data(), type, extents);
  }
}

}  // namespace

model_file read_model(const std::filesystem::path& path) {
  model_file file{{}, path.parent_path()};
  std::ifstream stream = open_file(path);
  if (!file.model.ParseFromIstream(&stream) || file.model.graph().output().empty()) {
    fail(path.string(), ": not an ONNX model, or a damaged one");
  }
  for (const auto& import : file.model.opset_import()) {
    if (import.domain().empty() || import.domain() == "ai.onnx") file.opset = import.version();
  }
  if (file.model.opset_import().empty()) fail(path.string(), ": names no opset, so it is damaged or cut off");
  if (file.opset > newest_opset) fail(path.string(), ": opset ", file.opset, " is newer than ", newest_opset);
  return file;
}

array to_array(const onnx::TensorProto& tensor, const std::filesystem::path& folder) {
  try {
    return decode(tensor, folder);
  } catch (const std::runtime_error& problem) {
    fail("tensor '", tensor.name(), "': ", problem.what());
  }
}

named_array read_tensor(const std::filesystem::path& path) {
  onnx::TensorProto tensor;
  std::ifstream stream = open_file(path);
  if (!tensor.ParseFromIstream(&stream) || !tensor.has_data_type()) {
    fail(path.string(), ": not an ONNX tensor, or a damaged one");
  }
  try {
    return {tensor.name(), decode(tensor, path.parent_path())};
  } catch (const std::runtime_error& problem) {
    fail(path.string(), ": ", problem.what());
  }
}

std::string tensor_bytes(const named_array& tensor) {
  onnx::TensorProto message;
  message.set_name(tensor.name);
  message.set_data_type(tensor.values.type());
  for (const std::int64_t extent : tensor.values.extents()) message.add_dims(extent);
  message.set_raw_data(tensor.values.bytes());
  std::string bytes;
  if (!message.SerializeToString(&bytes))
    fail("the tensor '", tensor.name, "' passes protobuf's limit of 2 GiB");
  return bytes;
}

}  // namespace onnx_import
