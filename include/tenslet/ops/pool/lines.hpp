// The pooling for CPUs.
#pragma once

#include <algorithm>

#include <tenslet/ops/pool/launch.hpp>

namespace tenslet::detail {

/// See kernels/pool/lines.cl.
struct pool_lines : strided_pool_kernel {
  static constexpr std::string_view name = "pool_lines";
  static constexpr suits devices = suits::cpus;
  static constexpr int variants = 2;

  struct constants {
    TENSLET_CONSTANTS(window_x, stride_x, dilation_x);
  };

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    if (definition.has_argmax()) return decline("finds no argmax");
    pool_launch pool(definition, task);
    pool.options.packed = true;
    const bool planar = task.input().layout.innermost().along != axis::f;
    const bool whole_planes = pool.from[axis::x].stride == 1 && planar && pool.flatten_whole_window();
    const auto& [z, y, x] = pool.windows.axes;
    // A line is rounded once for each 16 rows of a layer.
    if (!whole_planes && pool.options.long_sums != 0 && z.window * ceil_divide(y.window, 16) > 256)
      return decline("would lose digits in so long a sum of rows");

    // A line stays in the first cache if its windows allow it.
    const std::int64_t capacity =
        (std::min<std::int64_t>(where.device.local_memory_bytes, 1 << 18) - 64) / pool.partial_bytes() -
        lanes;
    const std::int64_t wanted =
        std::min((where.variant == 0 ? 16384 : 65536) / pool.partial_bytes(), capacity);
    const axis_addressing &from = pool.from[axis::f], &to = pool.to[axis::f];
    std::int64_t features = planar           ? 1
                            : from.block > 1 ? from.block
                                             : std::min<std::int64_t>(pool.stored[slot(axis::f)], 256);
    if (features * x.span() > capacity && from.block == 1) features = std::min(features, lanes);
    const bool one_run = features <= lanes && features >= pool.stored[slot(axis::f)] &&
                         to.pad_begin % to.block + features <= to.block;
    if (!is_even(from, features) || !(one_run || is_even(to, std::min(features, lanes))) ||
        (to.block > 1 && features > lanes && features % lanes != 0 &&
         features < pool.stored[slot(axis::f)])) {
      return decline("the two tensors' blocks of features do not match");
    }
    // Pixels are apart if a run over them would cross padding.
    const bool adjacent = pool.from[axis::x].stride == features;
    const std::int64_t pixel = adjacent && from.pad_begin + from.pad_end > 0 ? features + 1 : features;

    std::int64_t columns = x.output;
    while (columns > 1 &&
           span_of(x, columns) * pixel > std::max(wanted, std::min(4 * x.span() * pixel, capacity)))
      columns = ceil_divide(columns, 2);
    const std::int64_t pitch = span_of(x, columns) * pixel;
    if (pitch > capacity) return decline("one window's line does not fit in local memory");
    const std::int64_t rows = std::clamp<std::int64_t>(wanted / pitch, 1, y.output);
    if (whole_planes) features = std::clamp<std::int64_t>(65536 / y.input, 1, pool.stored[slot(axis::f)]);

    const bool slides = planar && pixel == 1 && !whole_planes && definition.slides() && x.window <= 32;
    walk order(pool.stored, {1, features, 1, 1, rows, columns});
    order.through(task.input().layout);
    positional_builder builder =
        pool.start(whole_planes ? "pool_whole_planes" : name, {sources::common_walk, sources::pool_lines});
    builder.walks(order)
        .constants(slides ? constants{x.window, x.stride, x.dilation} : constants{0, 1, 1})
        .numbers("tile_shape", "tile", {features, rows, columns, pixel, pitch})
        .number("feature_step", step_of(to))
        .local_memory("local partial*", "lines", (rows * pitch + lanes) * pool.partial_bytes())
        .fuse(task)
        .groups(order.count(), 1)
        .finish();
    return std::move(pool.steps);
  }

private:
  static constexpr std::int64_t lanes = 16;
};

}  // namespace tenslet::detail
