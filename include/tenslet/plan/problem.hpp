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
#include <tenslet/plan/signature.hpp>

namespace tenslet::detail {

struct problem;

/// An operator with its parameters. Each also has, as static members:
///   `kernels`                      a `kernel_list`, best first and the reference last;
///   `refusal(signature)`           the constexpr check of types, layouts and mode: a reason, or nothing;
///   `assert_tags<Mode, In, Out>()` the same rules as `static_assert`s that read as sentences.
class definition {
public:
  virtual ~definition() = default;

  virtual std::string_view name() const = 0;
  virtual int mode() const { return 0; }

  /// Every parameter, on one line. Equal text must mean equal plans: plans are remembered by it.
  virtual std::string parameters() const = 0;

  /// The rules that the tags cannot see. Descriptors are well formed and as many as `arity` says.
  virtual status check(const problem& task) const = 0;

  /// Throws if the parameters do not suit the inputs, or do not decide the output. Callers add the name.
  virtual shape output_shape(std::span<const shape> inputs) const = 0;

  /// Bounds on the results before the epilogue, if those are exact integers. By default they are floats.
  virtual std::optional<integer_range> integer_results(const problem& /*task*/) const { return {}; }

  struct tensor_counts {
    /// 0 stands for any number but none.
    std::size_t inputs = 1;
    std::size_t outputs = 1;
  };
  virtual tensor_counts arity() const { return {}; }

  /// Tensors that are part of the operator, such as weights.
  virtual std::span<const bound_tensor> constants() const { return {}; }
};

struct problem {
  std::shared_ptr<const definition> what{};
  std::vector<descriptor> inputs{};
  std::vector<descriptor> outputs{};
  /// Applies to the first output.
  epilogue fused{};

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
  const auto [wanted, outputs] = task.what->arity();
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
