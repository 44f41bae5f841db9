// A tensor as one stride for each axis, in which form it can be permuted or reshaped without moving.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tenslet/core/addressing.hpp>

namespace tenslet::detail {

/// The layout without blocks that has 4 to 6 axes in this order, outermost first. Its name spells them.
inline layout layout_of(const std::vector<axis>& order) {
  static const std::set<std::string> names = [] {
    std::set<std::string> all;
    for (std::string name : {"bfxy", "bfxyz", "bfwxyz"}) {
      while (all.insert(name).second) std::ranges::next_permutation(name);
    }
    return all;
  }();
  std::string spelt;
  for (const axis which : order) spelt += name_of_axis(which);
  const std::string& name = *names.find(spelt);
  if (order.size() == 4) return {name, {order[0], order[1], order[2], order[3]}};
  if (order.size() == 5) return {name, {order[0], order[1], order[2], order[3], order[4]}};
  return {name, {order[0], order[1], order[2], order[3], order[4], order[5]}};
}

/// Lists are in logical order. The stride of an axis of extent 1 means nothing.
struct strided {
  data_type type = data_type::f32;
  shape extents{}, strides{};
  std::int64_t origin = 0;

  /// Nothing if the tensor has blocks, or no elements.
  static std::optional<strided> of(const descriptor& tensor) {
    if (tensor.layout.is_blocked() || element_count(tensor.extents) == 0) return std::nullopt;
    const addressing addresses(tensor);
    strided made{.type = tensor.type, .extents = tensor.extents, .origin = addresses.origin()};
    for (std::size_t position = 0; position < tensor.extents.size(); ++position)
      made.strides.push_back(addresses[axis_at(position, tensor.extents.size())].stride);
    return made;
  }

  /// Its axis `n` is this one's axis `sources[n]`.
  strided permuted(const shape& sources) const {
    strided made{.type = type, .origin = origin};
    for (const std::int64_t source : sources) {
      made.extents.push_back(extents[static_cast<std::size_t>(source)]);
      made.strides.push_back(strides[static_cast<std::size_t>(source)]);
    }
    return made;
  }

  /// Nothing if a new axis would span two axes that do not continue one another in memory.
  std::optional<strided> reshaped(const shape& wanted) const {
    strided made{type, wanted, shape::filled(wanted.size(), 0), origin};
    std::size_t unused = extents.size();
    // The evenly spaced elements that no new axis has taken yet.
    std::int64_t count = 1, stride = 0;
    for (std::size_t position = wanted.size(); position-- > 0;) {
      while (count % wanted[position] != 0) {
        if (extents[--unused] == 1) continue;
        if (count == 1) stride = strides[unused];
        if (strides[unused] != count * stride) return std::nullopt;
        count *= extents[unused];
      }
      made.strides[position] = stride;
      stride *= wanted[position];
      count /= wanted[position];
    }
    return made;
  }

  /// Its axes of extent 1 lie where `like` has them. Nothing if no descriptor has these strides.
  std::optional<descriptor> described(const layout& like) const {
    const coordinate extent = on_all_axes(extents, 1), stride = on_all_axes(strides, 0);
    std::vector<axis> moving, order;
    std::ranges::copy_if(tensor_axes, std::back_inserter(moving),
                         [&](axis each) { return extent[slot(each)] > 1; });
    std::ranges::sort(moving, std::greater{}, [&](axis each) { return stride[slot(each)]; });
    auto next = moving.begin();
    for (const level& each : like.levels())
      order.push_back(extent[slot(each.along)] > 1 ? *next++ : each.along);

    coordinate pitches{};
    std::int64_t packed = 1;
    for (auto each = moving.rbegin(); each != moving.rend(); ++each) {
      if (stride[slot(*each)] != packed) pitches[slot(*each)] = stride[slot(*each)];
      packed = stride[slot(*each)] * extent[slot(*each)];
    }
    descriptor made{type, layout_of(order), extents, {.offset = origin}};
    for (std::size_t position = 0; pitches != coordinate{} && position < extents.size(); ++position)
      made.spacing.pitches.push_back(pitches[slot(axis_at(position, extents.size()))]);
    return validate(made) ? std::optional(made) : std::nullopt;
  }

  /// Whether kernels move it as fast as `other`, which has the same extents: its elements are adjacent along
  /// the same axis, and those lines are as well aligned.
  bool is_as_fast_as(const strided& other) const {
    const std::int64_t word = 16 / size_of(type);
    std::int64_t own_alignment = std::gcd(word, origin), other_alignment = std::gcd(word, other.origin);
    for (std::size_t position = 0; position < extents.size(); ++position) {
      if (extents[position] == 1 || (strides[position] == 1 && other.strides[position] == 1)) continue;
      if (other.strides[position] == 1) return false;
      own_alignment = std::gcd(own_alignment, strides[position]);
      other_alignment = std::gcd(other_alignment, other.strides[position]);
    }
    return own_alignment >= other_alignment;
  }
};

/// The same elements in the same memory, under other extents; or nothing. See `strided::described` for
/// `like`.
inline std::optional<descriptor> reshaped_view(const descriptor& tensor, const shape& extents,
                                               const layout& like) {
  std::optional<strided> view = strided::of(tensor);
  if (view) view = view->reshaped(extents);
  return view ? view->described(like) : std::nullopt;
}

/// Likewise with its axes permuted.
inline std::optional<descriptor> permuted_view(const descriptor& tensor, const shape& sources,
                                               const layout& like) {
  const std::optional<strided> view = strided::of(tensor);
  return view ? view->permuted(sources).described(like) : std::nullopt;
}

/// See `strided::is_as_fast_as`.
inline bool is_as_fast(const descriptor& view, const descriptor& other) {
  const std::optional<strided> first = strided::of(view), second = strided::of(other);
  return first && second && first->is_as_fast_as(*second);
}

}  // namespace tenslet::detail
