// The kernels of attention, and what the tags decide about each.
#pragma once

#include <tenslet/ops/attention/definition.hpp>

namespace tenslet::detail {

struct attention_reference : kernel_defaults {
  static constexpr std::string_view name = "attention_reference";

  static planning plan(const problem& task, const target& where);
};

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/ops/attention/reference.ipp>
#endif
