// The pooling that takes everything.
#pragma once

#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

struct pool_reference : kernel_defaults {
  static constexpr std::string_view name = "pool_reference";

  /// The argmax has a launch of its own, since its layout and block tails need not be the output's.
  static planning plan(const problem& task, const target& /*where*/) {
    const auto& definition = task.as<pool_definition>();
    pool_launch pool(definition, task);
    for (std::size_t output = 0; output < task.outputs.size(); ++output) {
      pool.start(output == 0 ? name : "argmax_reference", {sources::pool_reference}, output)
          .fuse(output == 0 ? task : task.without_epilogue())
          .items(stored_count(task.outputs[output]))
          .finish();
    }
    return std::move(pool.steps);
  }
};

}  // namespace tenslet::detail
