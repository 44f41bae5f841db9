#pragma once

#include <array>
#include <charconv>

#include <tenslet/core/text.hpp>

namespace tenslet::detail {

template <class Number>
void write_digits(std::string& line, Number number) {
  std::array<char, 32> digits{};
  line.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

TENSLET_INLINE void write_number(std::string& line, float number) { write_digits(line, number); }

TENSLET_INLINE void write_number(std::string& line, double number) { write_digits(line, number); }

TENSLET_INLINE void write_number(std::string& line, std::int64_t number) { write_digits(line, number); }

TENSLET_INLINE void write_number(std::string& line, std::uint64_t number) { write_digits(line, number); }

TENSLET_INLINE void append_pieces(std::string& line, std::initializer_list<piece> pieces) {
  for (const piece& each : pieces) each.write(line, each.part);
}

TENSLET_INLINE std::string joined(std::initializer_list<piece> pieces) {
  std::string line;
  append_pieces(line, pieces);
  return line;
}

TENSLET_INLINE std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  std::string digits(16, '0');
  for (char& digit : digits) {
    digit = "0123456789abcdef"[hash >> 60];
    hash <<= 4;
  }
  return digits;
}

TENSLET_INLINE std::string printable(std::string_view name) {
  std::string shown;
  for (const char letter : name)
    shown += static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f ? ' ' : letter;
  return shown;
}

}  // namespace tenslet::detail
