// Plans elementwise_streaming, which has no kernel of its own.
#pragma once

#include <tenslet/ops/arrange/views.hpp>
#include <tenslet/ops/elementwise/operator.hpp>

namespace tenslet::detail {

TENSLET_INLINE planning elementwise_streaming::plan(const problem& task, const target& where) {
  const auto& what = task.as<elementwise_definition>();
  const descriptor& output = task.output();
  const std::optional<binary_step> names = what.step_names();
  if (!names) return decline("has no step for this function");
  if (what.depends_on_store(task) && !is_float(output.type) && task.fused.empty())
    return decline("can neither wrap nor truncate");
  const std::size_t whole = task.inputs[0].extents == output.extents ? 0 : 1;
  if (task.inputs[whole].extents != output.extents) return decline("cannot broadcast both inputs");
  const epilogue first =
      one_step(whole == 0 ? names->name : names->reversed, {bound_tensor{task.inputs[1 - whole]}});
  detail::plan steps;
  append_reorder(steps, where, task.inputs[whole], whole, output, first | task.fused, 1 - whole);
  return steps;
}

}  // namespace tenslet::detail
