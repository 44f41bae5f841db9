// Ordering against the application's own commands.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tenslet/runtime/opencl.hpp>

namespace tenslet {

/// A shared reference to a `cl_event`.
class event {
public:
  /// Waits for nothing.
  event() = default;
  /// Takes a reference of its own; the caller still releases theirs.
  event(cl_event borrowed) {
    if (borrowed != nullptr) *this = event(detail::handle<cl_event>::share(borrowed));
  }
  explicit event(detail::handle<cl_event> owned)
      : event_(std::make_shared<const detail::handle<cl_event>>(std::move(owned))) {}

  /// Valid while this object lives. Retain it to keep it longer.
  cl_event get() const { return event_ ? event_->get() : nullptr; }

  /// Whether the command has run, or has failed. Does not block.
  bool has_ended() const { return get() == nullptr || execution_status() <= CL_COMPLETE; }

  /// Blocks until the command has run, and throws if it failed.
  void wait() const {
    cl_event waited = get();
    if (waited == nullptr) return;
    const cl_int code = clWaitForEvents(1, &waited), outcome = execution_status();
    detail::check(outcome < 0 ? outcome : code, "waiting for a command");
  }

private:
  cl_int execution_status() const {
    return detail::query<cl_int>(clGetEventInfo, get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  std::shared_ptr<const detail::handle<cl_event>> event_;
};

/// A call that is given these returns an event; on an out-of-order queue, events alone then order it. A call
/// that is not returns nothing, which is cheaper, and keeps its place in the order of any queue.
struct launch_options {
  /// The operator starts only when all of these are complete.
  std::vector<event> after{};
};

namespace detail {

inline std::vector<cl_event> wait_list(std::span<const event> events) {
  std::vector<cl_event> waited;
  for (const event& each : events) {
    if (each.get() != nullptr) waited.push_back(each.get());
  }
  return waited;
}

}  // namespace detail
}  // namespace tenslet
