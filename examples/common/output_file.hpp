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

/// Throws if writing one of `written` would replace one of `read`, or another of `written`. Empty paths do
/// not count.
void require_distinct(const std::vector<std::filesystem::path>& read,
                      const std::vector<std::filesystem::path>& written);

/// Throws if anything that was printed could not be written.
void flush_standard_output();

}  // namespace examples
