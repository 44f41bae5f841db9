// Chooses a kernel: the first candidate that takes the problem on this device.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/plan/candidate.hpp>

namespace tenslet {

/// Overrides the planner, for tests and experiments. Kernel names and variants may change between releases.
struct kernel_choice {
  /// Empty leaves the choice to the planner. If the named kernel declines, that is an error.
  std::string kernel{};
  int variant = 0;
  /// Uses 64-bit indices even where 32 would do.
  bool wide_indices = false;
};

namespace detail {

struct decision {
  std::string_view kernel{};
  int variant = 0;
  plan steps{};
  /// One line for each kernel that was passed over.
  std::string remarks{};
};

inline bool needs_wide_indices(const problem& task, const plan& steps) {
  bool wide = steps.wide_indices;
  task.for_each_tensor([&](const descriptor& tensor) {
    wide = wide || addressing(tensor).buffer_size() > narrow_index_limit;
  });
  for (const std::int64_t bytes : steps.scratch) wide = wide || bytes > narrow_index_limit;
  for (const launch& each : steps.launches) {
    wide = wide || each.groups * each.group_size > INT32_MAX;
    for (const argument& value : each.arguments) {
      for (const std::int64_t word : value.words) wide = wide || word > INT32_MAX || word < INT32_MIN;
    }
  }
  return wide;
}

/// Why the device cannot hold or run the plan, as far as that is known before a build.
inline std::string device_refusal(const plan& steps, const device_info& device) {
  for (const launch& each : steps.launches) {
    if (!each.flexible_groups && each.group_size > device.maximum_group_size) {
      return text("needs groups of ", each.group_size, " items; the device allows ",
                  device.maximum_group_size);
    }
    std::int64_t local_bytes = 0;
    for (const argument& value : each.arguments) {
      if (value.kind == argument::form::local_memory) local_bytes += value.words[0];
    }
    if (local_bytes > device.local_memory_bytes) {
      return text("needs ", local_bytes, " bytes of local memory; the device has ",
                  device.local_memory_bytes);
    }
  }
  for (const std::int64_t bytes : steps.scratch) {
    if (bytes > device.maximum_buffer_bytes) {
      return text("needs ", bytes, " bytes of scratch; the device's limit is ", device.maximum_buffer_bytes);
    }
  }
  return {};
}

constexpr bool is_made_for(suits devices, device_kind kind) {
  return devices == suits::all || (devices == suits::cpus) == (kind == device_kind::cpu);
}

/// One candidate's complete plan, or its reason.
inline planning plan_candidate(const problem& task, const candidate& kernel, const device_info& device,
                               const kernel_choice& choice, trial_builder* trial = nullptr) {
  const bool forced = !choice.kernel.empty();
  if (kernel.plan == nullptr) return decline(kernel.refusal);
  if (!forced && !is_made_for(kernel.devices, device.kind)) {
    return decline("is made for ", kernel.devices == suits::cpus ? "CPUs" : "GPUs");
  }
  if (choice.variant < 0 || choice.variant >= kernel.variants)
    return decline("has no variant ", choice.variant);

  planning outcome = kernel.plan(task, {device, kernel.tiling, choice.variant, forced, trial});
  if (!outcome.reason.empty()) return outcome;
  outcome.reason = device_refusal(outcome.steps, device);
  outcome.steps.wide_indices = choice.wide_indices || needs_wide_indices(task, outcome.steps);
  for (launch& each : outcome.steps.launches) {
    append(each.options, " -DWIDE_INDICES=", outcome.steps.wide_indices ? 1 : 0, " -cl-std=CL1.2 -w",
           device.exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
  }
  return outcome;
}

/// Walks the candidates. `accept` sees each plan and may still turn it down by returning a reason, since some
/// limits are known only once a kernel is built. The problem must have passed `check`.
template <class Accept>
decision choose(const problem& task, std::span<const candidate> candidates, const device_info& device,
                const kernel_choice& choice, trial_builder* trial, Accept accept) {
  decision made;
  if (element_count(task.output().extents) == 0) {
    made.kernel = "nothing";
    return made;
  }
  for (const candidate& kernel : candidates) {
    if (!choice.kernel.empty() && choice.kernel != kernel.name) continue;
    if (!made.kernel.empty()) {
      append(made.remarks, "  ", kernel.name, ": ", kernel.plan != nullptr ? "comes later" : kernel.refusal,
             '\n');
      continue;
    }
    planning outcome = plan_candidate(task, kernel, device, choice, trial);
    if (outcome.reason.empty()) outcome.reason = accept(outcome.steps);
    if (outcome.reason.empty()) {
      made.kernel = kernel.name;
      made.variant = choice.variant;
      made.steps = std::move(outcome.steps);
    } else {
      append(made.remarks, "  ", kernel.name, ": ", outcome.reason, '\n');
    }
  }
  if (!made.kernel.empty()) return made;
  if (made.remarks.empty()) fail(task.what->name(), ": no kernel is named '", choice.kernel, "'");
  fail(task.what->name(), ": no kernel takes ", describe(task), '\n', made.remarks);
}

/// The choice that needs no device.
inline decision choose(const problem& task, std::span<const candidate> candidates, const device_info& device,
                       const kernel_choice& choice = {}) {
  return choose(task, candidates, device, choice, nullptr, [](const plan&) { return std::string(); });
}

inline std::string explain(const problem& task, const device_info& device, const decision& made) {
  std::string lines = text(describe(task), "\non ", device.name, "\nchosen: ", made.kernel);
  if (made.variant != 0) append(lines, ", variant ", made.variant);
  append(lines, '\n', describe(made.steps));
  if (!made.remarks.empty()) append(lines, "passed over:\n", made.remarks);
  return lines;
}

}  // namespace detail
}  // namespace tenslet
