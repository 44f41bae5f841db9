// The CPU kernel for small windows over many features.
#pragma once

#include <algorithm>

#include <tenslet/ops/pool/vectors.hpp>

namespace tenslet::detail {

/// See kernels/pool/pixels.cl.
struct pool_pixels : vector_pool_kernel {
  static constexpr std::string_view name = "pool_pixels";

  static constexpr std::string_view refusal(const signature& tags) {
    if (tags.input.innermost() != axis::f ||
        std::max(tags.input.layout.rank(), tags.output.layout.rank()) > 4)
      return "needs features innermost, and two spatial axes";
    return vector_pool_kernel::refusal(tags);
  }

  static planning plan(const problem& task, const target& where) {
    const auto& definition = task.as<pool_definition>();
    pool_launch pool(definition, task);
    if (const std::string_view reason = obstacle(definition, pool); !reason.empty()) return decline(reason);
    pool.options.packed = true;
    const auto& [z, y, x] = pool.windows.axes;
    if (y.window * x.window > 16) return decline("the window is too large to unroll");
    const std::int64_t block = pool.from[axis::f].block, all_features = pool.stored[slot(axis::f)];
    if (all_features < lanes) return decline("the features do not fill a vector");

    const std::int64_t row_bytes = pool.from[axis::y].stride * pool.input_bytes();
    const std::int64_t features = block > 1 ? block : all_features;
    if (features > INT32_MAX / 16) return decline("a pixel has too many features");
    if (!where.forced && y.span() > y.stride && capped_product(y.span() + y.stride, row_bytes) > 1 << 19)
      return decline("the rows that windows share would leave the cache");

    // The next windows' new rows are fetched in one stream, unless much of that would not be read.
    const std::int64_t stream_bytes = capped_product(y.stride, row_bytes);
    const bool is_dense = y.stride <= y.window && stream_bytes <= 1 << 18 &&
                          2 * x.input * features * pool.input_bytes() > row_bytes;
    const std::int64_t rows =
        balanced(y.output, ceil_divide(1 << 18, std::max<std::int64_t>(stream_bytes, 1)));
    const std::int64_t whole_begin = std::min(ceil_divide(x.pad_begin, x.stride), x.output);
    const std::int64_t room = x.input + x.pad_begin - x.span();

    start(pool, name, sources::pool_pixels, {1, features, 1, 1, rows, x.output})
        .numbers("pixel_tile", "tile",
                 {features, rows, is_dense ? y.span() * row_bytes + 2048 : 0,
                  is_dense ? ceil_divide(stream_bytes, x.output) : 0})
        .number("whole_begin", whole_begin)
        .number("whole_end", std::clamp(room < 0 ? 0 : room / x.stride + 1, whole_begin, x.output))
        .fuse(task)
        .finish();
    return std::move(pool.steps);
  }
};

}  // namespace tenslet::detail
