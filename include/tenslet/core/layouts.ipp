#pragma once

#include <tenslet/core/layouts.hpp>

namespace tenslet {

TENSLET_INLINE layout layout_named(std::string_view name) {
  std::string known;
  for (const layout& each : all_layouts) {
    if (each.name() == name) return each;
    detail::append(known, ' ', each.name());
  }
  detail::fail("no layout is named '", name, "'; the layouts are", known);
}

}  // namespace tenslet
