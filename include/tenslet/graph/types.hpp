// The type in which a graph stores a node's results, unless the caller names one.
#pragma once

#include <algorithm>
#include <optional>

#include <tenslet/graph/network.hpp>

namespace tenslet::detail {

inline std::span<const descriptor> value_inputs(const problem& task) {
  return std::span(task.inputs).first(std::min(task.inputs.size(), task.what->traits().value_inputs));
}

/// Integers keep the first input's type if they fit it, and otherwise get the next that is wide enough.
/// Floats get an input's float type if that holds all the inputs, and otherwise f32.
inline data_type natural_type(const problem& task) {
  if (const std::optional<integer_range> results = task.stored_integers()) {
    const auto fits = [&](data_type type) {
      return !is_float(type) && size_of(type) >= size_of(task.input().type) &&
             range_of(type)->holds(*results);
    };
    if (fits(task.input().type)) return task.input().type;
    const auto wider = std::find_if(all_data_types.begin(), all_data_types.end(), fits);
    return wider != all_data_types.end() ? *wider : data_type::i64;
  }
  const std::span<const descriptor> inputs = value_inputs(task);
  for (const descriptor& candidate : inputs) {
    const auto is_held = [&](const descriptor& other) { return holds(candidate.type, other.type); };
    if (is_float(candidate.type) && std::all_of(inputs.begin(), inputs.end(), is_held)) return candidate.type;
  }
  return data_type::f32;
}

/// Whether an output of another type would differ from the stored results converted to that type. It can for
/// three reasons: `convert` rounds by its own rule, an integer quotient is truncated, and f32 cannot hold
/// wide integers.
inline bool depends_on_output_type(const problem& task) {
  if (task.what->traits().converts_by_own_rule) return true;
  if (const std::optional<integer_range> results = task.stored_integers())
    return !range_of(task.output().type)->holds(*results);
  return std::ranges::any_of(value_inputs(task),
                             [](const descriptor& tensor) { return !is_float(tensor.type); });
}

}  // namespace tenslet::detail
