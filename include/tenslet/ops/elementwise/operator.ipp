#pragma once

#include <array>

#include <tenslet/core/integer_steps.hpp>
#include <tenslet/ops/elementwise/operator.hpp>

namespace tenslet::detail {

/// In the order of `binary`. The first six are also the names of steps.
inline constexpr auto binary_names = std::to_array<std::string_view>(
    {"add",        "subtract",  "multiply",      "divide",      "min",        "max",
     "power",      "remainder", "modulo",        "equal",       "not_equal",  "less",
     "less_equal", "greater",   "greater_equal", "logical_and", "logical_or", "logical_xor",
     "bit_and",    "bit_or",    "bit_xor",       "shift_left",  "shift_right"});

TENSLET_INLINE shape broadcasting_definition::output_shape(std::span<const shape> inputs) const {
  require_input_count(inputs, input_count());
  shape extents = inputs[0];
  for (const shape& next : inputs.subspan(1)) {
    const shape before = extents;
    bool fits = extents.size() == next.size();
    for (std::size_t position = 0; fits && position < extents.size(); ++position) {
      if (extents[position] == 1) extents[position] = next[position];
      fits = next[position] == 1 || next[position] == extents[position];
    }
    if (!fits) fail("the inputs ", before, " and ", next, " do not broadcast");
  }
  return extents;
}

TENSLET_INLINE std::string elementwise_definition::parameters() const {
  const auto number = static_cast<std::size_t>(function_);
  return text(number < binary_names.size() ? binary_names[number] : "unknown", wraps_ ? " wrap" : "");
}

TENSLET_INLINE status elementwise_definition::check(const problem& task) const {
  if (static_cast<std::size_t>(function_) >= binary_names.size()) return refuse("unknown function");
  if (function_ >= binary::bit_and && !task.input_range()) {
    return refuse(binary_names[static_cast<std::size_t>(function_)], " takes integers, not ",
                  name_of(task.inputs[0].type), " and ", name_of(task.inputs[1].type));
  }
  if (wraps(task) && !task.fused.empty()) return refuse("wrap takes no epilogue; use saturate");
  return broadcasting_definition::check(task);
}

TENSLET_INLINE std::optional<integer_range> elementwise_definition::integer_results(
    const problem& task) const {
  if (gives_truth()) return integer_range{0, 1};
  const std::optional<integer_range> left = range_of(task.inputs[0].type), both = task.input_range();
  if (!both || wraps(task)) return std::nullopt;
  if (const std::optional<binary_step> names = step_names())
    return range_after({names->name, {bound_tensor{task.inputs[1]}}}, *left);
  if (function_ == binary::power || function_ == binary::shift_left) return range_of(data_type::i64);
  if (function_ == binary::remainder || function_ == binary::shift_right) return left;
  if (function_ == binary::modulo) return range_of(task.inputs[1].type);
  // The bits of both, and a sign if either has one.
  return integer_range{both->lowest < 0 ? -both->highest - 1 : 0, both->highest};
}

TENSLET_INLINE std::optional<data_type> elementwise_definition::result_type(const problem& task) const {
  if (gives_truth()) return data_type::boolean;
  return wraps_ && task.input_range() ? std::optional(task.input().type) : std::nullopt;
}

TENSLET_INLINE std::optional<binary_step> elementwise_definition::as_step(const problem& task) const {
  return depends_on_store(task) ? std::nullopt : step_names();
}

TENSLET_INLINE bool elementwise_definition::wraps(const problem& task) const {
  return wraps_ && !gives_truth() && task.input_range() && !is_float(task.output().type);
}

TENSLET_INLINE std::optional<binary_step> elementwise_definition::step_names() const {
  if (function_ > binary::maximum) return std::nullopt;
  const std::string_view own = binary_names[static_cast<std::size_t>(function_)];
  return binary_step{own, function_ == binary::difference ? "subtract_from"
                          : function_ == binary::quotient ? "divide_into"
                                                          : own};
}

TENSLET_INLINE bool elementwise_definition::depends_on_store(const problem& task) const {
  return task.input_range() && (wraps_ || function_ == binary::quotient);
}

}  // namespace tenslet::detail
