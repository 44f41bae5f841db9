// What the CPU kernels for sliding windows share. See kernels/pool/vectors.cl.
#pragma once

#include <tenslet/ops/pool/sliding.hpp>

namespace tenslet::detail {

struct vector_pool_kernel : strided_pool_kernel {
  static constexpr suits devices = suits::cpus;

  /// Vectors run along x in both tensors, or along the features in both. Blocks must be alike, and whole
  /// vectors.
  static constexpr std::string_view refusal(const signature& tags) {
    if (const std::string_view reason = strided_pool_kernel::refusal(tags); !reason.empty()) return reason;
    const level inner = tags.input.layout.innermost();
    if (inner != tags.output.layout.innermost() || (inner.along != axis::x && inner.along != axis::f) ||
        tags.input.layout.block(axis::b) * tags.output.layout.block(axis::b) > 1 ||
        (inner.block != 1 && inner.block % lanes != 0))
      return "needs x, or whole vectors of features, innermost on both sides";
    if (tags.input.bytes() == 8 && tags.mode != static_cast<int>(pooling::maximum))
      return "has no sums of 128 bits";
    return {};
  }

protected:
  static constexpr std::int64_t lanes = 16;

  /// Why the windows or the padding rule these kernels out, if they do.
  static std::string_view obstacle(const pool_definition& definition, const pool_launch& pool) {
    if (!definition.slides() || definition.has_argmax()) return "needs a sliding window, and no argmax";
    const axis_addressing &from = pool.from[axis::f], &to = pool.to[axis::f];
    if (from.block > 1 && from.pad_begin + from.pad_end + to.pad_begin + to.pad_end > 0)
      return "needs blocks without padding";
    return {};
  }

  /// Starts a launch with the arguments up to `order`, in which an item takes a `tile` of the output.
  static positional_builder start(pool_launch& pool, std::string_view kernel, std::string_view source,
                                  const coordinate& tile) {
    const auto& [z, y, x] = pool.windows.axes;
    walk order(pool.stored, tile);
    order.through(pool.task.input().layout);
    positional_builder builder =
        pool.start(kernel, {sources::common_walk, sources::common_vectors, sources::pool_vectors, source});
    builder.walks(order)
        .constants(sliding_constants_of({{pool_axis{}, y, x}}, 1, 1))
        .constants(constants{lanes})
        .groups(order.count(), 1);
    return builder;
  }

private:
  struct constants {
    TENSLET_CONSTANTS(lanes);
  };
};

}  // namespace tenslet::detail
