// Messages and keys, built without streams: the result never depends on the locale.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include <tenslet/config.hpp>

namespace tenslet::detail {

/// One part of a message. It is only the part's address and a way to write it, so that each of the many call
/// sites compiles to a few stores and one call.
struct piece {
  const void* part;
  void (*write)(std::string& line, const void* part);
};

/// Floats get the shortest digits that read back the same.
void write_number(std::string& line, float number);
void write_number(std::string& line, double number);
void write_number(std::string& line, std::int64_t number);
void write_number(std::string& line, std::uint64_t number);

template <class Part>
void write_part(std::string& line, const void* address) {
  const Part& part = *static_cast<const Part*>(address);
  if constexpr (std::is_floating_point_v<Part>) {
    write_number(line, static_cast<std::conditional_t<std::is_same_v<Part, float>, float, double>>(part));
  } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
    write_number(line,
                 static_cast<std::conditional_t<std::is_signed_v<Part>, std::int64_t, std::uint64_t>>(part));
  } else if constexpr (std::is_same_v<Part, char> || std::is_convertible_v<const Part&, std::string_view>) {
    line += part;
  } else {
    line += '{';
    for (const std::int64_t& number : part) {
      if (&number != part.data()) line += ", ";
      write_number(line, number);
    }
    line += '}';
  }
}

inline void write_literal(std::string& line, const void* letters) {
  line += static_cast<const char*>(letters);
}

/// Literals of all lengths share one function.
template <class Part>
inline constexpr auto writer_of = write_part<Part>;
template <std::size_t Length>
inline constexpr auto writer_of<char[Length]> = write_literal;

void append_pieces(std::string& line, std::initializer_list<piece> pieces);

std::string joined(std::initializer_list<piece> pieces);

template <class... Parts>
void append(std::string& line, const Parts&... parts) {
  append_pieces(line, {{&parts, writer_of<Parts>}...});
}

/// text("window ", shape{3, 3}, " at ", 0.5f) is "window {3, 3} at 0.5".
template <class... Parts>
[[gnu::cold]] std::string text(const Parts&... parts) {
  return joined({{&parts, writer_of<Parts>}...});
}

/// 64-bit FNV-1a as 16 hexadecimal digits. It tells stale or damaged text from fresh; it is no defence
/// against forgery.
std::string fingerprint(std::string_view bytes);

/// A user's text with spaces for its control characters, so that it cannot end a line.
std::string printable(std::string_view name);

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/core/text.ipp>
#endif
