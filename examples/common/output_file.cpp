#include "common/output_file.hpp"

#include <list>
#include <random>
#include <stdexcept>
#include <utility>

#include "common/stdio_file.hpp"

namespace examples {
namespace {

namespace fs = std::filesystem;

void write_and_close(detail::stdio_file file, const std::string& bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) detail::throw_errno();
  if (std::fclose(file.release()) != 0) detail::throw_errno();
}

/// A new file that takes the place of `path`. Unless it is kept, the destructor brings back what was there.
class replacement {
public:
  // A symbolic link stays a link.
  explicit replacement(const fs::path& path) : path_(fs::weakly_canonical(path)) {}
  replacement(const replacement&) = delete;
  replacement& operator=(const replacement&) = delete;
  ~replacement() {
    std::error_code ignored;
    fs::remove(new_, ignored);
    if (is_kept_) {
      fs::remove(old_, ignored);
    } else if (has_old_) {
      fs::rename(old_, path_, ignored);
    } else if (is_placed_) {
      fs::remove(path_, ignored);
    }
  }

  void write(const std::string& bytes) const { write_and_close(detail::open_file(new_, "wbx"), bytes); }

  void place() {
    if (fs::exists(path_)) {
      fs::rename(path_, old_);
      has_old_ = true;
    }
    fs::rename(new_, path_);
    is_placed_ = true;
  }

  void keep() { is_kept_ = true; }

private:
  fs::path beside(const char* prefix) const {
    return path_.parent_path() / (prefix + std::to_string(std::random_device{}()));
  }

  fs::path path_, new_ = beside(".partial-"), old_ = beside(".replaced-");
  bool has_old_ = false, is_placed_ = false, is_kept_ = false;
};

}  // namespace

void write_files(const std::vector<output_file>& files) {
  std::list<std::pair<const output_file*, replacement>> regular;
  std::vector<const output_file*> direct;
  const output_file* current = nullptr;
  try {
    for (const output_file& file : files) {
      current = &file;
      if (fs::exists(file.path) && !fs::is_regular_file(file.path)) {
        direct.push_back(&file);
      } else {
        regular.emplace_back(&file, file.path).second.write(file.bytes);
      }
    }
    // A pipe can block, or end the program, so no file has been replaced yet.
    for (const output_file* file : direct) {
      current = file;
      write_and_close(detail::open_file(file->path, "wb"), file->bytes);
    }
    for (auto& [file, made] : regular) {
      current = file;
      made.place();
    }
  } catch (const std::system_error& error) {
    // Last first, in case two names lead to one file.
    while (!regular.empty()) regular.pop_back();
    throw std::runtime_error("cannot write " + current->path.string() + ": " + error.code().message());
  }
  for (auto& [file, made] : regular) made.keep();
}

void require_distinct(const std::vector<fs::path>& read, const std::vector<fs::path>& written) {
  std::vector<fs::path> taken = read;
  for (const fs::path& path : written) {
    if (path.empty() || (fs::exists(path) && !fs::is_regular_file(path))) continue;
    for (const fs::path& other : taken) {
      // `equivalent` knows only files that exist.
      std::error_code unknown;
      const auto resolved = [&](const fs::path& each) {
        return fs::weakly_canonical(fs::absolute(each), unknown);
      };
      if (!other.empty() &&
          (fs::equivalent(path, other, unknown) || (resolved(path) == resolved(other) && !unknown)))
        throw std::runtime_error("writing " + path.string() + " would replace " + other.string());
    }
    taken.push_back(path);
  }
}

void flush_standard_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace examples
