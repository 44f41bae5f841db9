// Plans kernels/top_k/reference.cl.
#pragma once

#include <tenslet/kernels/top_k/reference_arguments.hpp>
#include <tenslet/ops/top_k/launch.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning top_k_reference::plan(const problem& task, const target& where) {
  top_k_launches launches(task, where);
  launches.start()
      .items(launches.line_count(), where.device.kind == device_kind::cpu ? 1 : 64)
      .finish(kernel::top_k_reference_arguments{.ranking = launches.ranking});
  return std::move(launches).stored();
}

}  // namespace tenslet::detail
