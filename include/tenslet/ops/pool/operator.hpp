// The pooling operations, and the kernels that serve them.
#pragma once

#include <tenslet/ops/pool/definition.hpp>
#include <tenslet/ops/pool/kernels.hpp>
#include <tenslet/plan/operation.hpp>

namespace tenslet {
namespace detail {

template <class In, class Out>
concept at_most_five_dimensions = pool_definition::refusal({In::tags, Out::tags}).empty();

struct pool_operator : pool_definition {
  using pool_definition::pool_definition;
  using kernels = kernel_list<pool_disjoint, pool_unaligned, pool_planes, pool_small_windows,
                              pool_overlapping, pool_adaptive, pool_large_windows, pool_many_features,
                              pool_sliding, pool_general, pool_reference>;

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(at_most_five_dimensions<In, Out>, "pool takes at most 5 dimensions");
  }
};

}  // namespace detail

/// The operation that reduces each window of a tensor of 4 or 5 axes to its `maximum`, `average` or
/// `average_no_padding`, and then applies `fused`.
///
/// Integers are summed exactly. Between integer types and without an epilogue, an average is the exact
/// quotient, rounded half to even.
template <pooling_tag Mode>
auto pool(const pool_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pool_operator, static_cast<int>(Mode::value)>({Mode::value, parameters}, fused);
}

/// The same as `pool<Mode>`, for a mode that is known only at run time.
inline auto pool(pooling mode, const pool_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pool_operator, detail::run_time_mode>({mode, parameters}, fused);
}

/// The operation `pool<maximum>` with a second output, of i32 or i64: the position of each window's first
/// maximum. Positions number all elements of the input in logical order, whatever its layout. A window that
/// holds no element gives -1.
inline auto pool_with_argmax(const pool_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pool_operator, static_cast<int>(pooling::maximum)>(
      {pooling::maximum, parameters, true}, fused);
}

}  // namespace tenslet
