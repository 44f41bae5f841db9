#pragma once

#include <tenslet/api/calls.hpp>
#include <tenslet/api/prepared.hpp>

namespace tenslet::detail {

struct prepared_state {
  context owner;
  problem task;
  std::vector<const bound_tensor*> held{};
  std::shared_ptr<built_problem> built{};
};

inline void require_same(std::string_view name, std::string_view role, tensor_list given,
                         std::span<const descriptor> expected) {
  if (given.size() != expected.size()) {
    fail(name, ": prepared for ", expected.size(), ' ', role, " tensors, but called with ", given.size());
  }
  for (std::size_t each = 0; each < given.size(); ++each) {
    if (given[each].descriptor() == expected[each]) continue;
    const bool is_elsewhere = packed(given[each].descriptor()) == packed(expected[each]);
    fail(name, ": prepared for the ", role, ' ', to_string(expected[each]), ", but called with ",
         to_string(given[each].descriptor()),
         is_elsewhere ? "; a plan depends on where a view or a batch item lies in its buffer" : "");
  }
}

TENSLET_INLINE event run_once(const request& what, tensor_list inputs, tensor_list outputs,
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

TENSLET_INLINE status validate_call(const request& what, const any_tensor& input, const any_tensor& output) {
  const problem task = what.on({input.descriptor()}, {output.descriptor()});
  if (status valid = check(task, what.refusal); !valid) return valid;
  return check_buffers(task.what->name(), output.context().get(), input, output, held_tensors(task));
}

}  // namespace tenslet::detail

namespace tenslet {

TENSLET_INLINE prepared::prepared(const context& owner, const detail::request& what,
                                  std::vector<descriptor> inputs, std::vector<descriptor> outputs,
                                  const kernel_choice& choice) {
  using namespace detail;
  const auto made =
      std::make_shared<prepared_state>(prepared_state{owner, what.on(std::move(inputs), std::move(outputs))});
  made->held = held_tensors(made->task);
  const std::span<const any_tensor> none;
  require(check_buffers(what.what->name(), owner.get(), none, none, made->held));
  made->built = engine_of(owner).build(what, made->task, choice);
  launch_on(engine_of(owner), *made->built, made->task, none, none, made->held, launches::set_up, nullptr);
  state_ = made;
}

TENSLET_INLINE void prepared::operator()(detail::tensor_list inputs, detail::tensor_list outputs) const {
  call(inputs, outputs, nullptr);
}

TENSLET_INLINE event prepared::operator()(detail::tensor_list inputs, detail::tensor_list outputs,
                                          const launch_options& options) const {
  return call(inputs, outputs, &options);
}

TENSLET_INLINE std::string_view prepared::kernel() const { return shared().built->current().kernel; }

TENSLET_INLINE const std::string& prepared::explain() const { return shared().built->current().explanation; }

TENSLET_INLINE const std::string& prepared::fallbacks() const { return shared().built->current().fallbacks; }

TENSLET_INLINE std::int64_t prepared::scratch_bytes() const { return shared().built->current().own_bytes; }

TENSLET_INLINE event prepared::call(detail::tensor_list inputs, detail::tensor_list outputs,
                                    const launch_options* options) const {
  const auto& [owner, task, held, built] = shared();
  detail::require_same(task.what->name(), "input", inputs, task.inputs);
  detail::require_same(task.what->name(), "output", outputs, task.outputs);
  detail::require(detail::check_buffers(task.what->name(), owner.get(), inputs, outputs, held));
  return detail::launch_on(detail::engine_of(owner), *built, task, inputs, outputs, held,
                           detail::launches::main, options);
}

}  // namespace tenslet
