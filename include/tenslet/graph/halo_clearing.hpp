// The one operator that writes padding. Only a graph has it, for tensors that it owns.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>
#include <tenslet/ops/arrange/fill_border.hpp>

namespace tenslet::detail {

struct halo_border : kernel_defaults {
  static constexpr std::string_view name = "halo_border";

  static planning plan(const problem& task, const target& where) {
    const descriptor& tensor = task.output();
    descriptor padded = tensor;
    padded.spacing.pad_begin = padded.spacing.pad_end = {};
    for (std::size_t position = 0; position < tensor.extents.size(); ++position) {
      padded.extents[position] += tensor.spacing.pad_begin[position] + tensor.spacing.pad_end[position];
    }
    detail::plan steps;
    fill_border(steps, where.device, padded, tensor.spacing.pad_begin, tensor.extents, 0);
    return steps;
  }
};

/// Its input and its output are the same tensor.
struct halo_clearing_operator : same_rank_definition {
  using kernels = kernel_list<halo_border>;

  std::string_view name() const override { return "clear_halo"; }
  std::string parameters() const override { return {}; }
  shape output_shape(std::span<const shape> inputs) const override { return inputs[0]; }
};

inline request halo_clearing() { return operation<halo_clearing_operator>({}, {}).request(); }

}  // namespace tenslet::detail
