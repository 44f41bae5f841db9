// The host's side of kernels/resample/exact_fill.cl.
#pragma once

#include <tenslet/kernels/resample/exact_fill.hpp>
#include <tenslet/ops/resample/job.hpp>
#include <tenslet/plan/fill.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

struct exact_fill_constants {
  TENSLET_CONSTANTS(exact_fill);
};

/// Adds the option EXACT_FILL, and returns the argument.
inline kernel::resample_exact_fill add_exact_fill(launch_builder& launch, const problem& task,
                                                  const resample_job& job) {
  launch.constants(
      exact_fill_constants{.exact_fill = job.has_fill && !task.leading_integer_steps().fit_f32()});
  kernel::resample_exact_fill made{};
  for (std::size_t each = 0; each < made.features.size(); ++each)
    made.features[each] = split(job.integer_fill[each]);
  return made;
}

}  // namespace tenslet::detail
