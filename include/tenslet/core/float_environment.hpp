// Keeps the caller's floating-point settings out of tenslet's arithmetic on the host.
#pragma once

#include <cfenv>

namespace tenslet::detail {

/// While one lives, the thread rounds to nearest and keeps subnormal numbers. A program that is linked with
/// -ffast-math flushes those to zero.
class default_float_environment {
public:
  default_float_environment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  default_float_environment(const default_float_environment&) = delete;
  default_float_environment& operator=(const default_float_environment&) = delete;
  ~default_float_environment() { std::fesetenv(&callers_); }

private:
  std::fenv_t callers_{};
};

}  // namespace tenslet::detail
