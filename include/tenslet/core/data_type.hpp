// The element types, as run-time values and as tags.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>

#include <tenslet/core/error.hpp>
#include <tenslet/core/small_float.hpp>

namespace tenslet {

/// The type of a tensor's elements. f16 and bf16 are storage: arithmetic on them is in f32. A boolean is one
/// byte, 0 or 1. It is read as that integer, and every number but 0 is stored in it as 1, NaN included.
enum class data_type { u8, i8, u16, i16, u32, i32, i64, f16, bf16, f32, boolean };

/// How a float becomes an integer.
enum class rounding { half_to_even, half_away_from_zero, toward_zero };

namespace detail {

struct type_facts {
  std::string_view name;
  int bytes;
  bool is_float;
  bool is_signed;
};

/// In the order of `data_type`.
inline constexpr std::array<type_facts, 11> type_table{{
    {"u8", 1, false, false},
    {"i8", 1, false, true},
    {"u16", 2, false, false},
    {"i16", 2, false, true},
    {"u32", 4, false, false},
    {"i32", 4, false, true},
    {"i64", 8, false, true},
    {"f16", 2, true, true},
    {"bf16", 2, true, true},
    {"f32", 4, true, true},
    {"boolean", 1, false, false},
}};

constexpr const type_facts& facts_of(data_type type) { return type_table[static_cast<std::size_t>(type)]; }
constexpr bool is_float(data_type type) { return facts_of(type).is_float; }

template <data_type Type, class Value>
struct type_tag_base {
  static_assert(sizeof(Value) == static_cast<std::size_t>(facts_of(Type).bytes));
  using value_type = Value;
  static constexpr data_type value = Type;
  constexpr operator data_type() const { return Type; }
};

}  // namespace detail

/// The same types as tags, for `tensor<f32, bfyx>`. Each converts to its `data_type`, and its `value_type` is
/// the host's type for an element.
struct u8 : detail::type_tag_base<data_type::u8, std::uint8_t> {};
struct i8 : detail::type_tag_base<data_type::i8, std::int8_t> {};
struct u16 : detail::type_tag_base<data_type::u16, std::uint16_t> {};
struct i16 : detail::type_tag_base<data_type::i16, std::int16_t> {};
struct u32 : detail::type_tag_base<data_type::u32, std::uint32_t> {};
struct i32 : detail::type_tag_base<data_type::i32, std::int32_t> {};
struct i64 : detail::type_tag_base<data_type::i64, std::int64_t> {};
struct f16 : detail::type_tag_base<data_type::f16, float16> {};
struct bf16 : detail::type_tag_base<data_type::bf16, bfloat16> {};
struct f32 : detail::type_tag_base<data_type::f32, float> {};
struct boolean : detail::type_tag_base<data_type::boolean, std::uint8_t> {};

/// One of those tags.
template <class Tag>
concept type_tag = std::same_as<decltype(Tag::value), const data_type>;

/// Every type, in the order of `data_type`.
inline constexpr std::array all_data_types{data_type::u8,   data_type::i8,  data_type::u16,    data_type::i16,
                                           data_type::u32,  data_type::i32, data_type::i64,    data_type::f16,
                                           data_type::bf16, data_type::f32, data_type::boolean};

/// "f32", "u8" and so on.
constexpr std::string_view name_of(data_type type) { return detail::facts_of(type).name; }

/// The bytes in one element.
constexpr int size_of(data_type type) { return detail::facts_of(type).bytes; }

/// The reverse of `name_of`. Throws for an unknown name, and lists the known ones.
data_type data_type_named(std::string_view name);

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/core/data_type.ipp>
#endif
