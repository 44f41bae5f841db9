// What the planners of kernels/rows share.
#pragma once

#include <tenslet/ops/rows/definition.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

/// See kernels/rows/statistics.cl.
struct statistics_constants {
  TENSLET_CONSTANTS(function, last_tie, width, long_sums);
};

inline statistics_constants statistics_of(const problem& task, std::int64_t width, bool long_sums) {
  const auto& what = task.as<rows_definition>();
  return {.function = static_cast<int>(what.function()),
          .last_tie = what.takes_last_tie(),
          .width = width,
          .long_sums = long_sums};
}

/// Whether the output gets the exact quotient of two integers.
inline bool stores_integer_mean(const problem& task) {
  return task.as<rows_definition>().function() == row_function::mean && task.input_range() &&
         !is_float(task.output().type) && task.output().type != data_type::boolean && task.fused.empty();
}

}  // namespace tenslet::detail
