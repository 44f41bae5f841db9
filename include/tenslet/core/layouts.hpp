// The layouts that come with tenslet.
#pragma once

#include <array>
#include <string_view>

#include <tenslet/core/layout.hpp>

namespace tenslet {
namespace detail {

/// Lets a tag stand wherever a `layout` value is wanted, and brings the axes' names into its scope.
template <class Tag>
struct named_layout {
  constexpr operator layout() const { return Tag::value; }

protected:
  static constexpr axis b = axis::b, f = axis::f, w = axis::w, z = axis::z, y = axis::y, x = axis::x;
  static constexpr axis plane = axis::plane;
};

}  // namespace detail

/// The layouts as tags. A name lists the axes from the outermost to the innermost; "fs" counts blocks of
/// features, and "fsv16" the 16 features in a block. Each tag converts to its `layout`.
struct bfyx : detail::named_layout<bfyx> {
  static constexpr layout value{"bfyx", {b, f, y, x}};
};
struct byxf : detail::named_layout<byxf> {
  static constexpr layout value{"byxf", {b, y, x, f}};
};
struct yxfb : detail::named_layout<yxfb> {
  static constexpr layout value{"yxfb", {y, x, f, b}};
};
struct fyxb : detail::named_layout<fyxb> {
  static constexpr layout value{"fyxb", {f, y, x, b}};
};
struct bfzyx : detail::named_layout<bfzyx> {
  static constexpr layout value{"bfzyx", {b, f, z, y, x}};
};
struct bfwzyx : detail::named_layout<bfwzyx> {
  static constexpr layout value{"bfwzyx", {b, f, w, z, y, x}};
};
struct b_fs_yx_fsv4 : detail::named_layout<b_fs_yx_fsv4> {
  static constexpr layout value{"b_fs_yx_fsv4", {b, f, y, x, {f, 4}}};
};
struct b_fs_yx_fsv16 : detail::named_layout<b_fs_yx_fsv16> {
  static constexpr layout value{"b_fs_yx_fsv16", {b, f, y, x, {f, 16}}};
};
struct b_fs_yx_fsv32 : detail::named_layout<b_fs_yx_fsv32> {
  static constexpr layout value{"b_fs_yx_fsv32", {b, f, y, x, {f, 32}}};
};
struct b_fs_zyx_fsv16 : detail::named_layout<b_fs_zyx_fsv16> {
  static constexpr layout value{"b_fs_zyx_fsv16", {b, f, z, y, x, {f, 16}}};
};
struct b_fs_zyx_fsv32 : detail::named_layout<b_fs_zyx_fsv32> {
  static constexpr layout value{"b_fs_zyx_fsv32", {b, f, z, y, x, {f, 32}}};
};
struct bs_fs_yx_bsv16_fsv16 : detail::named_layout<bs_fs_yx_bsv16_fsv16> {
  static constexpr layout value{"bs_fs_yx_bsv16_fsv16", {b, f, y, x, {b, 16}, {f, 16}}};
};
struct bs_fs_zyx_bsv16_fsv16 : detail::named_layout<bs_fs_zyx_bsv16_fsv16> {
  static constexpr layout value{"bs_fs_zyx_bsv16_fsv16", {b, f, z, y, x, {b, 16}, {f, 16}}};
};
struct fs_b_yx_fsv32 : detail::named_layout<fs_b_yx_fsv32> {
  static constexpr layout value{"fs_b_yx_fsv32", {f, b, y, x, {f, 32}}};
};
struct fs_bs_yx_bsv4_fsv32 : detail::named_layout<fs_bs_yx_bsv4_fsv32> {
  static constexpr layout value{"fs_bs_yx_bsv4_fsv32", {f, b, y, x, {b, 4}, {f, 32}}};
};
struct byxf_af32 : detail::named_layout<byxf_af32> {
  static constexpr layout value{"byxf_af32", {b, y, x, f, {f, 32}}};
};
struct bf8_xy16 : detail::named_layout<bf8_xy16> {
  static constexpr layout value{"bf8_xy16", {b, f, plane, {f, 8}, {plane, 16}}};
};

/// Every layout above.
inline constexpr std::array all_layouts{bfyx::value,
                                        byxf::value,
                                        yxfb::value,
                                        fyxb::value,
                                        bfzyx::value,
                                        bfwzyx::value,
                                        b_fs_yx_fsv4::value,
                                        b_fs_yx_fsv16::value,
                                        b_fs_yx_fsv32::value,
                                        b_fs_zyx_fsv16::value,
                                        b_fs_zyx_fsv32::value,
                                        bs_fs_yx_bsv16_fsv16::value,
                                        bs_fs_zyx_bsv16_fsv16::value,
                                        fs_b_yx_fsv32::value,
                                        fs_bs_yx_bsv4_fsv32::value,
                                        byxf_af32::value,
                                        bf8_xy16::value};

/// bfyx, bfzyx or bfwzyx: the row-major layout of a rank.
constexpr layout planar_layout(std::size_t rank) {
  return rank <= 4 ? bfyx::value : rank == 5 ? bfzyx::value : bfwzyx::value;
}

/// The layout of that name, such as "byxf". Throws for an unknown name, and lists the known ones.
layout layout_named(std::string_view name);

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/core/layouts.ipp>
#endif
