// A plan with its kernels built and its tables uploaded: all that is left is to launch it.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tenslet/plan/entry_point.hpp>
#include <tenslet/runtime/event.hpp>
#include <tenslet/runtime/first_launches.hpp>
#include <tenslet/runtime/program_cache.hpp>
#include <tenslet/runtime/queue.hpp>

namespace tenslet::detail {

/// The caller's buffers for one run, by role: inputs, outputs, constants, epilogue operands.
using call_buffers = std::array<std::span<const cl_mem>, 4>;

enum class launches { set_up, main, all };

/// Safe to run from many threads. It holds none of the caller's buffers, and must not outlive its queue.
class executable {
public:
  /// If `refusal()` is not empty afterwards, the device cannot run the plan.
  executable(const command_queue& queue, program_cache& programs, const plan& steps) : queue_(queue) {
    for (const launch& each : steps.launches) {
      if (each.groups == 0) continue;
      stages_.push_back({.kernel = programs.kernel(entry_name(each), each.source, each.options),
                         .set_up = each.set_up,
                         .compiles_at_launch = is_pocl(queue.device().info)});
      refusal_ = fit(stages_.back(), each);
      if (!refusal_.empty()) return;
    }
    for (const auto& table : steps.tables) {
      own_buffers_.push_back(queue.allocate(static_cast<std::int64_t>(table.size()), table.data()));
    }
    for (const std::int64_t bytes : steps.scratch) own_buffers_.push_back(queue.allocate(bytes));
    has_scratch_ = !steps.scratch.empty();
    auto next = stages_.begin();
    for (const launch& each : steps.launches) {
      if (each.groups != 0) set_fixed_arguments(*next++, each, steps);
    }
  }

  const std::string& refusal() const { return refusal_; }

  /// Never blocks. Without options it allocates nothing, returns no event, and takes its turn on any queue.
  event run(const call_buffers& buffers, launches which, const launch_options* options = nullptr) {
    const std::lock_guard lock(mutex_);
    if (options != nullptr) return run_after(options->after, buffers, which);
    bool launched = false;
    for (stage& each : stages_) {
      if (!is_among(each, which)) continue;
      if (!std::exchange(launched, true)) queue_.barrier();
      enqueue(each, buffers, {}, false);
      queue_.barrier();
    }
    return {};
  }

private:
  struct bound_argument {
    cl_uint position;
    buffer_id id;
  };

  struct stage {
    handle<cl_kernel> kernel;
    bool set_up = false;
    bool compiles_at_launch = false;
    std::size_t global_size = 0;
    std::size_t group_size = 0;
    std::vector<bound_argument> call_arguments{};
  };

  static bool is_among(const stage& each, launches which) {
    return which == launches::all || each.set_up == (which == launches::set_up);
  }

  /// A built kernel may allow smaller groups than its device does.
  std::string fit(stage& built, const launch& wanted) const {
    cl_device_id id = queue_.device().id;
    const device_info& device = queue_.device().info;
    const auto limit =
        std::min(device.maximum_group_size,
                 static_cast<std::int64_t>(query<std::size_t>(clGetKernelWorkGroupInfo, built.kernel.get(),
                                                              id, CL_KERNEL_WORK_GROUP_SIZE)));
    std::int64_t group_size = wanted.group_size;
    while (wanted.flexible_groups && group_size > limit) group_size /= 2;
    if (group_size > limit)
      return text("needs groups of ", group_size, " items; as built, it allows ", limit);

    auto local_bytes = static_cast<std::int64_t>(
        query<cl_ulong>(clGetKernelWorkGroupInfo, built.kernel.get(), id, CL_KERNEL_LOCAL_MEM_SIZE));
    for (const argument& value : wanted.arguments) {
      if (value.kind == argument::form::local_memory) local_bytes += value.words[0];
    }
    // NVIDIA's driver reports a few bytes more than a kernel takes, even for one that fills local memory
    // exactly.
    constexpr std::int64_t overstatement = 32;
    if (local_bytes > device.local_memory_bytes + overstatement) {
      return text("needs ", local_bytes, " bytes of local memory; the device has ",
                  device.local_memory_bytes);
    }
    built.group_size = static_cast<std::size_t>(group_size);
    built.global_size = static_cast<std::size_t>(round_up(wanted.groups * wanted.group_size, group_size));
    return {};
  }

  static void set(const stage& built, cl_uint position, std::size_t bytes, const void* value) {
    check(clSetKernelArg(built.kernel.get(), position, bytes, value), "clSetKernelArg");
  }

  void set_fixed_arguments(stage& built, const launch& wanted, const plan& steps) const {
    cl_uint position = 0;
    for (const argument& value : wanted.arguments) {
      const buffer_id id = value.buffer;
      if (value.kind == argument::form::local_memory) {
        set(built, position++, static_cast<std::size_t>(value.words[0]), nullptr);
      } else if (value.kind == argument::form::buffer && id.kind < buffer_id::role::table) {
        built.call_arguments.push_back({position++, id});
      } else if (value.kind == argument::form::buffer) {
        const std::size_t number =
            id.number + (id.kind == buffer_id::role::scratch ? steps.tables.size() : 0);
        cl_mem memory = own_buffers_[number]->memory.get();
        set(built, position++, sizeof(cl_mem), &memory);
      }
    }
    const std::vector<std::int32_t> numbers = packed_numbers(wanted, steps.wide_indices);
    set(built, position, std::span(numbers).size_bytes(), numbers.data());
  }

  /// Buffers are set on every call: a new one can have the address of one that was released.
  handle<cl_event> enqueue(stage& each, const call_buffers& buffers, std::span<const cl_event> after,
                           bool needs_event) const {
    for (const auto& [position, id] : each.call_arguments) {
      set(each, position, sizeof(cl_mem), &buffers[static_cast<std::size_t>(id.kind)][id.number]);
    }
    cl_event done = nullptr;
    check(clEnqueueNDRangeKernel(queue_.get(), each.kernel.get(), 1, nullptr, &each.global_size,
                                 &each.group_size, static_cast<cl_uint>(after.size()),
                                 after.empty() ? nullptr : after.data(),
                                 needs_event || each.compiles_at_launch ? &done : nullptr),
          "clEnqueueNDRangeKernel");
    handle owned(done);
    if (std::exchange(each.compiles_at_launch, false)) count_until_ended(done);
    return owned;
  }

  /// Each launch waits for the one before it; and a run, for the last one that used the same scratch.
  event run_after(std::span<const event> events, const call_buffers& buffers, launches which) {
    // A run that has failed must not take all later ones with it.
    if (scratch_user_.has_ended()) scratch_user_ = {};
    const event earlier_user = scratch_user_;
    std::vector<cl_event> after;
    if (earlier_user.get() != nullptr) after.push_back(earlier_user.get());
    for (const event& each : events) {
      if (each.get() != nullptr) after.push_back(each.get());
    }
    event last;
    for (stage& each : stages_) {
      if (!is_among(each, which)) continue;
      last = event(enqueue(each, buffers, after, true));
      after.assign(1, last.get());
      if (has_scratch_ && !queue_.in_order()) scratch_user_ = last;
    }
    if (last.get() == nullptr) {
      cl_event done = nullptr;
      check(clEnqueueMarkerWithWaitList(queue_.get(), static_cast<cl_uint>(after.size()),
                                        after.empty() ? nullptr : after.data(), &done),
            "clEnqueueMarkerWithWaitList");
      last = event(handle(done));
    }
    // Another queue may wait for an event only once its own has been flushed.
    check(clFlush(queue_.get()), "clFlush");
    return last;
  }

  const command_queue& queue_;
  std::vector<stage> stages_;
  std::vector<std::shared_ptr<const buffer>> own_buffers_;
  std::string refusal_;
  bool has_scratch_ = false;
  std::mutex mutex_;
  event scratch_user_;
};

}  // namespace tenslet::detail
