// What every form of a call does with the caller's buffers: it checks them, and launches on them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <tenslet/api/any_tensor.hpp>
#include <tenslet/runtime/aligned_copies.hpp>
#include <tenslet/runtime/engine.hpp>

namespace tenslet::detail {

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

}  // namespace tenslet::detail
