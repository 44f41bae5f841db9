// How a copy changes the type of its elements.
#pragma once

#include <tenslet/ops/copy/definition.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet::detail {

inline transfer_constants transfer_of(const problem& task) {
  const auto& copy = task.as<copy_definition>();
  const convert_parameters& given = copy.conversion();
  return {.same_type = task.input().type == task.output().type,
          .saturate = copy.mode() != static_cast<int>(copy_mode::wrap),
          .shift = given.shift_left > 0    ? 1
                   : given.shift_right > 0 ? -1
                                           : 0,
          .rounding = static_cast<int>(given.rounding)};
}

}  // namespace tenslet::detail
