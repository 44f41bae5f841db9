// Reads and writes ONNX's tensors.
#pragma once

#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <limits>
#include <system_error>

#include <tenslet/onnx.hpp>
#include <tenslet/onnx/tensor_file.hpp>

namespace tenslet::onnx_import {
namespace {

std::string read_part(const std::filesystem::path& path, std::int64_t offset, std::int64_t length) {
  std::error_code problem;
  const auto size = static_cast<std::int64_t>(file_size(path, problem));
  if (problem) fail(path.string(), ": ", problem.message());
  if (size - offset < length) fail(path.string(), " is cut off");
  std::ifstream file(path, std::ios::binary);
  std::string bytes(static_cast<std::size_t>(length), '\0');
  if (!file.seekg(offset).read(bytes.data(), length))
    fail(path.string(), ": ", std::generic_category().message(errno));
  return bytes;
}

std::int64_t byte_count(const std::string& digits) {
  std::int64_t count = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (problem != std::errc() || end != digits.data() + digits.size() || count < 0)
    fail("'", digits, "' is not a number of bytes");
  return count;
}

std::string external_bytes(const onnx_file::Tensor& tensor, std::int64_t needed, data_files& files) {
  std::filesystem::path location;
  std::int64_t offset = 0, length = needed;
  for (const auto& entry : tensor.external_data()) {
    if (entry.key() == "location") location = std::filesystem::path(entry.value()).lexically_normal();
    if (entry.key() == "offset") offset = byte_count(entry.value());
    if (entry.key() == "length") length = byte_count(entry.value());
  }
  if (!files.folder)
    fail("its data is in the file '", location.string(), "', so loading needs the folder of that");
  if (location.empty() || location.has_root_path() || *location.begin() == "..")
    fail("its data file '", location.string(), "' is not inside the model's folder");
  if (length != needed) fail("it has ", length, " bytes of data, but its shape needs ", needed);
  return read_part(*files.used.insert(*files.folder / location).first, offset, length);
}

/// Narrow types, f16 among them, lie in the low bytes of a wider field.
template <class Field>
std::string field_bytes(const Field& field, std::size_t width) {
  std::string bytes;
  for (const auto number : field) bytes.append(reinterpret_cast<const char*>(&number), width);
  return bytes;
}

std::string listed_bytes(const onnx_file::Tensor& tensor, element type) {
  if (type == element::f32) return field_bytes(tensor.float_data(), width_of(type));
  if (type == element::f64) return field_bytes(tensor.double_data(), width_of(type));
  if (type == element::i64) return field_bytes(tensor.int64_data(), width_of(type));
  if (type == element::u32) return field_bytes(tensor.uint64_data(), width_of(type));
  return field_bytes(tensor.int32_data(), width_of(type));
}

}  // namespace

void require_message_size(std::uintmax_t bytes) {
  if (bytes > std::numeric_limits<int>::max())
    fail("its ", bytes, " bytes pass the limit of 2 GiB for an ONNX file");
}

bool parse_file(const std::filesystem::path& path, google::protobuf::MessageLite& message) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(std::generic_category().message(errno));
  if (is_regular_file(path)) require_message_size(file_size(path));
  return message.ParseFromIstream(&file);
}

array decoded(onnx_file::Tensor tensor, data_files& files) {
  const auto type = static_cast<element>(tensor.data_type());
  const dimensions extents(tensor.dims().begin(), tensor.dims().end());
  try {
    const std::int64_t needed = count_of(extents) * static_cast<std::int64_t>(width_of(type));
    if (width_of(type) == 0) return {type, extents, {}};
    const array stored(type, extents,
                       tensor.data_location() == 1 ? external_bytes(tensor, needed, files)
                       : tensor.has_raw_data()     ? std::move(*tensor.mutable_raw_data())
                                                   : listed_bytes(tensor, type));
    // A file may hold any byte for "true".
    return type == element::boolean ? array::of_integers(type, extents, stored.integers()) : stored;
  } catch (const invalid_request& problem) {
    fail("tensor '", tensor.name(), "': ", problem.what());
  }
}

}  // namespace tenslet::onnx_import

namespace tenslet {

onnx_tensor onnx_tensor::load(const std::filesystem::path& file) {
  using namespace onnx_import;
  onnx_file::Tensor message;
  try {
    if (!parse_file(file, message) || !message.has_data_type()) fail("not an ONNX tensor, or a damaged one");
    std::string own_name = message.name();
    data_files beside{file.parent_path()};
    const array values = decoded(std::move(message), beside);
    const std::span stored = std::as_bytes(std::span(values.bytes()));
    return {
        std::move(own_name), device_type(values.type()), values.extents(), {stored.begin(), stored.end()}};
  } catch (const invalid_request& problem) {
    fail(file.string(), ": ", problem.what());
  }
}

std::string onnx_tensor::serialized() const {
  onnx_file::Tensor message;
  message.set_name(name);
  message.set_data_type(static_cast<int>(onnx_import::element_of(type)));
  for (const std::int64_t extent : extents) message.add_dims(extent);
  message.set_raw_data(bytes.data(), bytes.size());
  onnx_import::require_message_size(message.ByteSizeLong());
  return message.SerializeAsString();
}

}  // namespace tenslet
