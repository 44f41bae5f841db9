// The pooling operations, and the kernels that serve them.
#pragma once

#include <tenslet/ops/pool/bands.hpp>
#include <tenslet/ops/pool/lines.hpp>
#include <tenslet/ops/pool/pixels.hpp>
#include <tenslet/ops/pool/planes.hpp>
#include <tenslet/ops/pool/reduction.hpp>
#include <tenslet/ops/pool/reference.hpp>
#include <tenslet/ops/pool/sliding.hpp>
#include <tenslet/plan/operation.hpp>

namespace tenslet {
namespace detail {

template <class In, class Out>
concept at_most_five_dimensions = pool_definition::refusal({In::tags, Out::tags}).empty();

struct pool_operator : pool_definition {
  using pool_definition::pool_definition;
  using kernels = kernel_list<pool_folds, pool_planes, pool_columns, pool_separable, pool_cells,
                              pool_reduction, pool_pixels, pool_bands, pool_lines, pool_reference>;

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(at_most_five_dimensions<In, Out>, "pool takes at most 5 dimensions");
  }
};

}  // namespace detail

/// Integers stay exact: without an epilogue, an integer average is the exact quotient, rounded half to even.
template <pooling_tag Mode>
auto pool(const pool_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pool_operator, static_cast<int>(Mode::value)>({Mode::value, parameters}, fused);
}

inline auto pool(pooling mode, const pool_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pool_operator, detail::run_time_mode>({mode, parameters}, fused);
}

/// `pool<maximum>` with a second output, i32 or i64: where each window's first maximum lies in the whole
/// input, counted in logical order. A window that holds no element gives -1.
inline auto pool_with_argmax(const pool_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pool_operator, static_cast<int>(pooling::maximum)>(
      {pooling::maximum, parameters, true}, fused);
}

}  // namespace tenslet
