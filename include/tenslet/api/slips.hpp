// Overloads that catch common slips, and answer with one sentence instead of a list of candidates.
#pragma once

#include <concepts>

#include <tenslet/api/any_tensor.hpp>

namespace tenslet::detail {

/// The template argument of a call that names no mode.
struct no_mode {
  static constexpr int value = 0;
};

/// False, but only once a template is used.
template <class...>
inline constexpr bool is_right = false;

}  // namespace tenslet::detail

/// For an operator that is called as `name(input, output, parameters, epilogue)`.
#define TENSLET_CATCH_SWAPPED_ARGUMENTS(name, Parameters)                 \
  TENSLET_REFUSE_ORDER(name, const Parameters&, const One&, const Other&) \
  TENSLET_REFUSE_ORDER(name, const One&, const Parameters&, const Other&) \
  TENSLET_REFUSE_ORDER(name, const One&, const Other&, const std::same_as<epilogue> auto&, const Parameters&)

#define TENSLET_REFUSE_ORDER(name, ...)                                                 \
  template <class Mode = void, tensor_handle One, tensor_handle Other>                  \
  void name(__VA_ARGS__, const auto&... /*rest*/) {                                     \
    static_assert(detail::is_right<One>,                                                \
                  #name " takes (input, output, parameters, epilogue), in that order"); \
  }
