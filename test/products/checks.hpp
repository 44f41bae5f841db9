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
                   const host_tensor& exact, error_bound error = {}, bool always_optimize = false) {
  for (const tenslet::kernel_choice& choice : choices) {
    const guarded_tensor output(to);
    const std::vector<tenslet::descriptor> from = tenslet::detail::tensor_list(inputs).descriptors();
    const tenslet::prepared call = always_optimize
                                       ? tenslet::prepare(test_context(), what, from, {to}, choice)
                                       : prepare_with(choice, what, from, {to});
    INFO(call.explain());
    call(inputs, output.tensor());
    check_stored(output.download(), exact, to.type, error.of(call));
  }
}

/// Each variant of the kernels that are named, but those of convolution's that split a sum, which short ones
/// refuse.
template <class Operator>
std::vector<tenslet::kernel_choice> in_all_variants(const std::vector<tenslet::kernel_choice>& choices) {
  std::vector<tenslet::kernel_choice> all;
  for (const tenslet::detail::candidate& kernel : tenslet::detail::candidates_for<Operator>({})) {
    const bool is_named = std::ranges::count(choices, kernel.name, &tenslet::kernel_choice::kernel) > 0;
    for (int variant = 0; is_named && variant < std::min(kernel.variants, 9); ++variant)
      all.push_back({std::string(kernel.name), variant});
  }
  return all;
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

}  // namespace support
