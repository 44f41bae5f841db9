// Short lists with one entry for each axis.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include <tenslet/core/error.hpp>

namespace tenslet {

/// The most axes that a tensor can have.
inline constexpr std::size_t maximum_rank = 6;

/// Up to `maximum_rank` values, held in place.
template <class Value>
class per_axis {
public:
  constexpr per_axis() = default;
  constexpr per_axis(std::initializer_list<Value> values) {
    for (const Value value : values) push_back(value);
  }
  constexpr explicit per_axis(std::span<const Value> values) {
    for (const Value value : values) push_back(value);
  }

  static constexpr per_axis filled(std::size_t count, Value value) {
    per_axis list;
    while (list.size() < count) list.push_back(value);
    return list;
  }

  constexpr void push_back(Value value) {
    if (size_ == maximum_rank) detail::fail("a tensor has at most ", maximum_rank, " axes");
    values_[size_++] = value;
  }

  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr Value& operator[](std::size_t position) { return values_[position]; }
  constexpr const Value& operator[](std::size_t position) const { return values_[position]; }
  constexpr const Value* begin() const { return values_.data(); }
  constexpr const Value* end() const { return values_.data() + size_; }
  constexpr const Value* data() const { return values_.data(); }

  /// The entry at `position`, or `otherwise` if the list is shorter: an empty list means "the default".
  constexpr Value value_or(std::size_t position, Value otherwise) const {
    return position < size_ ? values_[position] : otherwise;
  }

  /// Each prepared call compares descriptors, whose lists are mostly empty.
  constexpr bool operator==(const per_axis& other) const {
    bool same = size_ == other.size_;
    for (std::size_t each = 0; each < size_; ++each) same &= values_[each] == other.values_[each];
    return same;
  }

private:
  std::array<Value, maximum_rank> values_{};
  std::size_t size_ = 0;
};

/// Extents, pads, strides or an index, in logical order: b, f, (w, z,) y, x.
using shape = per_axis<std::int64_t>;

}  // namespace tenslet
