// The part of the application: OpenCL objects that tenslet did not make.
#pragma once

#include <utility>
#include <vector>

#include <tenslet/runtime/engine.hpp>
#include <tenslet/tenslet.hpp>

#include "support/guarded_tensor.hpp"

namespace support {

using namespace tenslet;
using Catch::Matchers::ContainsSubstring;
using detail::handle;

inline handle<cl_command_queue> own_queue(const context& beside, cl_command_queue_properties properties = 0) {
  return detail::create("clCreateCommandQueue", clCreateCommandQueue, beside.get(), beside.device().id,
                        properties);
}

/// One for the whole test program, on the same OpenCL context as `test_context`.
inline const context& out_of_order_context() {
  static const context shared =
      context::borrow(own_queue(test_context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).get());
  return shared;
}

inline handle<cl_mem> own_buffer(cl_context context, std::vector<float> values,
                                 cl_mem_flags access = CL_MEM_READ_WRITE) {
  return detail::create("clCreateBuffer", clCreateBuffer, context, access | CL_MEM_COPY_HOST_PTR,
                        values.size() * sizeof(float), values.data());
}

/// 0, 1, 2 and so on, times `step`.
inline std::vector<float> ramp(std::size_t count, float step = 1) {
  std::vector<float> values(count);
  for (std::size_t each = 0; each < count; ++each) values[each] = static_cast<float>(each) * step;
  return values;
}

using image = tensor<f32, bfyx>;

inline image ramp_image(const context& owner, const shape& extents) {
  image made(owner, extents);
  made.write(ramp(static_cast<std::size_t>(element_count(extents))));
  return made;
}

/// The simplest whole use of a context: one program, and one launch.
inline bool doubles_a_ramp(const context& owner, std::int64_t length = 40) {
  return evaluate(reorder({}, scale(2)), ramp_image(owner, {length})).read() ==
         ramp(static_cast<std::size_t>(length), 2);
}

/// An operation whose plan has scratch memory and a set-up launch: it doubles `features` features.
inline auto doubling_convolution(const context& owner, std::int64_t features = 16) {
  const image weights(owner, {features, features, 1, 1});
  std::vector<float> diagonal;
  diagonal.reserve(static_cast<std::size_t>(features * features));
  for (std::int64_t each = 0; each < features * features; ++each)
    diagonal.push_back(each % (features + 1) == 0 ? 2 : 0);
  weights.write(diagonal);
  return convolve(weights);
}

/// An event that the test completes. If the test ends early, the commands behind it must not wait for ever.
class gate {
public:
  explicit gate(const context& owner)
      : event_(detail::create("clCreateUserEvent", clCreateUserEvent, owner.get())) {}
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { open(); }

  cl_event get() const { return event_.get(); }
  void open(cl_int outcome = CL_COMPLETE) {
    if (!std::exchange(is_open_, true)) clSetUserEventStatus(get(), outcome);
  }

private:
  handle<cl_event> event_;
  bool is_open_ = false;
};

class own_program {
public:
  own_program(cl_context context, const char* source)
      : program_(detail::create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1, &source,
                                nullptr)) {
    detail::check(clBuildProgram(program_.get(), 0, nullptr, "-cl-std=CL1.2", nullptr, nullptr),
                  "clBuildProgram");
  }

  template <class... Arguments>
  void launch(cl_command_queue queue, const char* name, std::size_t items,
              const Arguments&... arguments) const {
    using namespace detail;
    const handle kernel = create("clCreateKernel", clCreateKernel, program_.get(), name);
    [[maybe_unused]] cl_uint position = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed as the pointer that it is.
    (check(clSetKernelArg(kernel.get(), position++, sizeof(Arguments), &arguments), "clSetKernelArg"), ...);
    check(clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }

private:
  detail::handle<cl_program> program_;
};

}  // namespace support
