// Builds each program once for a context.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <tenslet/plan/candidate.hpp>
#include <tenslet/runtime/device.hpp>
#include <tenslet/runtime/disk_cache.hpp>

namespace tenslet {

struct build_statistics {
  /// Compiled from source.
  std::int64_t programs_built = 0;
  /// Taken from the disk cache instead.
  std::int64_t programs_loaded = 0;
  /// Built, but not written to the disk cache: it is read-only, full or too small.
  std::int64_t programs_not_saved = 0;
};

namespace detail {

class program_cache final : public trial_builder {
public:
  program_cache(cl_context context, const device& where) : context_(context), device_(where) {}

  void use_store(std::shared_ptr<const binary_store> store) {
    const std::lock_guard lock(mutex_);
    store_ = std::move(store);
  }

  /// A kernel object of the caller's own, since setting arguments on a shared one is not thread-safe. Only
  /// threads that want the same program wait for its build.
  handle<cl_kernel> kernel(const std::string& name, const std::string& source, const std::string& options) {
    const device_info& info = device_.info;
    const std::string key =
        text(info.platform, '\n', info.name, '\n', info.driver, '\n', options, '\n', source);
    std::unique_lock cache_lock(mutex_);
    entry& found = programs_[key];
    const std::shared_ptr<const binary_store> store = store_;
    cache_lock.unlock();

    const std::lock_guard build_lock(found.mutex);
    if (!found.program && store) found.program = load(*store, key, options);
    const bool is_new = !found.program;
    if (is_new) found.program = build(name, source, options);
    // Some drivers compile as late as this, so the binary is taken afterwards.
    handle<cl_kernel> made = create("clCreateKernel", clCreateKernel, found.program.get(), name.c_str());
    if (is_new && store && !store->save(key, binary_of(found.program.get()))) ++not_saved_;
    if (!watching_exit_.exchange(true)) watch_for_exit();
    return made;
  }

  /// `source` defines a kernel named `trial`.
  bool builds(std::string_view source) override {
    const std::string program(source);
    std::unique_lock lock(mutex_);
    if (const auto known = trials_.find(program); known != trials_.end()) return known->second;
    lock.unlock();
    bool accepted = true;
    try {
      kernel("trial", program, "-cl-std=CL1.2 -w");
    } catch (const build_error&) {
      accepted = false;
    }
    lock.lock();
    return trials_[program] = accepted;
  }

  build_statistics statistics() const { return {built_, loaded_, not_saved_}; }

private:
  struct entry {
    std::mutex mutex;
    handle<cl_program> program;
  };

  handle<cl_program> build(const std::string& name, const std::string& source, const std::string& options) {
    const char* letters = source.c_str();
    handle program =
        create("clCreateProgramWithSource", clCreateProgramWithSource, context_, 1, &letters, nullptr);
    // Oclgrind cannot run the intrinsic that LLVM leaves where it inlines a function with `restrict`
    // parameters.
    const std::string flags = text(options, device_.info.platform == "Oclgrind" ? " -Drestrict=" : "");
    const cl_int code = clBuildProgram(program.get(), 1, &device_.id, flags.c_str(), nullptr, nullptr);
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BINARY) {
      throw build_error(
          text("building ", name, " for ", device_.info.name, " failed\noptions:", flags, '\n',
               query_text(clGetProgramBuildInfo, program.get(), device_.id, CL_PROGRAM_BUILD_LOG)),
          code);
    }
    check(code, "clBuildProgram");
    ++built_;
    return program;
  }

  /// Empty if there is no sound entry, or the driver will not have it.
  handle<cl_program> load(const binary_store& store, const std::string& key, const std::string& options) {
    const std::optional<std::string> binary = store.load(key);
    if (!binary) return {};
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary->data());
    const std::size_t size = binary->size();
    handle program(clCreateProgramWithBinary(context_, 1, &device_.id, &size, &bytes, nullptr, nullptr));
    if (!program ||
        clBuildProgram(program.get(), 1, &device_.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
      return {};
    }
    ++loaded_;
    return program;
  }

  /// A program has a slot for each device of its context, and was built for one of them.
  static std::string binary_of(cl_program program) {
    const auto count = query<cl_uint>(clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
    std::vector<std::size_t> sizes(count);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t), sizes.data(),
                           nullptr),
          "clGetProgramInfo");
    const auto built = std::max_element(sizes.begin(), sizes.end());
    std::string binary(*built, '\0');
    std::vector<char*> slots(count);
    slots[static_cast<std::size_t>(built - sizes.begin())] = binary.data();
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof(char*), slots.data(), nullptr),
          "clGetProgramInfo");
    return binary;
  }

  cl_context context_;
  const device& device_;
  std::mutex mutex_;
  std::map<std::string, entry> programs_;
  std::shared_ptr<const binary_store> store_;
  std::map<std::string, bool> trials_;
  std::atomic<std::int64_t> built_ = 0, loaded_ = 0, not_saved_ = 0;
  std::atomic<bool> watching_exit_ = false;
};

}  // namespace detail
}  // namespace tenslet
