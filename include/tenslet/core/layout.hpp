// A layout says in which order a tensor's elements lie in memory.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include <tenslet/core/error.hpp>

namespace tenslet {

/// Batch, feature and the spatial axes. `plane` is y and x taken as one axis: y * width + x.
enum class axis { b, f, w, z, y, x, plane };

/// One level of a layout. `{f}` steps through the positions of f, or through its blocks if f is blocked. `{f,
/// 16}` steps through the 16 lanes of one block.
struct level {
  constexpr level() = default;
  constexpr level(axis which, int lanes = 1) : along(which), block(lanes) {}
  constexpr bool operator==(const level&) const = default;

  axis along = axis::b;
  int block = 1;
};

/// Levels, outermost first. An address is the number that they spell: {b, f, y, x, {f, 16}} puts an element
/// at (((b * ceil(F / 16) + f / 16) * Y + y) * X + x) * 16 + f % 16.
///
/// Each axis of the rank appears once; at most two levels of lanes follow. `name` must outlive the layout.
class layout {
public:
  constexpr layout() : layout("bfyx", {axis::b, axis::f, axis::y, axis::x}) {}
  constexpr layout(std::string_view name, std::initializer_list<level> levels) : name_(name) {
    if (levels.size() > levels_.size()) detail::fail("layout ", name, ": too many levels");
    for (const level& next : levels) levels_[count_++] = next;
    if (!well_formed()) {
      detail::fail("layout ", name,
                   ": list b, f, (w, z,) y and x once each, then at most two levels of lanes");
    }
  }

  constexpr std::string_view name() const { return name_; }
  constexpr std::span<const level> levels() const { return {levels_.data(), count_}; }
  constexpr std::size_t rank() const { return has(axis::w) ? 6 : has(axis::z) ? 5 : 4; }

  /// The level whose neighbours are adjacent in memory.
  constexpr level innermost() const { return levels_[count_ - 1]; }
  constexpr bool is_blocked() const { return innermost().block > 1; }
  constexpr bool has(axis which) const { return occurrences({which}) > 0; }

  /// The lanes in a block of this axis; 1 if it is not blocked.
  constexpr int block(axis which) const {
    for (const level& each : levels()) {
      if (each.along == which && each.block > 1) return each.block;
    }
    return 1;
  }

  /// Names do not matter: equal levels give equal addresses.
  constexpr bool operator==(const layout& other) const {
    return count_ == other.count_ && levels_ == other.levels_;
  }

private:
  constexpr int occurrences(level wanted) const {
    int count = 0;
    for (const level& each : levels()) count += each == wanted ? 1 : 0;
    return count;
  }

  constexpr bool well_formed() const {
    const bool fused = has(axis::plane);
    if (!has(axis::b) || !has(axis::f) || has(axis::y) == fused || has(axis::x) == fused) return false;
    if (has(axis::w) && !has(axis::z)) return false;
    const std::size_t whole_axes = rank() - (fused ? 1 : 0);
    for (std::size_t position = 0; position < count_; ++position) {
      const level& each = levels_[position];
      if (occurrences({each.along}) != 1 || occurrences(each) != 1) return false;
      if (position < whole_axes ? each.block != 1 : each.block < 2 || each.block != block(each.along)) {
        return false;
      }
    }
    return count_ <= whole_axes + 2 && (!fused || block(axis::plane) > 1);
  }

  std::string_view name_;
  std::array<level, 8> levels_{};
  std::size_t count_ = 0;
};

/// A layout tag is any struct with a `static constexpr layout value`.
template <class Tag>
concept layout_tag = std::same_as<decltype(Tag::value), const layout>;

namespace detail {

inline constexpr std::array tensor_axes{axis::b, axis::f, axis::w, axis::z, axis::y, axis::x};

constexpr std::size_t slot(axis which) { return static_cast<std::size_t>(which); }
constexpr std::string_view name_of_axis(axis which) {
  return std::array<std::string_view, 7>{"b", "f", "w", "z", "y", "x", "plane"}[slot(which)];
}

/// The axis at a position of a shape: b and f come first and x last, whatever the rank.
constexpr axis axis_at(std::size_t position, std::size_t rank) {
  return tensor_axes[position < 2 ? position : position + tensor_axes.size() - rank];
}

}  // namespace detail
}  // namespace tenslet
