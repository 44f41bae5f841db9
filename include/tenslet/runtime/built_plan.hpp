// Chooses among plans by building them, and keeps the record of what the driver turned down.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tenslet/plan/tuning.hpp>
#include <tenslet/runtime/executable.hpp>

namespace tenslet::detail {

struct built_plan {
  std::unique_ptr<executable> program{};
  std::string_view kernel{};
  std::string explanation{};
  /// Tables and scratch.
  std::int64_t own_bytes = 0;
  /// A line for each thing that the driver turned down on the way here.
  std::string fallbacks{};
  /// The first kernel among those.
  std::string_view first_refused{};
};

/// Serves one problem. What it has recorded stays through several calls of `build`.
class plan_builder final : trial_builder {
public:
  plan_builder(const command_queue& queue, program_cache& programs, scratch_pool& scratch,
               const refused_launches& refused)
      : queue_(queue), programs_(programs), scratch_(scratch), refused_(refused) {}

  bool has_met_objection() const { return !first_refused_.empty(); }

  /// Throws if no kernel takes the problem, or if `fingerprint` is given and is not that of the first plan.
  built_plan build(const problem& task, std::span<const candidate> candidates, const kernel_choice& choice,
                   std::optional<std::string> fingerprint = {}) {
    const device_info& device = queue_.device().info;
    std::unique_ptr<executable> program;
    const decision made =
        choose(task, candidates, device, choice, this, [&](std::string_view kernel, const plan& steps) {
          if (fingerprint && *fingerprint != fingerprint_of(steps)) return objection{"has changed"};
          fingerprint.reset();
          objection raised = try_to_build(task, steps, program);
          if (raised.reason.empty()) return raised;
          if (first_refused_.empty()) first_refused_ = kernel;
          record(text(kernel, ": ", raised.reason));
          return raised;
        });
    if (!program) program = executable_for(task, made.steps);
    return {std::move(program),     made.kernel, explain(task, device, made) + fallbacks_,
            made.steps.own_bytes(), fallbacks_,  first_refused_};
  }

private:
  bool builds(instruction_set wanted) override {
    const std::string refusal = programs_.trial_refusal(wanted);
    if (!refusal.empty())
      record(text("portable code, since a trial of NVIDIA's instructions failed with ", refusal));
    return refusal.empty();
  }

  std::unique_ptr<executable> executable_for(const problem& task, const plan& steps) const {
    return std::make_unique<executable>(queue_, programs_, steps, refused_, scratch_, task.what->constants());
  }

  objection try_to_build(const problem& task, const plan& steps, std::unique_ptr<executable>& program) const {
    try {
      program = executable_for(task, steps);
      return program->refusal();
    } catch (const build_error& failure) {
      // A lack of host memory is not the kernel's fault. Falling back would leave a prepared operation slow
      // for good.
      if (failure.code() == CL_OUT_OF_HOST_MEMORY) throw;
      const std::string_view message = failure.what();
      return {.reason = std::string(message.substr(0, message.find('\n'))),
              .cause = std::current_exception()};
    }
  }

  void record(std::string_view reason) {
    const std::string line = text("fallback: ", reason, '\n');
    if (fallbacks_.find(line) == std::string::npos) fallbacks_ += line;
  }

  const command_queue& queue_;
  program_cache& programs_;
  scratch_pool& scratch_;
  const refused_launches& refused_;
  std::string fallbacks_;
  std::string_view first_refused_;
};

}  // namespace tenslet::detail
