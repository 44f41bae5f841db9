// Ordering against the application's own commands.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tenslet/runtime/opencl_error.hpp>

namespace tenslet {
namespace detail {

template <class Object>
class handle;

}  // namespace detail

/// A shared reference to a `cl_event`.
class event {
public:
  /// Waits for nothing.
  event() = default;
  /// Takes a reference of its own; the caller still releases theirs.
  event(cl_event borrowed);
  /// For the library's own use.
  explicit event(detail::handle<cl_event> owned);

  /// Valid while this object lives. Retain it to keep it longer.
  cl_event get() const;

  /// Whether the command has run, or has failed. Does not block.
  bool has_ended() const;

  /// Blocks until the command has run, and throws if it failed.
  void wait() const;

private:
  cl_int execution_status() const;

  std::shared_ptr<const detail::handle<cl_event>> event_;
};

/// Pass these to a call to get its event back. On an out-of-order queue, the call then waits only for
/// `after`. A call without options is cheaper, and runs in order on any queue.
struct launch_options {
  /// The operator starts only when all of these are complete.
  std::vector<event> after{};
};

namespace detail {

std::vector<cl_event> wait_list(std::span<const event> events);

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/runtime/event.ipp>
#endif
