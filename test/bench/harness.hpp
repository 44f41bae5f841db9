// The device side of the benchmark: random data, comparison, timing, and the limit.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include <tenslet/api/tensor.hpp>
#include <tenslet/runtime/engine.hpp>

#include "harness_source.hpp"

namespace bench {

using namespace tenslet;

template <class Work>
double microseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// The value that `share` of the others lie below.
inline double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values[static_cast<std::size_t>(std::lround(share * static_cast<double>(values.size() - 1)))];
}

class harness {
public:
  explicit harness(int calls) : calls_(calls) {
    cl_int code = CL_SUCCESS;
    const char* source = harness_source;
    program_ = detail::handle(clCreateProgramWithSource(context_.get(), 1, &source, nullptr, &code));
    detail::check(code, "clCreateProgramWithSource");
    detail::check(clBuildProgram(program_.get(), 0, nullptr, "-cl-std=CL1.2", nullptr, nullptr),
                  "clBuildProgram");
  }

  const tenslet::context& context() const { return context_; }

  /// Floats lie in [-1, 1), 8-bit integers anywhere, and the others within 8192 of 0. Tails are random too.
  any_tensor random(const descriptor& described) {
    any_tensor tensor(context_, described);
    const auto count = static_cast<cl_ulong>(buffer_size(described));
    launcher("fill", count, tensor.buffer(), count, described.type, ++seed_)();
    return tensor;
  }

  void poison(const any_tensor& tensor) const {
    detail::engine_of(context_).queue().fill(*tensor.bound().storage, 0xff);
  }

  /// How many elements of two whole buffers differ by more than `error` and a step of their type.
  std::int64_t differences(const any_tensor& found, const any_tensor& wanted, float error) const {
    const tensor<u32, bfyx> total(context_, {1});
    const auto count = static_cast<cl_ulong>(buffer_size(found.descriptor()));
    launcher("compare", count, found.buffer(), wanted.buffer(), count, found.descriptor().type, error,
             total.buffer())();
    return total.read()[0];
  }

  /// Microseconds a call: the median of 5 batches of back-to-back calls, by the host's clock.
  double time(const std::function<void()>& call) const {
    batch(call, 1);
    std::vector<double> times(5);
    for (double& each : times) each = batch(call, calls_);
    return quantile(times, 0.5);
  }

  /// The time of the fastest plain copy that reads and writes `bytes` in all.
  double limit(std::int64_t bytes) {
    if (const auto known = limits_.find(bytes); known != limits_.end()) return known->second;
    const descriptor half{u32(), bfyx(), {1, 1, 1, detail::round_up(bytes / 2 + 1, 64 * group_size) / 4}};
    const any_tensor from = random(half), to(context_, half);
    const auto size = static_cast<std::size_t>(4 * half.extents[3]);
    const std::array<std::function<void()>, 4> copies{
        launcher("copy_16", size / 16, from.buffer(), to.buffer()),
        launcher("copy_32", size / 32, from.buffer(), to.buffer()),
        launcher("copy_64", size / 64, from.buffer(), to.buffer()), [&] {
          detail::check(clEnqueueCopyBuffer(context_.queue(), from.buffer(), to.buffer(), 0, 0, size, 0,
                                            nullptr, nullptr),
                        "clEnqueueCopyBuffer");
        }};
    double best = time(copies[0]);
    for (const auto& copy : std::span(copies).subspan(1)) best = std::min(best, time(copy));
    return limits_[bytes] = best;
  }

  /// A function that enqueues one of the harness's kernels, and does nothing else.
  template <class... Arguments>
  std::function<void()> launcher(const char* name, std::size_t items, const Arguments&... arguments) const {
    cl_int code = CL_SUCCESS;
    const std::shared_ptr<_cl_kernel> kernel(clCreateKernel(program_.get(), name, &code), clReleaseKernel);
    detail::check(code, "clCreateKernel");
    [[maybe_unused]] cl_uint position = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed as the pointer that it is.
    (detail::check(clSetKernelArg(kernel.get(), position++, sizeof(Arguments), &arguments), "clSetKernelArg"),
     ...);
    const auto local =
        static_cast<std::size_t>(std::min(group_size, context_.device().info.maximum_group_size));
    const std::size_t global = (items + local - 1) / local * local;
    return [queue = context_.queue(), kernel, local, global] {
      detail::check(
          clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &global, &local, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    };
  }

private:
  static constexpr std::int64_t group_size = 256;

  double batch(const std::function<void()>& call, int count) const {
    context_.finish();
    return microseconds([&] {
             for (int each = 0; each < count; ++each) call();
             context_.finish();
           }) /
           count;
  }

  tenslet::context context_;
  detail::handle<cl_program> program_;
  int calls_;
  cl_uint seed_ = 0;
  std::map<std::int64_t, double> limits_;
};

}  // namespace bench
