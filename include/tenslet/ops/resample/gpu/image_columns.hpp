// The tables of resample_images along x. See kernels/resample/gpu/first_pass.cl.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <tenslet/kernels/resample/gpu/images_arguments.hpp>
#include <tenslet/ops/resample/windows/table.hpp>

namespace tenslet::detail {

class image_columns {
public:
  using run_weights = std::array<std::uint32_t, 4>;

  explicit image_columns(const window_table& windows) : windows_(windows) {
    for (std::int64_t x = 0; x < windows.positions(); ++x) {
      const window_table::range used = windows.weighted(x);
      columns_.push_back({.first = static_cast<int>(used.begin), .coverage = windows.coverage(x)});
      taps_ = std::max(taps_, used.end - used.begin);
    }
  }

  const window_table& windows() const { return windows_; }
  /// The most taps of a window, without the weights of zero at its ends.
  std::int64_t taps() const { return taps_; }
  const std::vector<kernel::image_column>& columns() const { return columns_; }

  /// For segments of `segment` output columns.
  std::vector<kernel::image_span> spans(std::int64_t segment) const {
    std::vector<kernel::image_span> made(
        static_cast<std::size_t>(ceil_divide(windows_.positions(), segment)));
    for (std::int64_t x = 0; x < windows_.positions(); ++x) {
      const auto [begin, end] = windows_.weighted(x);
      kernel::image_span& span = made[static_cast<std::size_t>(x / segment)];
      if (begin == end) continue;
      span.begin = static_cast<int>(span.end == 0 ? begin : std::min<std::int64_t>(span.begin, begin));
      span.end = static_cast<int>(std::max<std::int64_t>(span.end, end));
    }
    return made;
  }

  /// Run by run, and in each run column by column.
  std::vector<run_weights> weights(std::int64_t runs, int limbs) const {
    std::vector<run_weights> made(static_cast<std::size_t>(runs * windows_.positions()));
    for (std::int64_t x = 0; x < windows_.positions(); ++x) {
      const auto [begin, end] = windows_.weighted(x);
      for (std::int64_t tap = 0; tap < end - begin; ++tap) {
        add(made[static_cast<std::size_t>(tap / 4 * windows_.positions() + x)],
            static_cast<std::size_t>(tap % 4), windows_.weight_at(x, begin + tap), limbs);
      }
    }
    return made;
  }

private:
  void add(run_weights& run, std::size_t tap, float weight, int limbs) const {
    if (limbs == 0) {
      run[tap] = std::bit_cast<std::uint32_t>(weight);
      return;
    }
    const auto whole = static_cast<std::uint32_t>(std::lround(std::ldexp(weight, windows_.fraction_bits())));
    run[tap / 2] |= (whole >> (limbs == 2 ? 8 : 0) & 0xffff) << tap % 2 * 16;
    run[2] |= (whole & 0xff) << tap * 8;
  }

  const window_table& windows_;
  std::vector<kernel::image_column> columns_;
  std::int64_t taps_ = 1;
};

}  // namespace tenslet::detail
