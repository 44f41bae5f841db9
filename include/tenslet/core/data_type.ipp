#pragma once

#include <tenslet/core/data_type.hpp>

namespace tenslet {

TENSLET_INLINE data_type data_type_named(std::string_view name) {
  std::string known;
  for (const data_type type : all_data_types) {
    if (name_of(type) == name) return type;
    detail::append(known, ' ', name_of(type));
  }
  detail::fail("no data type is named '", name, "'; the types are", known);
}

}  // namespace tenslet
