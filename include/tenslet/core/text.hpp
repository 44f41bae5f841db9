// Messages and keys, built without streams: the result never depends on the locale.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenslet::detail {

/// One part of a message. It is only the part's address and a way to write it, so that each of the many call
/// sites compiles to a few stores and one call.
struct piece {
  const void* part;
  void (*write)(std::string& line, const void* part);
};

/// Numbers get the shortest digits that read back the same.
template <class Part>
void write_part(std::string& line, const void* address) {
  const Part& part = *static_cast<const Part*>(address);
  if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), +part).ptr;
    line.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  } else if constexpr (std::is_same_v<Part, char> || std::is_convertible_v<const Part&, std::string_view>) {
    line += part;
  } else {
    line += '{';
    for (const std::int64_t& number : part) {
      if (&number != part.data()) line += ", ";
      write_part<std::int64_t>(line, &number);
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

[[gnu::noinline]] inline void append_pieces(std::string& line, std::initializer_list<piece> pieces) {
  for (const piece& each : pieces) each.write(line, each.part);
}

[[gnu::noinline]] inline std::string joined(std::initializer_list<piece> pieces) {
  std::string line;
  append_pieces(line, pieces);
  return line;
}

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
inline std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  std::string digits(16, '0');
  for (char& digit : digits) {
    digit = "0123456789abcdef"[hash >> 60];
    hash <<= 4;
  }
  return digits;
}

}  // namespace tenslet::detail
