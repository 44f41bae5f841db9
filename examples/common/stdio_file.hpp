#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>
#include <vector>

namespace examples::detail {

struct close_file {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using stdio_file = std::unique_ptr<std::FILE, close_file>;

[[noreturn]] inline void throw_errno() { throw std::system_error(errno, std::generic_category()); }

inline stdio_file open_file(const std::filesystem::path& path, const char* mode) {
  stdio_file file(std::fopen(path.c_str(), mode));
  if (!file) throw_errno();
  return file;
}

/// Works on a pipe too, whose size is not known.
inline std::vector<std::uint8_t> read_rest(std::FILE* file) {
  constexpr std::size_t piece = 1 << 16;
  std::vector<std::uint8_t> bytes;
  while (std::feof(file) == 0) {
    const std::size_t size = bytes.size();
    bytes.resize(size + piece);
    bytes.resize(size + std::fread(&bytes[size], 1, piece, file));
    if (std::ferror(file) != 0) throw_errno();
  }
  return bytes;
}

}  // namespace examples::detail
