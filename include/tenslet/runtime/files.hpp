// Whole files, read in one piece and replaced atomically.
#pragma once

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <tenslet/core/error.hpp>

namespace tenslet::detail {

struct file_closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using open_file = std::unique_ptr<std::FILE, file_closer>;

/// Nothing, with errno set, if the file cannot be read or is longer than `most` bytes.
inline std::optional<std::string> read_file(const std::string& path, std::size_t most) {
  const open_file file(std::fopen(path.c_str(), "rb"));
  if (!file) return std::nullopt;
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), count);
    if (bytes.size() > most) {
      errno = EFBIG;
      return std::nullopt;
    }
  }
  return std::ferror(file.get()) != 0 ? std::nullopt : std::optional(std::move(bytes));
}

/// Readers see the old file or the new one, never a part. False, with errno set, if the old one stays.
inline bool replace_file(const std::string& path, std::string_view bytes,
                         std::filesystem::perms access = std::filesystem::perms::unknown) {
  static std::atomic<std::int64_t> serial{0};
  const std::string temporary =
      text(path, '.', std::chrono::steady_clock::now().time_since_epoch().count(), '.', serial++, ".part");
  open_file file(std::fopen(temporary.c_str(), "wbx"));
  if (!file) return false;
  std::error_code has_no_permissions;
  if (access != std::filesystem::perms::unknown)
    std::filesystem::permissions(temporary, access, has_no_permissions);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
  if (std::fclose(file.release()) == 0 && written && std::rename(temporary.c_str(), path.c_str()) == 0)
    return true;
  const int cause = errno;
  static_cast<void>(std::remove(temporary.c_str()));
  errno = cause;
  return false;
}

/// `replace_file` for a user's file: a symbolic link stays a link, and the permissions stay as they are.
inline void save_file(const std::string& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code missing;
  const fs::file_status old = fs::status(path, missing);
  if (fs::exists(old) && !fs::is_regular_file(old)) fail("cannot write ", path, ": it is not a regular file");
  const std::string target = fs::exists(old) ? fs::canonical(path, missing).string() : path;
  if (!replace_file(target, bytes, old.permissions()))
    throw error(text("cannot write ", path, ": ", std::generic_category().message(errno)));
}

}  // namespace tenslet::detail
