// A problem is an operator, its parameters, and the descriptors that it is to work on.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/core/integer_steps.hpp>
#include <tenslet/plan/definition.hpp>
#include <tenslet/plan/signature.hpp>

namespace tenslet::detail {

struct problem {
  std::shared_ptr<const definition> what{};
  std::vector<descriptor> inputs{};
  std::vector<descriptor> outputs{};
  /// Applies to the first output.
  epilogue fused{};

  /// For a planner, which knows its operator.
  template <class Definition>
  const Definition& as() const {
    return static_cast<const Definition&>(*what);
  }

  const descriptor& input() const { return inputs.front(); }
  const descriptor& output() const { return outputs.front(); }

  signature tags() const {
    return {{input().type, input().layout}, {output().type, output().layout}, what->mode()};
  }

  /// The results of an operator that only moves or picks elements of its inputs.
  std::optional<integer_range> input_range() const {
    std::optional<integer_range> range = range_of(input().type);
    for (const descriptor& tensor : inputs) range = joined(range, range_of(tensor.type));
    return range;
  }

  integer_steps leading_integer_steps() const { return {what->integer_results(*this), fused}; }

  /// Bounds on what the store gets, if that is an exact integer.
  std::optional<integer_range> stored_integers() const {
    const integer_steps leading = leading_integer_steps();
    return leading.count == fused.steps().size() ? leading.results : std::nullopt;
  }

  problem without_epilogue() const { return {what, inputs, outputs}; }

  /// Calls `visit` with every descriptor that a kernel may address.
  template <class Visit>
  void for_each_tensor(Visit visit) const {
    for (const descriptor& tensor : inputs) visit(tensor);
    for (const descriptor& tensor : outputs) visit(tensor);
    for (const bound_tensor& tensor : what->constants()) visit(tensor.descriptor);
    for (const bound_tensor* tensor : tensors_of(fused)) visit(tensor->descriptor);
  }
};

/// One line that names the problem, the numbers in its epilogue aside.
inline std::string describe(const problem& task) {
  std::string line = text(task.what->name(), '(', task.what->parameters(), ')');
  for (const descriptor& tensor : task.inputs) append(line, " from ", to_string(tensor));
  for (const bound_tensor& tensor : task.what->constants())
    append(line, " with ", to_string(tensor.descriptor));
  for (const descriptor& tensor : task.outputs) append(line, " to ", to_string(tensor));
  if (!task.fused.empty()) append(line, " then ", describe(task.fused));
  return line;
}

using tag_check = std::string_view (*)(const signature&);

inline status check_rules(const problem& task, tag_check refusal) {
  const std::size_t wanted = task.what->input_count(), outputs = 1 + task.what->further_outputs().size();
  const std::size_t inputs = wanted != 0 ? wanted : std::max<std::size_t>(task.inputs.size(), 1);
  if (task.inputs.size() != inputs || task.outputs.size() != outputs) {
    return refuse("takes ", inputs, " input and ", outputs, " output tensors, not ", task.inputs.size(),
                  " and ", task.outputs.size());
  }
  for (const descriptor& tensor : task.inputs) {
    if (status valid = validate(tensor); !valid) return refuse("input: ", valid.reason());
  }
  for (const descriptor& tensor : task.outputs) {
    if (status valid = validate(tensor); !valid) return refuse("output: ", valid.reason());
  }
  if (const std::string_view reason = refusal(task.tags()); !reason.empty()) {
    return refuse(reason, " (from ", to_string(task.input()), " to ", to_string(task.output()), ')');
  }
  if (status own = task.what->check(task); !own) return own;
  return check_epilogue(task.fused, task.output().extents);
}

/// Calls `work`, and puts the operator's name before the reason of any refusal.
template <class Work>
auto in_name_of(const definition& what, Work work) {
  try {
    return work();
  } catch (const invalid_request& broken) {
    fail(what.name(), ": ", broken.what());
  }
}

/// The one check behind every form of every operator.
inline status check(const problem& task, tag_check refusal) {
  const status outcome = check_rules(task, refusal);
  return outcome ? status() : refuse(task.what->name(), ": ", outcome.reason());
}

}  // namespace tenslet::detail
