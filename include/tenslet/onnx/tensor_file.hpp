// What the readers of models and of tensors share.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include <tenslet/onnx/file.pb.h>
#include <tenslet/onnx/array.hpp>

namespace tenslet::onnx_import {

/// Throws if protobuf cannot take so many bytes.
void require_message_size(std::uintmax_t bytes);

/// False if the file holds no such message. Throws if it cannot be opened, or is too large.
bool parse_file(const std::filesystem::path& path, google::protobuf::MessageLite& message);

/// Where tensors may keep their data outside the message.
struct data_files {
  /// Without it, such a tensor is refused.
  std::optional<std::filesystem::path> folder{};
  /// Those that have been read.
  std::set<std::filesystem::path> used{};
};

array decoded(onnx_file::Tensor tensor, data_files& files);

}  // namespace tenslet::onnx_import
