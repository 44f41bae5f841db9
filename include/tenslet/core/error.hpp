// How tenslet says no: a status from `validate`, an exception from everything else.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <tenslet/core/text.hpp>

namespace tenslet {

/// The base of every exception that tenslet throws.
class error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The request breaks a rule or passes a limit. Nothing was launched.
class invalid_request : public error {
public:
  using error::error;
};

/// True if a request is valid; otherwise it holds the rule that was broken and the actual values.
class [[nodiscard]] status {
public:
  status() = default;
  explicit status(std::string reason) : reason_(std::move(reason)) {}

  explicit operator bool() const { return reason_.empty(); }
  const std::string& reason() const { return reason_; }

private:
  std::string reason_;
};

namespace detail {

status refusal_of(std::initializer_list<piece> pieces);

[[noreturn]] void throw_invalid_request(std::initializer_list<piece> pieces);

template <class... Parts>
[[gnu::cold]] status refuse(const Parts&... parts) {
  return refusal_of({{&parts, writer_of<Parts>}...});
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
  throw_invalid_request({{&parts, writer_of<Parts>}...});
}

/// Returns the pointer to a handle's state, which only a move leaves null.
template <class Pointer>
const Pointer& unless_moved(const Pointer& state, std::string_view handle) {
  if (!state) fail("the ", handle, " was moved from");
  return state;
}

void require(const status& outcome);

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/core/error.ipp>
#endif
