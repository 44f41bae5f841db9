// The walk of resample_images down one strip of the output. See kernels/resample/gpu/second_pass.cl.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <tenslet/kernels/resample/gpu/images_arguments.hpp>
#include <tenslet/ops/resample/windows/table.hpp>

namespace tenslet::detail {

/// It reads the input rows that have some weight, from top to bottom, and writes each output row as soon as
/// it can.
class image_schedule {
public:
  static constexpr std::int64_t most_depth = 6;

  struct step {
    kernel::image_step does{.row = kernel::NO_ROW, .coverage = kernel::NO_ROW};
    std::array<float, most_depth> weights{};

    bool reads() const { return does.row != kernel::NO_ROW; }
    bool writes() const { return does.coverage >= 0; }
  };

  /// How an item holds its rows. Every weight is multiplied by `scale`.
  struct form {
    bool scatters;
    std::int64_t depth;
    float scale;
  };

  /// For the output rows from `begin` up to `end`.
  image_schedule(const window_table& windows, std::int64_t begin, std::int64_t end, form held) {
    for (std::int64_t y = begin; y < end; ++y)
      for_each_tap(windows, y, [this](int row, float /*weight*/) { rows_.push_back(row); });
    std::ranges::sort(rows_);
    rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());

    // For each line that has been read: its step, and the output row that was next at that time.
    std::vector<std::pair<std::size_t, std::int64_t>> lines;
    for (std::int64_t y = begin; y < end; ++y) {
      while (lines.size() < rows_.size() && rows_[lines.size()] < windows.weighted(y).end) {
        const std::int64_t slot = held.scatters ? 0 : std::ssize(lines) % held.depth;
        steps_.emplace_back().does.row = rows_[lines.size()] * kernel::STEP_SLOTS + static_cast<int>(slot);
        lines.emplace_back(steps_.size() - 1, y);
      }
      if (steps_.empty() || steps_.back().writes()) steps_.emplace_back();
      steps_.back().does.coverage = windows.coverage(y);
      for_each_tap(windows, y, [&](int row, float weight) {
        const std::int64_t line = std::ranges::lower_bound(rows_, row) - rows_.begin();
        const auto [reading, next_y] = lines[static_cast<std::size_t>(line)];
        const std::int64_t place = held.scatters ? y - next_y : line % held.depth;
        fits_ = fits_ && (held.scatters ? place < held.depth : std::ssize(lines) - line <= held.depth);
        if (fits_)
          (held.scatters ? steps_[reading] : steps_.back()).weights[static_cast<std::size_t>(place)] =
              weight * held.scale;
      });
    }
  }

  /// Whether the rows that an item holds are enough.
  bool fits() const { return fits_; }
  const std::vector<step>& steps() const { return steps_; }
  /// The input row of each line.
  const std::vector<int>& rows() const { return rows_; }

  /// Cuts the steps into bands of at most so many lines and output rows.
  std::vector<kernel::image_band> bands(std::int64_t most_lines, std::int64_t most_rows) const {
    std::vector<kernel::image_band> made(1);
    for (const step& each : steps_) {
      if ((each.reads() && made.back().lines == most_lines) ||
          (each.writes() && made.back().rows == most_rows))
        made.emplace_back();
      ++made.back().steps;
      made.back().lines += each.reads() ? 1 : 0;
      made.back().rows += each.writes() ? 1 : 0;
    }
    made.back().is_last = 1;
    return made;
  }

private:
  template <class Visit>
  static void for_each_tap(const window_table& windows, std::int64_t y, Visit visit) {
    const auto [begin, end] = windows.weighted(y);
    for (std::int64_t row = begin; row < end; ++row) {
      if (const float weight = windows.weight_at(y, row); weight != 0) visit(static_cast<int>(row), weight);
    }
  }

  std::vector<int> rows_;
  std::vector<step> steps_;
  bool fits_ = true;
};

}  // namespace tenslet::detail
