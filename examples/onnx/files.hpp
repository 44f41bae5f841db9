// Reads and writes ONNX's files. Every failure is a one-line std::runtime_error that names the file.
#pragma once

#include <filesystem>
#include <string>

#include "array.hpp"

namespace onnx_import {

struct model_file {
  onnx::ModelProto model;
  /// Where its external weights are looked for.
  std::filesystem::path folder;
  /// The version of the standard operators.
  std::int64_t opset = 0;
};

struct named_array {
  std::string name;
  array values;
};

model_file read_model(const std::filesystem::path& path);

/// External data must lie in `folder` or below it.
array to_array(const onnx::TensorProto& tensor, const std::filesystem::path& folder);

named_array read_tensor(const std::filesystem::path& path);

/// The file that `read_tensor` reads.
std::string tensor_bytes(const named_array& tensor);

}  // namespace onnx_import
