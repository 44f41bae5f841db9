// Plans kernels/attention/reference.cl.
#pragma once

#include <tenslet/kernels/attention/reference_arguments.hpp>
#include <tenslet/ops/attention/task.hpp>

namespace tenslet::detail {

struct attention_reference_constants {
  TENSLET_CONSTANTS(long_sums);
};

TENSLET_INLINE planning attention_reference::plan(const problem& task, const target& where) {
  const attention_task attention(task);
  detail::plan steps;
  attention.launch(steps, where)
      .constants(attention_reference_constants{.long_sums = true})
      .items(stored_count(task.output()))
      .finish(kernel::attention_reference_arguments{.tensors = attention.argument()});
  return steps;
}

}  // namespace tenslet::detail
