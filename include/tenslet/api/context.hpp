// A context is a command queue and the programs built for it.
#pragma once

#include <cerrno>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include <tenslet/api/engine.hpp>

namespace tenslet {

class context;

namespace detail {
inline engine& engine_of(const context& owner);
}

/// A handle: copies share everything, and tensors keep their context alive. Safe to use from many threads.
class context {
public:
  /// On the best device: a GPU before a CPU. The environment variable TENSLET_DEVICE narrows the choice.
  context() : context(default_device()) {}
  explicit context(const tenslet::device& where) : engine_(std::make_shared<detail::engine>(where)) {}

  /// Works on the application's queue, in order or not. Its reference count is as before once the last copy
  /// and the last tensor are gone.
  static context borrow(cl_command_queue queue) { return context(std::make_shared<detail::engine>(queue)); }

  const tenslet::device& device() const { return engine().queue().device(); }
  cl_command_queue queue() const { return engine().queue().get(); }
  cl_context get() const { return engine().queue().context(); }

  /// Blocks until everything on the queue has run.
  void finish() const { detail::check(clFinish(queue()), "clFinish"); }

  build_statistics statistics() const { return engine().statistics(); }

  /// From now on, keeps program binaries in `directory`, so that the next process builds nothing. The entries
  /// used longest ago give way to stay within `most_bytes`. Trouble with the disk costs time, nothing else.
  void use_disk_cache(const std::string& directory, std::size_t most_bytes = std::size_t{256} << 20) const {
    if (directory.empty()) detail::fail("use_disk_cache: the directory's name is empty");
    engine().programs().use_store(std::make_shared<detail::disk_cache>(directory, most_bytes));
  }

  /// Adds the entries of a file that `save_tuning` wrote. Returns a remark for each line that is not used
  /// here.
  std::vector<std::string> load_tuning(const std::string& path) const {
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    const std::optional<std::string> file = detail::read_file(path, most_bytes);
    if (!file)
      detail::fail("cannot read the tuning file ", path, ": ", std::generic_category().message(errno));
    return engine().with_tuning(
        [&](detail::tuning_table& table) { return table.merge(*file, device().info); });
  }

  /// Whether an entry is stale shows only when its problem is planned. This lists those found so far.
  std::vector<std::string> tuning_remarks() const { return engine().tuning_remarks(); }

  /// Writes all that was tuned or loaded. The file is replaced whole, or not at all.
  void save_tuning(const std::string& path) const {
    detail::save_file(path,
                      engine().with_tuning([](detail::tuning_table& table) { return table.to_text(); }));
  }

private:
  explicit context(std::shared_ptr<detail::engine> shared) : engine_(std::move(shared)) {}
  detail::engine& engine() const { return *detail::unless_moved(engine_, "context"); }
  friend detail::engine& detail::engine_of(const context& owner);

  std::shared_ptr<detail::engine> engine_;
};

inline detail::engine& detail::engine_of(const context& owner) { return owner.engine(); }

}  // namespace tenslet
