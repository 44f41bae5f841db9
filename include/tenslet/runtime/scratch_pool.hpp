// Allocates a plan's scratch. Plans that lay out the same frozen constants in the same way share the result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include <tenslet/plan/plan.hpp>
#include <tenslet/runtime/queue.hpp>

namespace tenslet::detail {

/// Serves one queue. Each plan still runs its set-up, which writes the bytes that are there already.
class scratch_pool {
public:
  std::shared_ptr<const buffer> allocate(const command_queue& queue, const plan& steps, std::size_t number,
                                         std::span<const bound_tensor> constants) {
    const std::string key = key_of(steps, number, constants);
    if (key.empty()) return queue.allocate(steps.scratch[number]);
    const std::lock_guard lock(mutex_);
    if (std::shared_ptr<const buffer> alive = laid_out_[key].lock()) return alive;
    if (laid_out_.size() > 2 * size_after_sweep_) {
      std::erase_if(laid_out_, [](const auto& each) { return each.second.expired(); });
      size_after_sweep_ = laid_out_.size();
    }
    std::shared_ptr<const buffer> made = queue.allocate(steps.scratch[number]);
    laid_out_[key] = made;
    return made;
  }

  /// The bytes that plans can share now.
  std::int64_t shared_bytes() {
    const std::lock_guard lock(mutex_);
    std::int64_t total = 0;
    for (const auto& [key, scratch] : laid_out_) {
      if (const std::shared_ptr<const buffer> alive = scratch.lock()) total += alive->bytes;
    }
    return total;
  }

private:
  /// All that decides the contents of the scratch; or nothing, if it cannot be shared.
  static std::string key_of(const plan& steps, std::size_t number, std::span<const bound_tensor> constants) {
    const auto is_frozen = [](const bound_tensor& each) { return each.is_frozen; };
    if (constants.empty() || !std::all_of(constants.begin(), constants.end(), is_frozen)) return {};
    std::string key = text(number, ' ', steps.scratch[number]);
    for (const bound_tensor& each : constants)
      append(key, ' ', reinterpret_cast<std::uintptr_t>(each.storage.get()));
    const auto is_scratch = [](const argument& value) {
      return value.kind == argument::form::buffer && value.buffer.kind == buffer_id::role::scratch;
    };
    const auto is_this = [&](const argument& value) {
      return is_scratch(value) && value.buffer.number == number;
    };
    std::string writers;
    for (const launch& each : steps.launches) {
      if (!each.set_up || std::none_of(each.arguments.begin(), each.arguments.end(), is_this)) continue;
      append(writers, '\n', each.kernel, fingerprint(each.source), each.options);
      for (const argument& value : each.arguments) {
        if (is_scratch(value) && !is_this(value)) return {};
        append(writers, ' ', describe(value), value.words);
        if (value.kind != argument::form::buffer || value.buffer.kind != buffer_id::role::table) continue;
        const std::vector<std::byte>& table = steps.tables[value.buffer.number];
        writers.append(reinterpret_cast<const char*>(table.data()), table.size());
      }
    }
    return writers.empty() ? writers : key + writers;
  }

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const buffer>> laid_out_;
  std::size_t size_after_sweep_ = 0;
};

}  // namespace tenslet::detail
