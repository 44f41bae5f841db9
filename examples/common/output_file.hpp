#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace examples {

struct output_file {
  std::filesystem::path path;
  std::string bytes;
};

/// Writes all of a program's files, or none. A failure throws a one-line std::runtime_error, and leaves the
/// files that were there before as they were. A pipe or device is written directly.
void write_files(const std::vector<output_file>& files);

}  // namespace examples
