// The ways to run an operation on tensors: once, or prepared for many calls.
#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tenslet/api/any_tensor.hpp>
#include <tenslet/runtime/aligned_copies.hpp>

namespace tenslet {
namespace detail {

/// One tensor or several, for the length of a call: `a`, `{a, b}` or a span.
class tensor_list : public std::span<const any_tensor> {
public:
  tensor_list(const any_tensor& only) : span(&only, 1) {}
  tensor_list(std::initializer_list<any_tensor> several) : span(several) {}
  tensor_list(std::span<const any_tensor> several) : span(several) {}
  tensor_list(const std::vector<any_tensor>& several) : span(several) {}

  std::vector<descriptor> descriptors() const {
    std::vector<descriptor> all;
    for (const any_tensor& tensor : *this) all.push_back(tensor.descriptor());
    return all;
  }
};

inline bool may_overlap(const bound_tensor& first, const bound_tensor& second) {
  return first.storage->root == second.storage->root &&
         may_overlap(first.descriptor, first.storage->start, second.descriptor, second.storage->start);
}

/// The tensors that belong to an operation: its constants, then its epilogue's operands.
inline std::vector<const bound_tensor*> held_tensors(const problem& task) {
  std::vector<const bound_tensor*> held;
  for (const bound_tensor& tensor : task.what->constants()) held.push_back(&tensor);
  for (const bound_tensor* tensor : tensors_of(task.fused)) held.push_back(tensor);
  return held;
}

/// The rules that need the buffers. Allocates nothing unless one is broken.
inline status check_buffers(std::string_view name, cl_context context, tensor_list inputs,
                            tensor_list outputs, std::span<const bound_tensor* const> held) {
  const auto check_read = [&](const bound_tensor& tensor, std::string_view role) -> status {
    if (!tensor.storage) return refuse(name, ": ", role, " has no buffer");
    if (tensor.storage->context != context)
      return refuse(name, ": ", role, " belongs to another OpenCL context");
    if (!tensor.storage->readable) return refuse(name, ": ", role, " is in a CL_MEM_WRITE_ONLY buffer");
    for (const any_tensor& output : outputs) {
      if (may_overlap(tensor, output.bound())) {
        return refuse(name, ": ", role,
                      " and the output overlap in the same buffer or host array; no operator works in place");
      }
    }
    return {};
  };
  for (const any_tensor& output : outputs) {
    const buffer& storage = *output.bound().storage;
    if (storage.context != context) return refuse(name, ": the output belongs to another OpenCL context");
    if (!storage.writable) return refuse(name, ": the output is in a CL_MEM_READ_ONLY buffer");
    if (&output != outputs.data() && may_overlap(outputs.front().bound(), output.bound())) {
      return refuse(name, ": two outputs overlap in the same buffer or host array");
    }
  }
  for (const any_tensor& input : inputs) {
    if (status usable = check_read(input.bound(), "the input"); !usable) return usable;
  }
  for (const bound_tensor* tensor : held) {
    if (status usable = check_read(*tensor, "an operand"); !usable) return usable;
  }
  return {};
}

inline event launch_on(engine& runner, built_problem& built, const problem& task, tensor_list inputs,
                       tensor_list outputs, std::span<const bound_tensor* const> held, launches which,
                       const launch_options* options) {
  // Only a call with very many tensors, such as a long concatenation, goes to the heap.
  std::array<cl_mem, 16> few{};
  const std::size_t count = inputs.size() + outputs.size() + held.size();
  std::vector<cl_mem> many(count > few.size() ? count : 0);
  const std::span<cl_mem> all(many.empty() ? few.data() : many.data(), count);
  aligned_copies copies(runner.queue(), options);
  auto next = all.begin();
  for (const any_tensor& tensor : inputs) *next++ = copies.memory_for(tensor.bound());
  for (const any_tensor& tensor : outputs) *next++ = copies.memory_for(tensor.bound(), true);
  for (const bound_tensor* tensor : held) *next++ = copies.memory_for(*tensor);
  const std::span<cl_mem> own = all.last(held.size());
  const std::size_t constants = task.what->constants().size();
  const call_buffers buffers{all.first(inputs.size()), all.subspan(inputs.size(), outputs.size()),
                             own.first(constants), own.subspan(constants)};
  if (copies.empty()) return runner.run(built, task, buffers, which, options);
  runner.run(built, task, buffers, which);
  copies.write_back();
  return options == nullptr ? event() : runner.queue().flushed(runner.queue().fence());
}

/// Runs on the output's queue.
[[gnu::noinline]] inline event run_once(const request& what, tensor_list inputs, tensor_list outputs,
                                        const launch_options* options) {
  if (outputs.empty()) fail(what.what->name(), ": there is no output");
  const context& owner = outputs.front().context();
  const problem task = what.on(inputs.descriptors(), outputs.descriptors());
  const std::vector<const bound_tensor*> held = held_tensors(task);
  require(check_buffers(task.what->name(), owner.get(), inputs, outputs, held));
  engine& runner = engine_of(owner);
  return launch_on(runner, *runner.recall_or_build(what, task), task, inputs, outputs, held, launches::all,
                   options);
}

}  // namespace detail

/// An operation that is planned and built for given descriptors. Calls only launch: they allocate nothing,
/// never block, and may come from many threads. Copies share everything.
class prepared {
public:
  prepared(const context& owner, const detail::request& what, std::vector<descriptor> inputs,
           std::vector<descriptor> outputs, const kernel_choice& choice = {}) {
    using namespace detail;
    const auto made = std::make_shared<state>(state{owner, what.on(std::move(inputs), std::move(outputs))});
    made->held = held_tensors(made->task);
    const std::span<const any_tensor> none;
    require(check_buffers(what.what->name(), owner.get(), none, none, made->held));
    made->built = engine_of(owner).build(what, made->task, choice);
    launch_on(engine_of(owner), *made->built, made->task, none, none, made->held, launches::set_up, nullptr);
    state_ = made;
  }

  /// Takes any tensors with the descriptors that it was prepared for.
  void operator()(detail::tensor_list inputs, detail::tensor_list outputs) const {
    call(inputs, outputs, nullptr);
  }
  event operator()(detail::tensor_list inputs, detail::tensor_list outputs,
                   const launch_options& options) const {
    return call(inputs, outputs, &options);
  }

  /// The chosen kernel's name.
  std::string_view kernel() const { return current().kernel; }
  /// The problem, the kernel with its build options, arguments and geometry, and why the others declined.
  const std::string& explain() const { return current().explanation; }
  /// The lines of `explain` on what the driver turned down. Empty if the best plan runs. A driver may refuse
  /// a kernel as late as its first launch, so the first call can change this, and the two above.
  const std::string& fallbacks() const { return current().fallbacks; }
  /// The device memory that it keeps for tables and intermediate results.
  std::int64_t scratch_bytes() const { return current().own_bytes; }

private:
  struct state {
    context owner;
    detail::problem task;
    std::vector<const detail::bound_tensor*> held{};
    std::shared_ptr<detail::built_problem> built{};
  };

  const state& shared() const { return *detail::unless_moved(state_, "prepared operation"); }
  const detail::built_plan& current() const { return shared().built->current(); }

  void require_same(std::string_view role, detail::tensor_list given,
                    std::span<const descriptor> expected) const {
    const std::string_view name = state_->task.what->name();
    if (given.size() != expected.size()) {
      detail::fail(name, ": prepared for ", expected.size(), ' ', role, " tensors, but called with ",
                   given.size());
    }
    for (std::size_t each = 0; each < given.size(); ++each) {
      if (given[each].descriptor() == expected[each]) continue;
      const bool is_elsewhere = detail::packed(given[each].descriptor()) == detail::packed(expected[each]);
      detail::fail(name, ": prepared for the ", role, ' ', to_string(expected[each]), ", but called with ",
                   to_string(given[each].descriptor()),
                   is_elsewhere ? "; a plan depends on where a view or a batch item lies in its buffer" : "");
    }
  }

  event call(detail::tensor_list inputs, detail::tensor_list outputs, const launch_options* options) const {
    const auto& [owner, task, held, built] = shared();
    require_same("input", inputs, task.inputs);
    require_same("output", outputs, task.outputs);
    detail::require(detail::check_buffers(task.what->name(), owner.get(), inputs, outputs, held));
    return detail::launch_on(detail::engine_of(owner), *built, task, inputs, outputs, held,
                             detail::launches::main, options);
  }

  std::shared_ptr<const state> state_;
};

/// Plans and builds for tensors like these, on the output's queue.
template <class Operator, int Mode, tensor_handle In, tensor_handle Out>
prepared prepare(const operation<Operator, Mode>& what, const In& input, const Out& output,
                 const kernel_choice& choice = {}) {
  return {output.context(),
          what.template request_for<In, Out>(),
          {input.descriptor()},
          {output.descriptor()},
          choice};
}

/// The same before any buffer exists, and for operators with several inputs or outputs.
template <class Operator, int Mode>
prepared prepare(const context& owner, const operation<Operator, Mode>& what, std::vector<descriptor> inputs,
                 std::vector<descriptor> outputs, const kernel_choice& choice = {}) {
  return {owner, what.request(), std::move(inputs), std::move(outputs), choice};
}

/// Enqueues the operation on the output's queue.
template <class Operator, int Mode, tensor_handle In, tensor_handle Out>
void run(const operation<Operator, Mode>& what, const In& input, const Out& output) {
  detail::run_once(what.template request_for<In, Out>(), input, output, nullptr);
}

template <class Operator, int Mode, tensor_handle In, tensor_handle Out>
event run(const operation<Operator, Mode>& what, const In& input, const Out& output,
          const launch_options& options) {
  return detail::run_once(what.template request_for<In, Out>(), input, output, &options);
}

template <class Operator, int Mode, tensor_handle In, tensor_handle Out>
std::string explain(const operation<Operator, Mode>& what, const In& input, const Out& output) {
  return prepare(what, input, output).explain();
}

/// The check of descriptors, and of the buffers too: their contexts, their access flags, and overlap.
template <class Operator, int Mode>
status validate(const operation<Operator, Mode>& what, const any_tensor& input, const any_tensor& output) {
  try {
    if (status valid = validate(what, input.descriptor(), output.descriptor()); !valid) return valid;
  } catch (const invalid_request& moved_from) {
    return status(moved_from.what());
  }
  const detail::problem task{std::make_shared<const Operator>(what.definition()), {}, {}, what.fused()};
  return detail::check_buffers(task.what->name(), output.context().get(), input, output,
                               detail::held_tensors(task));
}

}  // namespace tenslet
