// Runs an operator of several inputs on guarded tensors.
#pragma once

#include <set>

#include "support/properties.hpp"

namespace support {

/// An input that is uploaded with a random spacing.
inline tenslet::any_tensor scattered(std::mt19937& random, tenslet::data_type type,
                                     const tenslet::layout& order, const host_tensor& values) {
  return guarded_tensor(with_random_spacing(random, {type, order, values.extents}), values).tensor();
}

/// Holds each kernel of `choices` to `exact`, as `check_stored` does. An empty name leaves the choice to the
/// planner.
template <class Operation>
void check_kernels(const Operation& what, const std::vector<tenslet::any_tensor>& inputs,
                   const tenslet::descriptor& to, const std::vector<tenslet::kernel_choice>& choices,
                   const host_tensor& exact, number error = 0) {
  for (const tenslet::kernel_choice& choice : choices) {
    const guarded_tensor output(to);
    const tenslet::prepared call = tenslet::prepare(
        test_context(), what, tenslet::detail::tensor_list(inputs).descriptors(), {to}, choice);
    INFO(call.explain());
    call(inputs, output.tensor());
    check_stored(output.download(), exact, to.type, error);
  }
}

/// Fails unless each kernel of the operator is among the `choices` of a family.
template <class Operator, class Family>
void check_every_kernel_is_forced(const std::vector<Family>& families) {
  std::set<std::string, std::less<>> forced;
  for (const Family& kind : families) {
    for (const tenslet::kernel_choice& choice : kind.choices) forced.insert(choice.kernel);
  }
  for (const tenslet::detail::candidate& kernel : tenslet::detail::candidates_for<Operator>({})) {
    INFO(kernel.name);
    CHECK(forced.contains(kernel.name));
  }
}

/// Oclgrind takes a second for what a device does in a microsecond, so it gets fewer and smaller problems.
inline bool is_simulated() { return test_context().device().info.platform == "Oclgrind"; }

}  // namespace support
