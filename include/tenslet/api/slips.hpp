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

/// Answers the calls of `name` that begin with these arguments. `One` and `Other` are tensors, and must both
/// appear. The call may name no mode, a tag or a value.
#define TENSLET_REFUSE_CALL(name, sentence, ...)                       \
  template <class Mode = void, tensor_handle One, tensor_handle Other> \
  void name(__VA_ARGS__, const auto&... /*rest*/) {                    \
    static_assert(detail::is_right<One>, sentence);                    \
  }                                                                    \
  template <auto Mode, tensor_handle One, tensor_handle Other>         \
  void name(__VA_ARGS__, const auto&... /*rest*/) {                    \
    static_assert(detail::is_right<One>, sentence);                    \
  }

/// For an operator that is called as `name(tensors, parameters, epilogue)`. `tensors` names them for the
/// message. The further arguments are the types of all but the last.
#define TENSLET_CATCH_SWAPPED(name, Parameters, tensors, ...)                                           \
  TENSLET_REFUSE_CALL(name, TENSLET_ORDER(name, tensors), const Parameters&, __VA_ARGS__, const Other&) \
  TENSLET_REFUSE_CALL(name, TENSLET_ORDER(name, tensors), __VA_ARGS__, const Parameters&, const Other&) \
  TENSLET_REFUSE_CALL(name, TENSLET_ORDER(name, tensors), __VA_ARGS__, const Other&,                    \
                      const std::same_as<epilogue> auto&, const Parameters&)

/// The same, and an epilogue without the parameters before it.
#define TENSLET_CATCH_MISPLACED(name, Parameters, tensors, ...)                                            \
  TENSLET_CATCH_SWAPPED(name, Parameters, tensors, __VA_ARGS__)                                            \
  TENSLET_REFUSE_CALL(name, TENSLET_ORDER(name, tensors) "; {} gives the default parameters", __VA_ARGS__, \
                      const Other&, const std::same_as<epilogue> auto&)

#define TENSLET_ORDER(name, tensors) #name " takes (" tensors ", parameters, epilogue), in that order"

/// For a mode of type `Kind` behind the tensors.
#define TENSLET_CATCH_LATE_MODE(name, Kind, tensors, ...)                                             \
  TENSLET_REFUSE_CALL(name, "a run-time mode comes first: " #name "(mode, " tensors ")", __VA_ARGS__, \
                      const Other&, std::same_as<Kind> auto)
