// Tells a kernel what its input is. See kernels/resample/source.h.
#pragma once

#include <tenslet/ops/resample/job.hpp>
#include <tenslet/plan/launch_builder.hpp>
#include <tenslet/plan/views.hpp>

namespace tenslet::detail {

struct source_constants {
  TENSLET_CONSTANTS(from_frame);
};

/// Adds the option FROM_FRAME, and returns the argument.
inline kernel::resample_source add_source(launch_builder& launch, const problem& task,
                                          const resample_job& job) {
  launch.constants(source_constants{.from_frame = job.frame.has_value()});
  if (job.frame) return {.frame = job.frame};
  return {.tensor = kernel::tensor_source{.elements = input_buffer(),
                                          .view = kernel_view(task.input()),
                                          .size = buffer_size(task.input())}};
}

/// The tuned kernels are built for the strides of a frame's pixels.
struct frame_constants {
  TENSLET_CONSTANTS(frame_pixel, chroma_pixel);
};

inline frame_constants constants_of(const kernel::frame_source& frame) {
  return {.frame_pixel = frame.channels[0].pixel_stride,
          .chroma_pixel = frame.subsampled != 0 ? frame.channels[1].pixel_stride : 0};
}

}  // namespace tenslet::detail
