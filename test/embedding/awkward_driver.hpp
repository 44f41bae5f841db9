// The real driver, with the habits of others.
#pragma once

#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "application.hpp"

namespace support {

/// Until a test says otherwise, the device of `test_context` is a well-behaved GPU without extensions.
class awkward_driver final : shim::disguise {
public:
  explicit awkward_driver(const context& real = test_context()) : real_(real.device()), queue_(real.queue()) {
    answer(CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU});
    answer(CL_DEVICE_LOCAL_MEM_SIZE,
           static_cast<cl_ulong>(std::min<std::int64_t>(real_.info.local_memory_bytes, 48 << 10)));
    say(CL_DEVICE_EXTENSIONS, "");
  }

  /// What the device of `test_context` is to report.
  template <class Value>
  void answer(cl_device_info property, Value value) {
    answers_[property].assign(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void say(cl_device_info property, const std::string& words) { answers_[property] = words + '\0'; }

  /// A context that knows the device only as it is now.
  context fresh_context() const { return context::borrow(queue_); }

  /// The code for a call. It also gets the kernel that is built, created or launched, if there is one.
  std::function<cl_int(const shim::record&, const std::string&)> fault;
  /// Every built kernel reports these, and a launch that passes them is refused.
  std::size_t kernel_group_size = SIZE_MAX;
  cl_ulong hidden_local_bytes = 0;

  struct launch {
    std::string kernel;
    std::size_t group_size = 0;
    std::size_t argument_bytes = 0;
    bool has_misaligned_buffer = false;
  };
  /// Those that reached the device.
  std::vector<launch> launches;
  /// The kernel of each clBuildProgram from source, whether it failed or not.
  std::vector<std::string> builds;

  /// Fails `call` for kernels whose name starts with `kernel`.
  void fail(std::string_view call, std::string_view kernel, cl_int code) {
    fault = [=](const shim::record& made, const std::string& name) {
      return made.name == call && name.starts_with(kernel) ? code : CL_SUCCESS;
    };
  }

  static std::size_t group_size_of(const shim::record& enqueue) { return *enqueue.at<const std::size_t*>(5); }

private:
  struct argument {
    std::size_t bytes = 0;
    bool is_misaligned = false;
  };

  cl_int before(const shim::record& made) override {
    std::string kernel;
    if (made.name == "clCreateProgramWithSource") {
      const std::string_view source = *made.at<const char**>(2);
      const std::size_t entry = source.rfind("void tenslet_"), begin = entry + std::strlen("void tenslet_");
      compiling_ =
          entry == std::string_view::npos ? "trial" : source.substr(begin, source.find('(', begin) - begin);
    } else if (made.name == "clBuildProgram" && !compiling_.empty()) {
      kernel = builds.emplace_back(std::exchange(compiling_, {}));
    } else if (made.name == "clCreateKernel") {
      kernel = without_prefix(made.at<const char*>(1));
    } else if (made.name == "clEnqueueNDRangeKernel") {
      kernel = name_of(made.at<cl_kernel>(1));
      if (group_size_of(made) > kernel_group_size) return CL_INVALID_WORK_GROUP_SIZE;
    }
    return fault ? fault(made, kernel) : CL_SUCCESS;
  }

  void after(const shim::record& made) override {
    if (made.name == "clGetDeviceInfo" && made.at<cl_device_id>(0) == real_.id) {
      const auto found = answers_.find(made.at<cl_device_info>(1));
      if (found == answers_.end()) return;
      const std::string& bytes = found->second;
      // The driver has been called with the room for its own answer, so that must stay the larger.
      if (auto* size = made.at<std::size_t*>(4)) *size = std::max(*size, bytes.size());
      if (auto* value = made.at<void*>(3)) std::memcpy(value, bytes.data(), bytes.size());
    } else if (made.name == "clGetKernelWorkGroupInfo") {
      if (made.at<cl_kernel_work_group_info>(2) == CL_KERNEL_WORK_GROUP_SIZE) {
        auto& limit = *static_cast<std::size_t*>(made.at<void*>(4));
        limit = std::min(limit, kernel_group_size);
      } else {
        *static_cast<cl_ulong*>(made.at<void*>(4)) += hidden_local_bytes;
      }
    } else if (made.name == "clSetKernelArg") {
      const auto* value = made.at<const void*>(3);
      const std::size_t bytes = value == nullptr ? sizeof(cl_mem) : made.at<std::size_t>(2);
      // The last argument holds the numbers.
      const auto count = detail::query<cl_uint>(clGetKernelInfo, made.at<cl_kernel>(0), CL_KERNEL_NUM_ARGS);
      const bool is_buffer = value != nullptr && made.at<cl_uint>(1) + 1 < count;
      arguments_[made.at<cl_kernel>(0)][made.at<cl_uint>(1)] = {
          bytes, is_buffer && is_misaligned(*static_cast<const cl_mem*>(value))};
    } else if (made.name == "clEnqueueNDRangeKernel") {
      note_launch(made.at<cl_kernel>(1), group_size_of(made));
    }
  }

  void note_launch(cl_kernel kernel, std::size_t group_size) {
    launch& added = launches.emplace_back(launch{name_of(kernel), group_size});
    const auto count = detail::query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint position = 0; position < count; ++position) {
      added.argument_bytes += arguments_[kernel][position].bytes;
      added.has_misaligned_buffer |= arguments_[kernel][position].is_misaligned;
    }
  }

  static bool is_misaligned(cl_mem memory) {
    if (memory == nullptr) return false;
    const auto parent = detail::query<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    cl_mem root = parent != nullptr ? parent : memory;
    return (detail::query<cl_mem_flags>(clGetMemObjectInfo, root, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0 &&
           reinterpret_cast<std::uintptr_t>(detail::query<void*>(clGetMemObjectInfo, root, CL_MEM_HOST_PTR)) %
                   16 !=
               0;
  }

  static std::string without_prefix(const std::string& entry) { return entry.substr(entry.find('_') + 1); }
  static std::string name_of(cl_kernel kernel) {
    return without_prefix(detail::query_text(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));
  }

  device real_;
  cl_command_queue queue_;
  std::map<cl_device_info, std::string> answers_;
  std::string compiling_;
  std::map<cl_kernel, std::map<cl_uint, argument>> arguments_;
};

}  // namespace support
