// What softmax, the norms and the reductions share: each sums up a row, which is a box of the input, and then
// stores either that summary or the row's elements as it changes them.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet::detail {

/// Those of kernels/rows/statistics.cl. It starts as `reduction` does.
enum class row_function {
  sum,
  mean,
  maximum,
  minimum,
  product,
  sum_of_squares,
  l1_norm,
  l2_norm,
  log_sum_exp,
  argmax,
  argmin,
  softmax,
  log_softmax,
  standardize,
  divide_by_rms,
  divide_by_l2_norm,
};

struct rows_registers : planeless_kernel {
  static constexpr std::string_view name = "rows_registers";
  static constexpr suits devices = suits::gpus;

  static planning plan(const problem& task, const target& where);
};

struct rows_vectors : planeless_kernel {
  static constexpr std::string_view name = "rows_vectors";
  static constexpr suits devices = suits::cpus;

  static planning plan(const problem& task, const target& where);
};

struct rows_reference : kernel_defaults {
  static constexpr std::string_view name = "rows_reference";

  static planning plan(const problem& task, const target& where);
};

class rows_definition : public same_rank_definition {
public:
  using kernels = kernel_list<rows_registers, rows_vectors, rows_reference>;

  operator_traits traits() const override { return {.layouts = layout_need::shared}; }
  shape output_shape(std::span<const shape> inputs) const final;

  virtual row_function function() const = 0;
  /// Whether a row gives one element.
  bool reduces() const { return function() < row_function::softmax; }

  /// The axes along which a row extends. Throws if the parameters do not suit the extents.
  virtual per_axis<bool> row_axes(const shape& input) const = 0;
  /// How many rows lie side by side along the features, if those are among its axes.
  virtual std::int64_t feature_groups() const { return 1; }
  shape row_extents(const shape& input) const;

  virtual float epsilon() const { return 0; }
  virtual bool takes_last_tie() const { return false; }

protected:
  /// Marks the positions that `axes` names. Throws if it names one twice.
  static per_axis<bool> marked(const shape& axes, std::size_t rank);
};

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/ops/rows/cpu/vectors.ipp>
#include <tenslet/ops/rows/definition.ipp>
#include <tenslet/ops/rows/gpu/registers.ipp>
#include <tenslet/ops/rows/reference.ipp>
#endif
