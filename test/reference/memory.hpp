// Where each layout puts an element, spelled out digit by digit, and how each type is encoded.
#pragma once

#include <bit>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <tenslet/core/descriptor.hpp>

#include "reference/host_tensor.hpp"

namespace reference {

/// Outermost first. "f/16" counts blocks and "f%16" lanes; p is y * X + x.
inline const std::map<std::string, std::string, std::less<>> layout_digits{
    {"bfyx", "b f y x"},
    {"byxf", "b y x f"},
    {"yxfb", "y x f b"},
    {"fyxb", "f y x b"},
    {"bfzyx", "b f z y x"},
    {"bfwzyx", "b f w z y x"},
    {"b_fs_yx_fsv4", "b f/4 y x f%4"},
    {"b_fs_yx_fsv16", "b f/16 y x f%16"},
    {"b_fs_yx_fsv32", "b f/32 y x f%32"},
    {"b_fs_zyx_fsv16", "b f/16 z y x f%16"},
    {"b_fs_zyx_fsv32", "b f/32 z y x f%32"},
    {"bs_fs_yx_bsv16_fsv16", "b/16 f/16 y x b%16 f%16"},
    {"bs_fs_zyx_bsv16_fsv16", "b/16 f/16 z y x b%16 f%16"},
    {"fs_b_yx_fsv32", "f/32 b y x f%32"},
    {"fs_bs_yx_bsv4_fsv32", "f/32 b/4 y x b%4 f%32"},
    {"byxf_af32", "b y x f/32 f%32"},
    {"bf8_xy16", "b f/8 p/16 f%8 p%16"},
    // Layouts that tests define, as a user would.
    {"bzyxf", "b z y x f"},
    {"b_fs_yx_fsv3", "b f/3 y x f%3"},
};

class memory_map {
public:
  explicit memory_map(const tenslet::descriptor& tensor) : tensor_(tensor), rank_(tensor.extents.size()) {
    const std::string letters = rank_ == 4 ? "bfyxp" : rank_ == 5 ? "bfzyxp" : "bfwzyxp";
    std::istringstream words(layout_digits.at(std::string(tensor.layout.name())));
    for (std::string word; words >> word;) {
      digits_.push_back({letters.find(word[0]), word.size() > 1 ? std::stoi(word.substr(2)) : 1,
                         word.size() > 1 && word[1] == '%'});
    }
    for (auto each = digits_.rbegin(); each != digits_.rend(); ++each) {
      const std::int64_t pitch = each->lanes ? 0 : tensor.spacing.pitches.value_or(each->axis, 0);
      each->stride = pitch != 0 ? pitch : size_;
      size_ =
          each->stride * (each->lanes ? each->block : (padded(each->axis) + each->block - 1) / each->block);
    }
  }

  /// In elements, with a whole pitch after the last row.
  std::int64_t size() const { return tensor_.spacing.offset + size_; }

  std::int64_t offset(const shape& index) const {
    std::int64_t offset = tensor_.spacing.offset;
    for (const digit& each : digits_) {
      const std::int64_t position = shifted(index, each.axis);
      offset += (each.lanes ? position % each.block : position / each.block) * each.stride;
    }
    return offset;
  }

  /// Calls `visit` with the offset of each block tail that an output must zero: those that directly follow
  /// the elements, with no padding between.
  template <class Visit>
  void for_each_tail(Visit visit) const {
    shape box = tensor_.extents;
    std::int64_t plane_end = 0;
    const std::size_t y = rank_ - 2, x = rank_ - 1;
    for (const digit& each : digits_) {
      if (!each.lanes) continue;
      const std::int64_t tail = (each.block - padded(each.axis) % each.block) % each.block;
      if (each.axis < rank_ && tensor_.spacing.pad_end.value_or(each.axis, 0) == 0) box[each.axis] += tail;
      if (each.axis == rank_) plane_end = padded(rank_) + tail;
      if (each.axis == rank_ && tensor_.spacing.pad_end.value_or(y, 0) == 0 && padded(x) == box[x])
        box[y] += tail;
    }
    if (box == tensor_.extents) return;
    for_each_index(box, [&](const shape& index) {
      bool inside = true;
      for (std::size_t axis = 0; axis < rank_; ++axis) inside = inside && index[axis] < tensor_.extents[axis];
      if (!inside && (plane_end == 0 || shifted(index, rank_) < plane_end)) visit(offset(index));
    });
  }

private:
  struct digit {
    std::size_t axis;  // The rank stands for p.
    std::int64_t block;
    bool lanes;
    std::int64_t stride = 0;
  };

  std::int64_t padded(std::size_t axis) const {
    if (axis == rank_) return padded(rank_ - 2) * padded(rank_ - 1);
    return tensor_.spacing.pad_begin.value_or(axis, 0) + tensor_.extents[axis] +
           tensor_.spacing.pad_end.value_or(axis, 0);
  }

  std::int64_t shifted(const shape& index, std::size_t axis) const {
    if (axis == rank_) return shifted(index, rank_ - 2) * padded(rank_ - 1) + shifted(index, rank_ - 1);
    return index[axis] + tensor_.spacing.pad_begin.value_or(axis, 0);
  }

  tenslet::descriptor tensor_;
  std::size_t rank_;
  std::vector<digit> digits_;
  std::int64_t size_ = 1;
};

inline std::uint64_t half_bits(number value) {
  const number magnitude = std::abs(value);
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  const int exponent = magnitude < 0x1p-14L ? -14 : std::ilogb(magnitude);
  return sign | static_cast<std::uint64_t>((exponent + 14) * 1024 + std::ldexp(magnitude, 10 - exponent));
}

inline number half_value(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31), fraction = static_cast<int>(bits & 1023);
  const number magnitude = exponent == 31  ? (fraction == 0 ? infinity : not_a_number)
                           : exponent == 0 ? std::ldexp(static_cast<number>(fraction), -24)
                                           : std::ldexp(static_cast<number>(1024 + fraction), exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// `value` must be one that the type holds. The host is little-endian.
inline void encode(data_type type, number value, void* to) {
  const std::uint64_t bits = is_integer(type) ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                             : type == data_type::f16 ? half_bits(value)
                             : type == data_type::bf16
                                 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> 16
                                 : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  std::memcpy(to, &bits, static_cast<std::size_t>(size_of(type)));
}

inline number decode(data_type type, const void* from) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, static_cast<std::size_t>(size_of(type)));
  if (type == data_type::boolean) return static_cast<number>(bits);
  if (is_integer(type)) return wrapped(type, static_cast<number>(bits));
  if (type == data_type::f16) return half_value(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(type == data_type::bf16 ? bits << 16 : bits));
}

}  // namespace reference
