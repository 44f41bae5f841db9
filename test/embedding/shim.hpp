// Stands between this test program and OpenCL: it counts references, and lets a test watch, fail or alter any
// call. The compiler includes it first. Nothing here takes a lock, which would hide races from
// ThreadSanitizer.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <array>
#include <atomic>
#include <functional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#ifdef __SANITIZE_THREAD__
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
#endif

namespace shim {

/// Taken and not yet released, over all OpenCL objects.
inline std::atomic<long> references{0};
inline thread_local bool in_driver = false;

/// ThreadSanitizer is kept from the driver's locks, so it must not see the memory that they guard either.
inline void set_in_driver(bool inside) {
  in_driver = inside;
#ifdef __SANITIZE_THREAD__
  (inside ? AnnotateIgnoreWritesBegin : AnnotateIgnoreWritesEnd)(__FILE__, __LINE__);
#endif
}

/// While it lives, sees each call of its thread first. If it returns an error, the driver is not called.
class hook {
public:
  explicit hook(std::function<cl_int(std::string_view)> before) : before_(std::move(before)) {
    current = this;
  }
  hook(const hook&) = delete;
  hook& operator=(const hook&) = delete;
  ~hook() { current = nullptr; }

  static cl_int verdict(std::string_view name) {
    return current == nullptr ? CL_SUCCESS : current->before_(name);
  }

private:
  static inline thread_local hook* current = nullptr;
  std::function<cl_int(std::string_view)> before_;
};

/// A call, with a pointer to each of its arguments.
struct record {
  std::string_view name;
  std::array<const void*, 16> arguments;

  template <class Value>
  Value at(std::size_t position) const {
    return *static_cast<const Value*>(arguments[position]);
  }
};

/// While it lives, stands in for the driver on its thread: `before` can fail a call by its arguments, and
/// `after` can change what one that succeeded has written. Their own calls reach the driver as they are.
class disguise {
public:
  disguise() { current = this; }
  disguise(const disguise&) = delete;
  disguise& operator=(const disguise&) = delete;
  virtual ~disguise() { current = nullptr; }

  virtual cl_int before(const record& made) = 0;
  virtual void after(const record& made) = 0;

  template <class Use>
  static void with_current(Use use) {
    disguise* const worn = std::exchange(current, nullptr);
    if (worn != nullptr) use(*worn);
    current = worn;
  }

private:
  static inline thread_local disguise* current = nullptr;
};

template <auto Function>
struct call;

template <class Result, class... Parameters, Result (*Function)(Parameters...)>
struct call<Function> {
  std::string_view name;

  Result operator()(Parameters... arguments) const {
    const auto last = std::get<sizeof...(Parameters) - 1>(std::tuple(arguments...));
    // A release that failed would be the driver's leak.
    const bool releases = name.starts_with("clRelease");
    const record made{name, {&arguments...}};
    cl_int injected = releases ? CL_SUCCESS : hook::verdict(name);
    if (!releases && injected == CL_SUCCESS)
      disguise::with_current([&](disguise& driver) { injected = driver.before(made); });
    if (injected != CL_SUCCESS) {
      if constexpr (std::is_pointer_v<Result>) {
        if (last != nullptr) *last = injected;
        return nullptr;
      } else {
        return injected;
      }
    }
    set_in_driver(true);
    const Result result = Function(arguments...);
    set_in_driver(false);

    bool takes = name.starts_with("clCreate") || name.starts_with("clRetain");
    if constexpr (std::is_same_v<decltype(last), cl_event* const>) takes = last != nullptr;
    const bool succeeded = std::is_pointer_v<Result> ? result != Result{} : result == Result{};
    if (succeeded) references.fetch_add(takes ? 1 : releases ? -1 : 0, std::memory_order_relaxed);
    if (succeeded) disguise::with_current([&](disguise& driver) { driver.after(made); });
    return result;
  }
};

}  // namespace shim

#include "shim_macros.hpp"
