// Plans the part of a kernel that kernels/matmul/gpu/product.cl gives it.
#pragma once

#include <tenslet/ops/convolution/gpu/tile.hpp>
#include <tenslet/ops/matmul/task.hpp>

namespace tenslet::detail {

struct staged_product {
  struct options {
    TENSLET_CONSTANTS(step_slices, left_access, right_access);
  };

  product_tile tile;
  std::int64_t step_slices;
  multiplier kind;

  std::int64_t stage_bytes() const {
    return step_slices * 16 * (kind == multiplier::matrix ? 4 : 5) * (tile.pixels() + tile.features());
  }

  /// `further_bytes` of local memory are needed besides the stage.
  bool fits(const device_info& device, std::int64_t further_bytes = 0) const {
    return tile.group_size() <= device.maximum_group_size &&
           stage_bytes() + further_bytes <= device.local_memory_bytes;
  }

  /// STRIDED_TERMS, ADJACENT_TERMS or ALIGNED_CHUNKS.
  std::int64_t access(const descriptor& side, axis terms) const {
    if (side.layout.innermost().along != terms) return 0;
    return runs_are_aligned(side, kind == multiplier::matrix ? 16 / size_of(side.type) : 4) ? 2 : 1;
  }

  /// Adds all options, and `groups` groups.
  void cover(launch_builder& builder, const problem& task, const target& where, std::int64_t left_access,
             std::int64_t right_access, std::int64_t groups) const {
    store_in_runs(builder, task.output(), tile.run_length(kind), false);
    builder
        .constants(convolution_operand_constants{.matrix = kind == multiplier::matrix,
                                                 .has_zero_point = is_8_bit(task.input().type)})
        .constants(tile.constants(4, kind == multiplier::matrix && has_matrix_instruction(where)))
        .constants(
            options{.step_slices = step_slices, .left_access = left_access, .right_access = right_access})
        .groups(groups, tile.group_size())
        .fixed_group_size();
  }
};

}  // namespace tenslet::detail
