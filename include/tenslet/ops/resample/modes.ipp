#pragma once

#include <string>

#include <tenslet/core/error.hpp>
#include <tenslet/ops/resample/modes.hpp>

namespace tenslet {

TENSLET_INLINE resample_mode resample_mode_named(std::string_view name) {
  std::string known;
  for (std::size_t each = 0; each < detail::mode_table.size(); ++each) {
    if (detail::mode_table[each].name == name) return static_cast<resample_mode>(each);
    detail::append(known, ' ', detail::mode_table[each].name);
  }
  detail::fail("no resample mode or preset is named '", name, "'; the names are", known);
}

}  // namespace tenslet
