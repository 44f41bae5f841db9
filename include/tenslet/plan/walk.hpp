// The order in which work items, or groups, cover a box of positions.
#pragma once

#include <algorithm>

#include <tenslet/kernels/common/walk.hpp>
#include <tenslet/plan/launch_builder.hpp>

namespace tenslet::detail {

/// See kernels/common/walk.cl.
struct walk_constants {
  TENSLET_CONSTANTS(walk_digits, walk_axes, small_walk);
};

/// Spells an item's number in digits, fastest first, each of which steps along one axis. The axes are build
/// options, so they should follow from the tags; the counts are arguments.
class walk {
public:
  /// Each item takes a box of `share` positions out of `extents`.
  walk(const coordinate& extents, const coordinate& share) : extents_(extents), covered_(share) {}

  /// The next digit takes up to `most` steps.
  walk& along(axis which, std::int64_t most = size_limit) {
    std::int64_t& covered = covered_[slot(which)];
    const std::int64_t steps = std::clamp<std::int64_t>(ceil_divide(extents_[slot(which)], covered), 1,
                                                        std::max<std::int64_t>(most, 1));
    order_.digits.push_back({.count = steps, .distance = covered});
    covered *= steps;
    count_ *= steps;
    // Half an int leaves room for the idle items of the last group.
    if (std::max(count_, covered) > INT32_MAX / 2) constants_.small_walk = false;
    constants_.walk_axes |= static_cast<std::int64_t>(which) << 3 * constants_.walk_digits++;
    return *this;
  }

  /// The next digit covers what is left of one block, if the level has lanes; otherwise of the whole axis.
  walk& along(level next) {
    return along(next.along,
                 next.block > 1 ? ceil_divide(next.block, covered_[slot(next.along)]) : size_limit);
  }

  /// Covers all the rest in the order of memory.
  walk& through(const layout& order) {
    for (std::size_t each = order.levels().size(); each-- > 0;) along(order.levels()[each]);
    return *this;
  }

  std::int64_t count() const { return count_; }

  /// Where an item starts. kernels/common/walk.cl does the same.
  coordinate position_of(std::int64_t number) const {
    coordinate at{};
    for (std::size_t digit = 0; digit < order_.digits.size(); ++digit) {
      const std::int64_t steps = order_.digits[digit].count.divisor(),
                         distance = order_.digits[digit].distance;
      at[static_cast<std::size_t>(constants_.walk_axes >> 3 * digit & 7)] += number % steps * distance;
      number /= steps;
    }
    return at;
  }

  /// A launch needs both of these.
  const walk_constants& constants() const { return constants_; }
  const kernel::walk& argument() const { return order_; }

private:
  coordinate extents_, covered_;
  std::int64_t count_ = 1;
  kernel::walk order_{};
  walk_constants constants_{.walk_digits = 0, .walk_axes = 0, .small_walk = true};
};

/// A box that is one position wide, except along one axis.
constexpr coordinate line_along(axis which, std::int64_t length, coordinate box = {1, 1, 1, 1, 1, 1}) {
  box[slot(which)] = length;
  return box;
}

}  // namespace tenslet::detail
