// Reading ahead, for launches whose groups go through their input from start to end. Loads then wait for the
// cache instead of memory, and memory gets its reads in order. See kernels/common/read_ahead.cl.
#pragma once

#include <algorithm>
#include <cmath>

#include <tenslet/core/view.hpp>
#include <tenslet/kernels/common/read_ahead.hpp>
#include <tenslet/plan/candidate.hpp>

namespace tenslet::detail {

class input_stream {
public:
  input_stream(const problem& task, const target& where, std::int64_t groups)
      : groups_(groups), element_bytes_(size_of(task.input().type)) {
    const byte_range input = bytes_touched(task.input(), 0), output = bytes_touched(task.output(), 0);
    begin_ = input.begin, bytes_ = input.end - input.begin;
    // All that is read or written pushes lines out of the cache, whose size goes with the device's.
    const double share =
        static_cast<double>(bytes_) / static_cast<double>(bytes_ + output.end - output.begin);
    distance_ = static_cast<std::int64_t>(
        share * static_cast<double>(where.device.compute_units * where.profile().read_ahead_bytes));
    const std::int64_t used = buffer_size(packed(task.input())) * element_bytes_;
    is_dense_ = bytes_ - used <= bytes_ / 8;
  }

  /// Whether a group that starts reading at this element is close to where the stream expects it.
  bool is_on_course(std::int64_t group, std::int64_t offset) const {
    const double expected =
        static_cast<double>(group) / static_cast<double>(groups_) * static_cast<double>(bytes_);
    return std::abs(static_cast<double>(offset * element_bytes_ - begin_) - expected) <=
           static_cast<double>(distance_) / 2;
  }

  /// Nothing is read ahead unless the groups are `in_order` and use nearly every line.
  kernel::input_stream argument(bool in_order) const {
    if (!in_order || !is_dense_ || distance_ == 0 || bytes_ < 8 * distance_ || bytes_ / groups_ > 65536 ||
        groups_ > INT32_MAX)
      return {};
    const std::int64_t pace = bytes_ / groups_ * 256 + bytes_ % groups_ * 256 / groups_;
    return {.groups = groups_ - ceil_divide(distance_ * 256, std::max<std::int64_t>(pace, 1)),
            .start = (begin_ + distance_) / element_bytes_,
            .pace = pace};
  }

private:
  std::int64_t groups_, element_bytes_, begin_ = 0, bytes_ = 0, distance_ = 0;
  bool is_dense_ = false;
};

}  // namespace tenslet::detail
