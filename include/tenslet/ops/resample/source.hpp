// Tells a kernel what its input is. See kernels/resample/source.h.
#pragma once

#include <tenslet/ops/resample/job.hpp>
#include <tenslet/plan/launch_builder.hpp>
#include <tenslet/plan/views.hpp>

namespace tenslet::detail {

struct source_constants {
  TENSLET_CONSTANTS(from_frame);
};

struct frame_constants {
  TENSLET_CONSTANTS(frame_pixel, chroma_pixel, reversed);
};

/// Adds the options of source.h, and returns the argument.
inline kernel::resample_source add_source(launch_builder& launch, const problem& task,
                                          const resample_job& job) {
  launch.constants(source_constants{.from_frame = job.frame.has_value()});
  if (!job.frame) {
    return {.tensor = kernel::tensor_source{.elements = input_buffer(),
                                            .view = kernel_view(task.input()),
                                            .size = buffer_size(task.input())}};
  }
  const frame_input& frame = *job.frame;
  launch.constants(frame_constants{.frame_pixel = frame.source.channels[0].pixel_stride,
                                   .chroma_pixel = frame.is_yuv ? frame.source.channels[1].pixel_stride : 0,
                                   .reversed = frame.is_reversed});
  return {.frame = frame.source};
}

}  // namespace tenslet::detail
