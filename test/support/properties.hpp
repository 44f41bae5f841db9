// Tools for seeded property tests: random descriptors, and a way to force every kernel.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <tenslet/runtime/engine.hpp>

#include "support/draw.hpp"
#include "support/guarded_tensor.hpp"

namespace support {

/// The same numbers on every run. TENSLET_TEST_SEED gives others.
inline std::mt19937 seeded(unsigned seed) {
  const char* other = std::getenv("TENSLET_TEST_SEED");
  return std::mt19937(seed + (other == nullptr ? 0U : 7919U * static_cast<unsigned>(std::stoul(other))));
}

inline std::vector<tenslet::layout> layouts_of_rank(std::size_t rank) {
  std::vector<tenslet::layout> found;
  for (const tenslet::layout& each : tenslet::all_layouts) {
    if (each.rank() == rank) found.push_back(each);
  }
  return found;
}

/// One of: nothing, an aligned offset, an odd offset, a spatial halo, padding on every axis, a row pitch.
inline tenslet::descriptor with_random_spacing(std::mt19937& random, tenslet::descriptor tensor) {
  const std::size_t rank = tensor.extents.size();
  const std::int64_t kind = draw(random, 0, 5);
  tenslet::spacing& gaps = tensor.spacing;
  gaps.offset = kind == 0 ? 0 : kind == 2 ? draw(random, 1, 7) : 64;
  for (std::size_t axis = 0; axis < rank && (kind == 3 || kind == 4); ++axis) {
    gaps.pad_begin.push_back(kind == 4 || axis >= 2 ? draw(random, 0, 2) : 0);
    gaps.pad_end.push_back(kind == 4 || axis >= 2 ? draw(random, 0, 2) : 0);
  }
  if (kind == 5 && !tensor.layout.has(tenslet::axis::plane)) {
    gaps.pitches = tenslet::shape::filled(rank, 0);
    gaps.pitches[rank - 2] =
        tenslet::detail::addressing(tensor)[tenslet::axis::y].stride + draw(random, 1, 9);
  }
  return tensor;
}

inline bool has_half_arithmetic(const tenslet::prepared& call) {
  return call.explain().find("-DHALVES=1") != std::string::npos;
}

/// How far a result may be from the exact one.
struct error_bound {
  error_bound(number in_floats = 0, number magnitude = 0) : in_floats_(in_floats), magnitude_(magnitude) {}

  /// A product in f16 arithmetic adds a part of its sum's magnitude: see docs/devices.md. The tests'
  /// magnitudes are large enough to cover the term for underflow.
  number of(const tenslet::prepared& call) const {
    return in_floats_ + (magnitude_ != 0 && has_half_arithmetic(call) ? magnitude_ / 255 : 0);
  }

private:
  number in_floats_, magnitude_;
};

/// `prepare` in the tests' context. A CPU's driver takes up to 15 s to optimise a kernel that was not made
/// for it. So it builds such a kernel as it stands, unless the planner would choose it.
template <class Operation>
tenslet::prepared prepare_with(tenslet::kernel_choice choice, const Operation& what,
                               const std::vector<tenslet::descriptor>& inputs,
                               const std::vector<tenslet::descriptor>& outputs) {
  using namespace tenslet::detail;
  const tenslet::device_info& device = test_context().device().info;
  const request asked = what.request();
  const problem task = rebased(asked.on(inputs, outputs));
  const std::vector<candidate> kernels = asked.candidates(task.tags());
  const auto forced = std::ranges::find(kernels, choice.kernel, &candidate::name);
  if (device.kind == tenslet::device_kind::cpu && forced != kernels.end() && forced->devices != suits::cpus)
    choice.optimize = choose(task, kernels, device).kernel == choice.kernel;
  return tenslet::prepare(test_context(), what, inputs, outputs, choice);
}

/// Two simulated devices that run the same tests can share the pairs of problem and kernel. Each is given the
/// other's limits: TENSLET_TEST_PARTNER="GROUP_SIZE LOCAL_BYTES". The partner gets about half of the pairs,
/// but none that it would decline, and no plan that launches a kernel for the first time.
inline bool is_left_to_partner(const tenslet::detail::problem& task, const tenslet::detail::candidate& kernel,
                               const tenslet::kernel_choice& choice, const tenslet::detail::plan& steps,
                               tenslet::detail::engine& planner) {
  const char* limits = std::getenv("TENSLET_TEST_PARTNER");
  if (limits == nullptr) return false;
  tenslet::device_info partner = planner.info();
  std::istringstream words(limits);
  REQUIRE(words >> partner.maximum_group_size >> partner.local_memory_bytes);
  REQUIRE(partner.maximum_group_size != planner.info().maximum_group_size);

  static std::set<std::string> seen;
  const std::size_t seen_before = seen.size();
  seen.insert(choice.kernel);
  for (const tenslet::detail::launch& each : steps.launches) seen.emplace(each.kernel);
  if (seen.size() > seen_before) return false;
  const bool is_even = std::hash<std::string>()(describe(task) + choice.kernel) % 2 == 0;
  return is_even == (partner.maximum_group_size < planner.info().maximum_group_size) &&
         plan_candidate(task, kernel, partner, choice, &planner.programs()).reason.empty();
}

/// Runs each kernel that can take a problem, whatever device it was made for, and counts the runs.
class kernel_trials {
public:
  explicit kernel_trials(int first_variant = 0) : first_variant_(first_variant) {}

  /// Calls `test` with a prepared operation for each kernel. A kernel with several variants gets the next one
  /// each time, or all of them if TENSLET_TEST_ALL_VARIANTS is set.
  template <class Operation, class Test>
  void for_each(const Operation& what, const std::vector<tenslet::descriptor>& inputs,
                const std::vector<tenslet::descriptor>& outputs, Test test, bool wide_indices = false) {
    using namespace tenslet::detail;
    const request asked = what.request();
    const problem given = asked.on(inputs, outputs);
    INFO(describe(given));
    require(check(given, asked.refusal));
    const problem task = rebased(given);
    const bool all_variants = std::getenv("TENSLET_TEST_ALL_VARIANTS") != nullptr;
    engine& planner = engine_of(test_context());
    const bool thins = turn_ >= 0 && !all_variants && planner.info().kind == tenslet::device_kind::cpu;

    std::vector<tenslet::kernel_choice> choices;
    std::set<std::size_t> left_to_partner;
    std::size_t own_choice = SIZE_MAX;
    for (const candidate& kernel : asked.candidates(task.tags())) {
      const std::string name(kernel.name);
      const int runs = runs_[name], first = first_variant_ + (thins ? turn_ / 2 : runs);
      for (int step = 0; step < kernel.variants; ++step) {
        const tenslet::kernel_choice choice{name, (first + step) % kernel.variants, wide_indices};
        const planning planned = plan_candidate(task, kernel, planner.info(), choice, &planner.programs());
        if (!planned.reason.empty()) continue;
        if (is_made_for(kernel.devices, planner.info().kind))
          own_choice = std::min(own_choice, choices.size());
        if (is_left_to_partner(task, kernel, choice, planned.steps, planner))
          left_to_partner.insert(choices.size());
        choices.push_back(choice);
        if (!all_variants) break;
      }
    }
    REQUIRE(own_choice < choices.size());

    const auto turn = static_cast<std::size_t>(turn_);
    const std::size_t due = turn % 2 == 0 ? own_choice : turn / 2 % choices.size();
    for (std::size_t each = 0; each < choices.size(); ++each) {
      const tenslet::kernel_choice& choice = choices[each];
      if (thins && each != due && runs_[choice.kernel] > 0) continue;
      INFO("kernel " << choice.kernel << ", variant " << choice.variant);
      if (!left_to_partner.contains(each)) test(prepare_with(choice, what, inputs, outputs));
      ++runs_[choice.kernel];
    }
  }

  /// The common case: one input and one output, held to `exact` as `check_stored` does.
  template <class Operation>
  void check_each(const Operation& what, const tenslet::descriptor& from, const host_tensor& values,
                  const tenslet::descriptor& to, const host_tensor& exact, error_bound error = {},
                  bool wide_indices = false) {
    check_each(what, std::vector{from}, std::vector{values}, to, exact, error, wide_indices);
  }

  /// The same for several inputs.
  template <class Operation>
  void check_each(const Operation& what, const std::vector<tenslet::descriptor>& from,
                  const std::vector<host_tensor>& values, const tenslet::descriptor& to,
                  const host_tensor& exact, error_bound error = {}, bool wide_indices = false) {
    std::vector<tenslet::any_tensor> inputs;
    inputs.reserve(from.size());
    for (std::size_t each = 0; each < from.size(); ++each)
      inputs.push_back(guarded_tensor(from[each], values[each]).tensor());
    for_each(
        what, from, {to},
        [&](const tenslet::prepared& call) {
          const guarded_tensor output(to);
          call(inputs, output.tensor());
          check_stored(output.download(), exact, to.type, error.of(call));
        },
        wide_indices);
  }

  /// CPU drivers take a second for each program. From now on they give a problem to one kernel, besides any
  /// that has yet to run: their own best in even turns, and each in rotation in odd ones. GPUs and Oclgrind
  /// run all.
  kernel_trials& next_turn() {
    ++turn_;
    return *this;
  }

  void check_every_kernel_ran() const {
    CHECK_FALSE(runs_.empty());
    for (const auto& [kernel, runs] : runs_) {
      INFO("kernel " << kernel);
      CHECK(runs > 0);
    }
  }

private:
  int first_variant_;
  int turn_ = -1;
  std::map<std::string, int> runs_;
};

}  // namespace support
